package contract

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func writeConversations(t *testing.T, c client) {
	session := func(id string) fx.Option { return fx.With(signal.SessionID, id) }
	user := func(id string) fx.Option { return fx.With(signal.UserID, id) }
	c.write(t,
		fx.Span(1, 1, session("s1"), user("zoe"), fx.Call("m", 10, 1), fx.Costing(5), fx.Saying("red apple")),
		fx.Span(2, 1, session("s1"), user("ann"), fx.With(signal.ThreadID, "t9"), fx.Timed(3*hour, time.Minute), fx.Call("m", 20, 2), fx.Failing),
		fx.Span(3, 1, fx.With(signal.ThreadID, "t1"), fx.Timed(hour, 0), fx.Tool("fetch"), fx.Saying("apple red")),
		fx.Span(4, 1, session("s2"), user("ann"), fx.Timed(hour, 0)),
		fx.Span(5, 1, session("s2"), fx.Timed(hour, 0)),
		fx.Span(6, 1, user("bob"), fx.Timed(4*hour, 0)),
		fx.Span(7, 1, fx.Timed(5*hour, 0)))
}

var groupCases = cases{
	"totals by session, else thread": func(t *testing.T, c client) {
		writeConversations(t, c)
		fx.Equal(t, "sessions", c.groups(t, analytics.BySession, filter.Traces{}), []*analytics.Group{
			{
				Key: "s1", UserID: "ann", FirstAt: fx.At(0), LastAt: fx.At(3 * hour), Traces: 2, Errors: 1,
				Totals: trace.Totals{ModelCalls: 2, UnpricedCalls: 1, PricedSpans: 1, Usage: signal.Usage{Input: 30, Output: 3}, Cost: 5},
			},
			{Key: "t1", FirstAt: fx.At(hour), LastAt: fx.At(hour), Traces: 1, Totals: trace.Totals{ToolCalls: 1}},
			{Key: "s2", UserID: "ann", FirstAt: fx.At(hour), LastAt: fx.At(hour), Traces: 2},
		})
	},

	"totals by user": func(t *testing.T, c client) {
		writeConversations(t, c)
		users := c.groups(t, analytics.ByUser, filter.Traces{})
		fx.Equal(t, "users", groupKeys(users), []string{"bob", "ann", "zoe"})
		fx.Equal(t, "ann", users[1], &analytics.Group{
			Key: "ann", UserID: "ann", FirstAt: fx.At(hour), LastAt: fx.At(3 * hour), Traces: 2, Errors: 1,
			Totals: trace.Totals{ModelCalls: 1, UnpricedCalls: 1, Usage: signal.Usage{Input: 20, Output: 2}},
		})
	},

	"only the traces that pass the filter are added up and ordered": func(t *testing.T, c client) {
		writeConversations(t, c)
		for name, tc := range map[string]struct {
			filter filter.Traces
			want   []string
		}{
			"window": {filter.Traces{Window: window(0, 2*hour)}, []string{"t1:1", "s2:2", "s1:1"}},
			"status": {filter.Traces{Failed: new(false)}, []string{"t1:1", "s2:2", "s1:1"}},
			"user":   {filter.Traces{Correlation: signal.Correlation{signal.UserID: "ann"}}, []string{"s1:1", "s2:1"}},
			"words":  {filter.Traces{Text: fx.Query("red apple")}, []string{"t1:1", "s1:1"}},
			"phrase": {filter.Traces{Text: fx.Query(`"red apple"`)}, []string{"s1:1"}},
			"dots":   {filter.Traces{Text: fx.Query("...")}, nil},
		} {
			fx.Equal(t, name, fx.Map(c.groups(t, analytics.BySession, tc.filter), func(g *analytics.Group) string {
				return fmt.Sprint(g.Key, ":", g.Traces)
			}), tc.want)
		}
	},

	"a trace moves to the session that its root names": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 2, fx.Under(1), fx.With(signal.ThreadID, "t1")))
		c.write(t, fx.Span(1, 1, fx.With(signal.SessionID, "s1")))
		fx.Equal(t, "sessions", groupKeys(c.groups(t, analytics.BySession, filter.Traces{})), []string{"s1"})
	},
}
