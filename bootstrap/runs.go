package bootstrap

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/app/runs"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/ports"
)

var runsModule = fx.Module("runs", fx.Provide(openRunStore, newRuns))

// RunFlags are the settings of durable runs.
type RunFlags struct {
	Runs            bool   `json:"runs" help:"Turn on durable runs. Their state is kept, not redacted, in a SQLite file beside --data."`
	RunsPostgresURL string `json:"runs_postgres_url" name:"runs-postgres-url" placeholder:"URL" help:"Turn them on, and keep their state in this Postgres database, which replicas can share. It may be file:PATH."`
}

func (f RunFlags) runsAreOn() bool { return f.Runs || f.RunsPostgresURL != "" }

func (s *Settings) resolveRuns() (err error) {
	if s.RunsPostgresURL != "" {
		s.runStorage, err = serverStorage("--runs-postgres-url", postgresBackend, s.RunsPostgresURL, "5432", "postgresql")
	} else {
		path := sqlstore.RunsPath(s.Data)
		s.runStorage = storage{backend: sqliteBackend, flag: "--runs", address: path, shown: path}
	}
	return err
}

func (s *Settings) describeRuns() line {
	if !s.runsAreOn() {
		return line{"runs", off}
	}
	return line{"runs", "on, and not redacted, in " + s.runStorage.shown}
}

func (s *Settings) hasRunFile() bool {
	_, err := os.Stat(sqlstore.RunsPath(s.Data))
	return err == nil
}

func (s *Settings) runWarnings() []string {
	file := sqlstore.RunsPath(s.Data)
	switch {
	case s.RunsPostgresURL != "" && s.hasRunFile():
		return []string{file + " is not used, since --runs-postgres-url is set, and erasure does not reach it; remove it if its runs are not needed"}
	case s.Runs && s.RunsPostgresURL == "" && s.storage.backend != sqliteBackend:
		return []string{"the traces are in a shared store but the runs are in " + file + ", so another replica will neither see nor erase them; set --runs-postgres-url"}
	case !s.runsAreOn() && s.hasRunFile():
		return []string{"the runs in " + file + " stand still without --runs; erasure and retention still reach them"}
	}
	return nil
}

// runStore is nil when runs are off and no file is left of them.
type runStore interface {
	ports.RunStore
	io.Closer
}

// openRunStore comes after the signal store, so that a bad --data leaves no second file behind.
func openRunStore(life fx.Lifecycle, s *Settings, _ signalStore) (runStore, error) {
	if !s.runsAreOn() && !s.hasRunFile() {
		return nil, nil
	}
	open := sqlstore.OpenRuns
	if s.runStorage.backend == postgresBackend {
		open = sqlstore.OpenPostgresRuns
	}
	store, err := open(context.Background(), s.runStorage.address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.runStorage.flag, err)
	}
	life.Append(fx.StopHook(store.Close))
	return store, nil
}

func newRuns(life fx.Lifecycle, s *Settings, store runStore, sink *ingest.IngestSignals, log *zap.Logger) httpapi.Runs {
	engine, read, lobby := runs.Engine{Store: store, Now: time.Now}, runs.ReadRun{Store: store}, &runs.Lobby{}
	if s.runsAreOn() {
		timers, spans := runs.NewFireTimers(engine, store, log), runs.NewDeliverSpans(store, sink, log)
		store.WatchRuns(func(news run.News) {
			lobby.Hear(news)
			timers.Hear(news)
			spans.Hear(news)
		})
		life.Append(fx.StopHook(func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, stopTimeout/8)
			defer cancel()
			_ = spans.Drain(ctx) // what is left waits for the next start
		}))
		repeat(life, time.Second, timers.Run)
		repeat(life, time.Second, spans.Run)
	}
	return httpapi.Runs{
		On: s.runsAreOn(), Store: store, Engine: engine, Read: read,
		Register: runs.RegisterDefinition{Registry: store, Now: time.Now},
		Start:    runs.StartRun{Engine: engine, Read: read, Redactor: s.redactor, NewID: ids.Run},
		Claim:    runs.ClaimStep{Engine: engine, Lobby: lobby},
		Export:   runs.ExportRuns{Store: store},
	}
}
