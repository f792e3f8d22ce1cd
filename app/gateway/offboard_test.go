package gateway_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// eraser forgets what the journal has been given so far.
type eraser struct {
	ports.Recordings
	w *world
}

func (e eraser) EraseSubject(context.Context, string, string) (erasure.Report, error) {
	e.w.mu.Lock()
	defer e.w.mu.Unlock()
	e.w.events = nil
	return erasure.Report{}, nil
}

func TestErasureReachesACallThatWaitsForTheJournal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
		w.Projects, w.Recordings = []string{"default"}, eraser{w: w}
		var offboarding sync.WaitGroup
		w.during = map[string]func(){"room": func() {
			offboarding.Go(func() {
				if _, err := w.Offboard(t.Context(), "ada", true); err != nil {
					t.Error(err)
				}
			})
			synctest.Wait()
		}}
		w.call("jira__look", object{"address": "1 Main Street"})
		offboarding.Wait()
		fx.Equal(t, "spans left, and the server's calls", []int{len(w.events), len(w.calls)}, []int{0, 0})
	})
}
