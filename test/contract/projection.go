package contract

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// expectTrace leaves out the fields that only serve to weigh later spans.
func (c client) expectTrace(t *testing.T, want trace.Trace) {
	t.Helper()
	found, _ := c.get(t, 1)
	page, err := c.store.ListTraces(t.Context(), c.project, filter.Traces{}, filter.Newest, filter.Paging{Limit: 2})
	fx.NoError(t, err)
	fx.Equal(t, "the list against the trace", page.Items, []*trace.Trace{found})
	want.ID, want.ReceivedAt, want.NamedBy, want.FromRoot = fx.TraceID(1), fx.Received, found.NamedBy, found.FromRoot
	fx.Equal(t, "trace", *found, want)
}

var projectionCases = cases{
	"a trace is the same in any order of arrival": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{
				fx.Span(1, 1, fx.Named("agent"), fx.Timed(time.Second, 5*time.Second), fx.With(signal.UserID, "zoe"), fx.Tagged("vip")),
				fx.Span(1, 2, fx.Under(1), fx.Timed(0, time.Second), fx.Call("large", 100, 10), fx.Costing(500), fx.With(signal.UserID, "ann")),
				fx.Span(1, 3, fx.Under(1), fx.Call("small", 7, 0), fx.Typed(signal.Embedding), fx.With(signal.SessionID, "s1")),
				fx.Span(1, 4, fx.Under(1), fx.Timed(2*time.Second, 7*time.Second), fx.Tool("fetch"), fx.Costing(20), fx.Failing, fx.Tagged("beta", "vip")),
			}
		}, func(t *testing.T, c client) {
			c.expectTrace(t, trace.Trace{
				Name: "agent", StartedAt: fx.At(0), EndedAt: fx.At(9 * time.Second), Failed: true, SpanCount: 4,
				Models: map[string]int64{"large": 1, "small": 1}, Tags: []string{"beta", "vip"},
				Correlation: signal.Correlation{signal.UserID: "zoe", signal.SessionID: "s1"},
				Totals:      trace.Totals{ModelCalls: 2, ToolCalls: 1, UnpricedCalls: 1, PricedSpans: 2, Usage: signal.Usage{Input: 107, Output: 10}, Cost: 520},
			})
		})
	},

	"with no root the earliest span names the trace": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{
				fx.Span(1, 1, fx.Under(9), fx.Named("late"), fx.Timed(time.Second, time.Minute)),
				fx.Span(1, 2, fx.Under(9), fx.Named("early")),
			}
		}, func(t *testing.T, c client) {
			c.expectTrace(t, trace.Trace{Name: "early", StartedAt: fx.At(0), EndedAt: fx.At(61 * time.Second), SpanCount: 2})
		})
	},

	"a parent cycle loses no span and no call": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{
				fx.Span(1, 1, fx.Under(3), fx.Named("first"), fx.Timed(0, 2*time.Second)),
				fx.Span(1, 2, fx.Under(1), fx.Call("m", 5, 1)),
				fx.Span(1, 3, fx.Under(2)),
			}
		}, func(t *testing.T, c client) {
			c.expectTrace(t, trace.Trace{
				Name: "first", StartedAt: fx.At(0), EndedAt: fx.At(2 * time.Second), SpanCount: 3, Models: map[string]int64{"m": 1},
				Totals: trace.Totals{ModelCalls: 1, UnpricedCalls: 1, Usage: signal.Usage{Input: 5, Output: 1}},
			})
			_, spans := c.get(t, 1)
			fx.Equal(t, "spans", slices.Sorted(slices.Values(spanNumbers(spans))), []int{1, 2, 3})
		})
	},

	"a replacement takes back all that the earlier copy told the trace": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 2, fx.Under(1), fx.Named("child")), fx.Span(1, 1, fx.Named("old"), fx.Timed(-time.Hour, 2*time.Hour),
			fx.Call("large", 9, 9), fx.Costing(9), fx.Failing, fx.Tagged("old"), fx.With(signal.UserID, "ann")))
		c.write(t, fx.Span(1, 1, fx.Named("new")))
		c.expectTrace(t, trace.Trace{Name: "new", StartedAt: fx.At(0), EndedAt: fx.At(time.Second), SpanCount: 2})
	},

	"a span sent at its start and again at its end counts once": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Named("running"), fx.Timed(0, 0), fx.Call("auto", 0, 0)))
		for range 2 {
			c.write(t, fx.Span(1, 1, fx.Named("done"), fx.Call("large", 8, 2), fx.Costing(3)))
			c.expectTrace(t, trace.Trace{
				Name: "done", StartedAt: fx.At(0), EndedAt: fx.At(time.Second), SpanCount: 1, Models: map[string]int64{"large": 1},
				Totals: trace.Totals{ModelCalls: 1, PricedSpans: 1, Usage: signal.Usage{Input: 8, Output: 2}, Cost: 3},
			})
		}
	},

	"spans come by start, but a parent before its children": func(t *testing.T, c client) {
		c.write(t,
			fx.Span(1, 1, fx.Under(4), fx.Timed(5*time.Second, 0)), fx.Span(1, 2, fx.Under(3), fx.Timed(time.Second, 0)),
			fx.Span(1, 3, fx.Under(4), fx.Timed(2*time.Second, 0)), fx.Span(1, 4, fx.Timed(time.Second, 0)),
			fx.Span(1, 5, fx.Under(4), fx.Timed(3*time.Second, 0)))
		_, spans := c.get(t, 1)
		fx.Equal(t, "order", spanNumbers(spans), []int{4, 3, 2, 5, 1})
	},

	"a span inherits the correlation that it lacks": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{
				fx.Span(1, 1, fx.With(signal.UserID, "zoe"), fx.With(signal.SessionID, "s1")),
				fx.Span(1, 2, fx.Under(1), fx.With(signal.UserID, "ann")),
				fx.Span(1, 3, fx.Under(1), fx.With(signal.Release, "v2")),
			}
		}, func(t *testing.T, c client) {
			fx.Equal(t, "correlation", c.span(t, 1, 2).Correlation, signal.Correlation{signal.UserID: "ann", signal.SessionID: "s1", signal.Release: "v2"})
			for user, want := range map[string][]int{"zoe": {3, 1}, "ann": {2}} {
				f := filter.Traces{Correlation: signal.Correlation{signal.UserID: user, signal.Release: "v2"}}
				fx.Equal(t, "spans of "+user, spanNumbers(c.spans(t, filter.Spans{Traces: f})), want)
			}
		})
	},

	"a trace with no span is not found": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1), fx.Log("l", 2, 1, 0, "early"), fx.Score("s", 2, "tone", 1))
		for _, id := range []string{fx.TraceID(2), fx.TraceID(3), "", "not hex"} {
			if _, _, err := c.store.GetTrace(t.Context(), c.project, id); !errors.Is(err, trace.ErrNotFound) {
				t.Errorf("trace %q: error %v, want not found", id, err)
			}
		}
		fx.Equal(t, "traces", c.newest(t, filter.Traces{}), []int{1})
	},
}
