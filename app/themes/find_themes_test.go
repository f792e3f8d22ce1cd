package themes

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/shelf"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/theme"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// racingCounter lets something happen just after its first count.
type racingCounter struct {
	*memory.Store
	meanwhile func()
}

func (c *racingCounter) CountNotes(ctx context.Context, project tenancy.Project, aspect string, by time.Time) (int64, time.Time, error) {
	n, latest, err := c.Store.CountNotes(ctx, project, aspect, by)
	c.meanwhile()
	c.meanwhile = func() {}
	return n, latest, err
}

func TestANoteThatCameDuringAGroupingIsNotKeptOnceItHasGone(t *testing.T) {
	for name, received := range map[string]time.Duration{"received later": time.Second, "committed late": -time.Second} {
		t.Run(name, func(t *testing.T) {
			store, acme := &memory.Store{}, fx.Project("acme")
			note := func(n int, at time.Duration) signal.Signal {
				return fx.Arrived(fx.At(at), &signal.Note{Header: fx.Header(fmt.Sprint(n), n, 0, 0), Aspect: "goal", Text: "Track a parcel"})
			}
			var notes []signal.Signal
			for n := range worthKeeping {
				notes = append(notes, note(n+2, 0))
			}
			fx.Write(t, store, acme, notes...)
			uc := FindThemes{
				Records: store, Traces: store, Identities: shelf.Of[theme.Identity]{Store: store}, Now: func() time.Time { return fx.At(time.Minute) },
				Counter: &racingCounter{store, func() { fx.Write(t, store, acme, note(1, received)) }},
			}
			_, err := uc.Run(t.Context(), acme, "goal")
			fx.NoError(t, err)
			_, err = store.DeleteTrace(t.Context(), acme, fx.TraceID(1), func(context.Context, erasure.Target) error { return nil })
			fx.NoError(t, err)
			g, err := uc.Run(t.Context(), acme, "goal")
			fx.NoError(t, err)
			fx.Equal(t, "notes", len(g.Notes), worthKeeping)
		})
	}
}

// stallingReader holds up each list of one project's notes, once it has said so.
type stallingReader struct {
	*memory.Store
	project tenancy.Project
	stalled chan struct{}
}

func (r stallingReader) ListRecords(ctx context.Context, project tenancy.Project, f filter.Records, paging filter.Paging) (filter.Page[signal.Record], error) {
	if project == r.project {
		close(r.stalled)
		<-ctx.Done()
		return filter.Page[signal.Record]{}, ctx.Err()
	}
	return r.Store.ListRecords(ctx, project, f, paging)
}

func TestALargeGroupingHoldsUpNeitherASmallOneNorOneThatIsKept(t *testing.T) {
	store, sizes := &memory.Store{}, map[string]int{"large": worthKeeping, "kept": worthKeeping, "small": 3}
	for name, size := range sizes {
		var notes []signal.Signal
		for n := range size {
			notes = append(notes, &signal.Note{Header: fx.Header(fmt.Sprint(n), n+1, 0, 0), Aspect: "goal", Text: "Track a parcel"})
		}
		fx.Write(t, store, fx.Project(name), notes...)
	}
	reader := stallingReader{store, fx.Project("large"), make(chan struct{})}
	uc := FindThemes{Records: reader, Traces: store, Counter: store, Identities: shelf.Of[theme.Identity]{Store: store}, Now: func() time.Time { return fx.Received }}
	want := func(name string) {
		g, err := uc.Run(t.Context(), fx.Project(name), "goal")
		fx.NoError(t, err)
		fx.Equal(t, name, len(g.Notes), sizes[name])
	}
	want("kept")
	go func() { _, _ = uc.Run(t.Context(), reader.project, "goal") }()
	<-reader.stalled
	want("kept")
	want("small")
}
