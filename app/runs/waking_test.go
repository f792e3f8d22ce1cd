package runs_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/runs"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/contract/runstore"
)

// In a bubble, time moves only while all goroutines are blocked. So what happens by synctest.Wait has needed no polling.

func TestEachTaskWakesAClaimAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, lobby := runstore.NewClient(t, &memory.RunStore{}), &runs.Lobby{}
		c.Store.WatchRuns(lobby.Hear)
		c.Define("w", `{"id": "each", "kind": "map", "items": "input", "steps": [`+aTask+`]}`)
		taken, over := make(chan int, 10), make(chan struct{})
		for _, claim := range []run.Claim{c.NewClaim(5, "other"), c.In("other").NewClaim(5), c.NewClaim(2), c.NewClaim(1), c.NewClaim(5)} {
			go func() {
				grants, _ := runs.ClaimStep{Engine: c.Engine(), Lobby: lobby}.Run(t.Context(), claim, func() <-chan struct{} { return over })
				taken <- len(grants)
			}()
			synctest.Wait()
		}
		answers := func() (claims, tasks int) {
			for synctest.Wait(); len(taken) > 0; claims++ {
				tasks += <-taken
			}
			return claims, tasks
		}
		for _, want := range [][2]int{{2, 3}, {1, 4}} {
			c.Start("w", runstore.Numbers(want[1]))
			claims, tasks := answers()
			fx.Equal(t, "claims answered, and their tasks", [2]int{claims, tasks}, want)
		}
		close(over)
		claims, tasks := answers()
		fx.Equal(t, "claims of other lanes, and their tasks", [2]int{claims, tasks}, [2]int{2, 0})
	})
}

func TestATimerFiresWhenItIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := runstore.NewClient(t, &memory.RunStore{})
		timers := runs.NewFireTimers(runs.Engine{Store: c.Store, Now: time.Now}, c.Store, zap.NewNop())
		c.Store.WatchRuns(timers.Hear)
		go timers.Run(t.Context())
		synctest.Wait()

		c.Now = time.Now()
		c.Define("w", `{"id": "short", "kind": "sleep", "duration": "10ms"}, {"id": "long", "kind": "sleep", "duration": "90s"}`)
		id := c.Start("w", "1")
		time.Sleep(2 * time.Minute)
		fx.Equal(t, "the run took", c.Get(id).Run.EndedAt.Sub(c.Now), 90*time.Second+10*time.Millisecond)
	})
}

// sink refuses spans until it is up.
type sink struct {
	up    time.Time
	names chan string
}

func (s sink) IngestRunSpans(_ context.Context, spans []*signal.Span) error {
	if time.Now().Before(s.up) {
		return errors.New("down")
	}
	for _, span := range spans {
		s.names <- span.Name
	}
	return nil
}

func TestSpansOutlastAnOutageOfTheTraceStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := begin(t, aTask, "1")
		traces := sink{time.Now().Add(time.Minute), make(chan string, 10)}
		deliver := runs.NewDeliverSpans(c.Store, traces, zap.NewNop())
		c.Store.WatchRuns(deliver.Hear)
		go deliver.Run(t.Context())
		c.Complete(c.Claim(), "2")
		time.Sleep(2 * time.Minute)
		fx.Equal(t, "spans", len(traces.names), 2)
	})
}
