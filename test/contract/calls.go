package contract

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// expectCalls checks that the trace, its spans and both kinds of chart count the same calls.
func (c client) expectCalls(t *testing.T, spans []int, inputTokens int64, cost signal.Money) {
	t.Helper()
	found, _ := c.get(t, 1)
	sums := func(totals trace.Totals) []int64 {
		return []int64{totals.ModelCalls, totals.Usage.Input, int64(totals.Cost)}
	}
	want := []int64{int64(len(spans)), inputTokens, int64(cost)}
	fx.Equal(t, "the trace's calls, tokens and cost", sums(found.Totals), want)
	fx.Equal(t, "generations", slices.Sorted(slices.Values(spanNumbers(c.spans(t, filter.Spans{Type: signal.ModelGeneration})))), spans)
	for _, step := range []time.Duration{time.Minute, time.Hour} {
		var charted trace.Totals
		for _, point := range c.points(t, analytics.Query{Step: step, GroupBy: "model"}) {
			charted.Add(point.Totals, 1)
		}
		fx.Equal(t, fmt.Sprint("calls, tokens and cost by ", step), sums(charted), want)
	}
}

func countsOnly(spans []int, inputTokens int64, cost signal.Money, build func() []signal.Signal) func(*testing.T, client) {
	return func(t *testing.T, c client) {
		c.inEveryOrder(t, build, func(t *testing.T, c client) { c.expectCalls(t, spans, inputTokens, cost) })
	}
}

var callCases = cases{
	"an agent that restates its calls' usage is not a call": countsOnly([]int{2}, 10, 4, func() []signal.Signal {
		return []signal.Signal{
			fx.Span(1, 1, fx.Call("m", 10, 1), fx.Costing(4), fx.Typed(signal.AgentRun)),
			fx.Span(1, 2, fx.Under(1), fx.Call("m", 10, 1), fx.Costing(4)),
		}
	}),

	"a wrapper round two calls is not a third": countsOnly([]int{2, 3}, 30, 12, func() []signal.Signal {
		return []signal.Signal{
			fx.Span(1, 1, fx.Call("m", 30, 2), fx.Costing(12)),
			fx.Span(1, 2, fx.Under(1), fx.Call("m", 10, 1), fx.Costing(4)),
			fx.Span(1, 3, fx.Under(1), fx.Call("m", 20, 1), fx.Costing(8)),
		}
	}),

	"two layers with a request between them are one call": countsOnly([]int{3}, 10, 4, func() []signal.Signal {
		return []signal.Signal{
			fx.Span(1, 1, fx.Call("m", 10, 1), fx.Costing(4)),
			fx.Span(1, 2, fx.Under(1)),
			fx.Span(1, 3, fx.Under(2), fx.Call("m-0613", 10, 1), fx.Costing(4)),
		}
	}),

	"the layer that saw the usage is the call": countsOnly([]int{1}, 10, 4, func() []signal.Signal {
		return []signal.Signal{fx.Span(1, 1, fx.Call("m", 10, 1), fx.Costing(4)), fx.Span(1, 2, fx.Under(1), fx.Call("m", 0, 0))}
	}),

	"a call that a call's tool makes is another": countsOnly([]int{1, 3}, 20, 8, func() []signal.Signal {
		return []signal.Signal{
			fx.Span(1, 1, fx.Call("m", 10, 1), fx.Costing(4)),
			fx.Span(1, 2, fx.Under(1), fx.Tool("ask")),
			fx.Span(1, 3, fx.Under(2), fx.Call("m", 10, 1), fx.Costing(4)),
		}
	}),

	"nested calls with different answers are two": countsOnly([]int{1, 2}, 20, 0, func() []signal.Signal {
		return []signal.Signal{fx.Span(1, 1, fx.Call("m", 10, 1), fx.Answered("a")), fx.Span(1, 2, fx.Under(1), fx.Call("m", 10, 1), fx.Answered("b"))}
	}),

	"a wrapper is served as generic, with no cost": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Call("m", 10, 1), fx.Costing(4)))
		c.write(t, fx.Span(1, 2, fx.Under(1), fx.Call("m", 10, 1), fx.Costing(4)))
		if wrapper := c.span(t, 1, 1); wrapper.Type != signal.Generic || wrapper.Cost != nil {
			t.Errorf("type %s, cost %v", wrapper.Type, wrapper.Cost)
		}
		fx.Equal(t, "generic spans", spanNumbers(c.spans(t, filter.Spans{Type: signal.Generic})), []int{1})
		costly := filter.Traces{Cost: filter.Range[signal.Money]{Min: new(signal.Money(1))}}
		fx.Equal(t, "spans with a cost", spanNumbers(c.spans(t, filter.Spans{Traces: costly})), []int{2})
	},

	"a wrapper stays one when sent again, until its call is replaced": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Call("m", 10, 1)), fx.Span(1, 2, fx.Under(1), fx.Call("m", 7, 1)))
		c.write(t, fx.Span(1, 1, fx.Call("m", 10, 1)))
		c.expectCalls(t, []int{2}, 7, 0)
		c.write(t, fx.Span(1, 2, fx.Under(1)))
		c.expectCalls(t, []int{1}, 10, 0)
	},
}
