package runstore

import (
	"database/sql"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// family starts a person's run whose child has finished, with a large payload and spans in the outbox. A signal ends it.
func (c *Client) family(user string, finished bool) string {
	c.Define("leaf", aTask)
	c.Define("w", `{"id": "sub", "kind": "child", "definition": "leaf"}, `+aWait)
	id := c.startFor(user, "w", `"`+strings.Repeat("large ", 200)+`"`)
	if c.Complete(c.Claim(), "1"); finished {
		c.Do(run.Signal{RunID: id, Name: "go"})
	}
	return id
}

// remains counts, by root, a project's runs and the spans of all projects.
func (c *Client) remains() (runs, spans map[string]int) {
	runs, spans = map[string]int{}, map[string]int{}
	for _, r := range c.List(run.Filter{}, 1000) {
		runs[run.Root(r.ID)]++
	}
	for _, s := range c.Spans() {
		spans[s.TraceID]++
	}
	return runs, spans
}

var removalCases = cases{
	"erasure takes a person's finished families, and all their waiting spans": func(t *testing.T, c *Client) {
		finished, inFlight, bobs, elsewhere := c.family("ann", true), c.family("ann", false), c.family("bob", true), c.In("other").family("ann", true)
		want := erasure.Runs{Finished: []string{finished}, InFlight: []string{inFlight}}
		found, err := c.Store.FindRuns(t.Context(), c.Project, run.Person{UserID: "ann"})
		fx.NoError(t, err)
		fx.Equal(t, "found", found, want)
		erased, err := c.Store.EraseRuns(t.Context(), c.Project, run.Person{UserID: "hashed ann", Subjects: []string{"hashed ann"}})
		fx.NoError(t, err)
		fx.Equal(t, "erased", erased, want)
		_, err = c.Store.Scrub(t.Context())
		fx.NoError(t, err)

		runs, spans := c.remains()
		fx.Equal(t, "runs", runs, map[string]int{inFlight: 2, bobs: 2})
		fx.Equal(t, "spans", spans, map[string]int{bobs: 5, elsewhere: 5})
		again := c.NewStart("w", "1")
		again.IdempotencyKey = finished
		fx.Equal(t, "the run that the freed key starts", c.Do(again).Run.ID, again.ID)
	},
	"an erasure waits for a delivery that is under way": func(t *testing.T, c *Client) {
		c.family("ann", true)
		erased := make(chan error, 1)
		_, err := c.Store.DrainOutbox(t.Context(), func([]*signal.Span) error {
			go func() {
				_, err := c.Store.EraseRuns(t.Context(), c.Project, run.Person{UserID: "ann"})
				erased <- err
			}()
			time.Sleep(50 * time.Millisecond) // on a slow machine the case only proves less
			fx.Equal(t, "erasures that ended meanwhile", len(erased), 0)
			return nil
		})
		fx.NoError(t, err)
		fx.NoError(t, <-erased)
	},
	"a sweep takes the families whose root finished before the cut-off": func(t *testing.T, c *Client) {
		c.Define("quick", `{"id": "note", "kind": "set", "values": {"a": "1"}}`)
		const many = 120 // more than a transaction's worth
		for range many {
			c.Start("quick", "1")
		}
		c.family("ann", true)
		unfinished, elsewhere, late := c.family("ann", false), c.In("other").family("ann", true), c.family("ann", false)
		c.Now = c.Now.Add(time.Hour)
		c.Do(run.Signal{RunID: late, Name: "go"})

		swept, err := c.Store.SweepRuns(t.Context(), c.Project, c.Now)
		fx.NoError(t, err)
		fx.Equal(t, "swept", swept, many+1)
		runs, spans := c.remains()
		fx.Equal(t, "runs", runs, map[string]int{unfinished: 2, late: 2})
		fx.Equal(t, "spans", spans, map[string]int{unfinished: 3, late: 5, elsewhere: 5})
	},
}

// ErasureCoversEveryTable fails on a table that one person's run does not fill, or their erasure does not empty.
func ErasureCoversEveryTable(t *testing.T, store ports.RunStore, tables map[string]*sql.DB) {
	delete(tables, "run_definitions") // they are no person's
	c := NewClient(t, store)
	c.family("ann", true)
	for table, db := range tables {
		fx.Equal(t, table+" is filled", fx.CountRows(t, db, table) > 0, true)
	}
	_, err := store.EraseRuns(t.Context(), c.Project, run.Person{UserID: "ann"})
	fx.NoError(t, err)
	for table, db := range tables {
		fx.Equal(t, "rows left in "+table, fx.CountRows(t, db, table), 0)
	}
}
