package gateway_test

import (
	"context"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// endless is an answer that reports progress and never comes to a result.
type endless struct {
	*serverAnswer
	given <-chan struct{} // closed when the call is given up
	every time.Duration
}

func (a endless) Next() (value.Value, error) {
	select {
	case <-time.After(a.every):
		return fx.JSON(`{"jsonrpc": "2.0", "method": "notifications/progress"}`), nil
	case <-a.given:
		return nil, context.Canceled
	}
}

func withEndlessCalls(t *testing.T, progressEvery time.Duration) *world {
	w := newWorld(t)
	w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
	w.Now = time.Now
	w.wait(0)
	w.answer = func(ctx context.Context) ports.UpstreamAnswer {
		return endless{given: ctx.Done(), every: progressEvery}
	}
	return w
}

func TestProgressRenewsTheTimeoutForAnHourAtMost(t *testing.T) {
	for every, want := range map[time.Duration]time.Duration{61 * time.Second: time.Minute, 59 * time.Second: time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			w, began := withEndlessCalls(t, every), time.Now()
			fx.Equal(t, "the answer, and its time", []any{w.call("jira__look", nil).code, time.Since(began)}, []any{"server_unavailable", want})
		})
	}
}

func (w *world) lookAs(sub string) {
	w.post(client{user: identity.User{Sub: sub, Client: "agent"}}, mcp.CallTool, object{"name": "jira__look"})
}

func TestAUserTakesHalfOfWhatAServerHasFreeAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := withEndlessCalls(t, time.Hour)
		var running sync.WaitGroup
		var admitted []int
		for _, sub := range []string{"ada", "bob", "ada", "cy"} {
			before := len(w.calls)
			for range upstream.MaxCalls {
				running.Go(func() { w.lookAs(sub) })
			}
			synctest.Wait()
			admitted = append(admitted, len(w.calls)-before)
		}
		running.Wait()
		fx.Equal(t, "the calls of each flood that reach the server", admitted, []int{500, 250, 0, 125})
	})
}

func TestAServerIsGivenAThousandCallsAtOnceAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := withEndlessCalls(t, time.Hour)
		var running sync.WaitGroup
		for i := range upstream.MaxCalls {
			running.Go(func() { w.lookAs(strconv.Itoa(i)) })
		}
		synctest.Wait()
		fx.Equal(t, "one more, and the server's calls", []any{w.call("jira__look", nil).code, len(w.calls)}, []any{"server_unavailable", 1000})
		running.Wait()
		w.answer = nil
		w.wait(0)
		fx.Equal(t, "once they have timed out", w.call("jira__look", nil).code, "ok")
	})
}
