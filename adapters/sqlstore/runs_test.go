package sqlstore_test

import (
	"context"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/contract/runstore"
	"github.com/mcpd/mcpd/test/databases"
)

// runsAt returns a function that opens a run store, and closes the one that it opened before.
func runsAt(t *testing.T, open func(context.Context, string) (*sqlstore.RunStore, error), address string) func() ports.RunStore {
	var store *sqlstore.RunStore
	shut := func() {
		if store != nil {
			fx.NoError(t, store.Close())
		}
	}
	t.Cleanup(shut)
	return func() ports.RunStore {
		shut()
		var err error
		store, err = open(t.Context(), address)
		fx.NoError(t, err)
		return store
	}
}

func newRunFile(t *testing.T) func() ports.RunStore { return runsAt(t, sqlstore.OpenRuns, newPath(t)) }

func newRunServer(t *testing.T) func() ports.RunStore {
	// The store must not depend on the server's default.
	return runsAt(t, sqlstore.OpenPostgresRuns, databases.Postgres(t)+"&default_transaction_isolation=serializable")
}

func TestRuns(t *testing.T) {
	runstore.Suite(t, func(t *testing.T) ports.RunStore { return newRunFile(t)() })
}

func TestPostgresRuns(t *testing.T) {
	runstore.Suite(t, func(t *testing.T) ports.RunStore { return newRunServer(t)() })
}

func TestRunSimulation(t *testing.T) {
	t.Parallel()
	runstore.Simulation(t, 12, newRunFile)
}

func TestPostgresRunSimulation(t *testing.T) {
	t.Parallel()
	runstore.Simulation(t, 6, newRunServer)
}

// An outage would fail the updates that share its commit, and have clients send the same command again.
func TestAPanicInOneUpdateIsNoOutageOfTheRunFile(t *testing.T) {
	t.Parallel()
	c := runstore.NewClient(t, newRunFile(t)())
	_, err := c.Store.UpdateRuns(t.Context(), func(run.Stored) (run.Outcome, error) { panic("a bug") })
	fx.Equal(t, "the fault is internal", fault.Is(err, fault.Internal), true)
	c.Define("w", `{"id": "work", "kind": "task", "task": "work"}`)
	fx.Equal(t, "the next run", c.Get(c.Start("w", "1")).Run.Status, run.Running)
}

func TestErasureEmptiesEveryTableOfRuns(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	store := runsAt(t, sqlstore.OpenRuns, path)()
	runstore.ErasureCoversEveryTable(t, store, fx.Tables(t, connect(t, path), "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%migrations'"))
}

func TestErasureEmptiesEveryPostgresTableOfRuns(t *testing.T) {
	t.Parallel()
	url := databases.Postgres(t)
	store := runsAt(t, sqlstore.OpenPostgresRuns, url)()
	runstore.ErasureCoversEveryTable(t, store, fx.Tables(t, databases.Connect(t, url),
		"SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT LIKE '%migrations'"))
}

func TestAReplicaHearsOfTheTasksThatAnotherQueues(t *testing.T) {
	t.Parallel()
	url := databases.Postgres(t)
	c, other := runstore.NewClient(t, runsAt(t, sqlstore.OpenPostgresRuns, url)()), runsAt(t, sqlstore.OpenPostgresRuns, url)()
	heard := make(chan map[run.Lane]int, 1)
	other.WatchRuns(func(news run.News) {
		if !news.Missed && len(heard) == 0 {
			heard <- news.Queued
		}
	})
	c.Define("w", `{"id": "each", "kind": "map", "items": "[1, 2]", "steps": [{"id": "work", "kind": "task", "task": "work"}]}`)
	for range 600 { // the other may not be listening yet
		c.Start("w", "1")
		select {
		case queued := <-heard:
			fx.Equal(t, "queued", queued, map[run.Lane]int{{Queue: "default", Project: "shop", Task: "work"}: 2})
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
	t.Error("it heard nothing")
}
