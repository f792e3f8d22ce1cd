package contract

import (
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func contentLog(id string, span int, at time.Duration, input, output value.Array) *signal.Log {
	return &signal.Log{Header: fx.Header(id, 1, span, at), Input: input, Output: output}
}

func (c client) expectContent(t *testing.T, span int, input, output value.Value) {
	t.Helper()
	got := c.span(t, 1, span)
	fx.Equal(t, "input and output", []value.Value{got.Input, got.Output}, []value.Value{input, output})
}

var contentCases = cases{
	"logs give a bare call its messages, before or after it": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{
				fx.Span(1, 1, fx.Call("m", 1, 1)),
				contentLog("z", 1, 0, fx.Said("system", "be brief"), nil),
				contentLog("a", 1, time.Millisecond, fx.Said("user", "capital of Peru"), fx.Said("assistant", "Lima")),
			}
		}, func(t *testing.T, c client) {
			c.expectContent(t, 1, append(fx.Said("system", "be brief"), fx.Said("user", "capital of Peru")...), fx.Said("assistant", "Lima"))
			c.expectFound(t, "brief lima", []int{1}, []int{1})
			fx.Equal(t, "logs", recordIDs(c.records(t, filter.Records{Kind: signal.KindLog})), []string{"a", "z"})
		})
	},

	"a log that is sent twice gives its messages once": func(t *testing.T, c client) {
		for range 2 {
			c.write(t, fx.Span(1, 1, fx.Call("m", 1, 1)), contentLog("a", 1, 0, fx.Said("user", "hi"), nil))
		}
		c.expectContent(t, 1, fx.Said("user", "hi"), nil)
	},

	"a span's own content wins": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Call("m", 1, 1), fx.Input(fx.Said("user", "own"))),
			contentLog("a", 1, 0, fx.Said("user", "lent"), fx.Said("assistant", "answer")))
		c.expectContent(t, 1, fx.Said("user", "own"), fx.Said("assistant", "answer"))
	},

	"logs give nothing to other spans": func(t *testing.T, c client) {
		elsewhere := contentLog("b", 2, 0, fx.Said("user", "of another trace"), nil)
		elsewhere.TraceID = fx.TraceID(2)
		c.write(t, fx.Span(1, 1), fx.Span(1, 2, fx.Call("m", 1, 1)), contentLog("a", 1, 0, fx.Said("user", "hi"), nil), elsewhere)
		c.expectContent(t, 1, nil, nil)
		c.expectContent(t, 2, nil, nil)
	},

	"a bare call takes its wrapper's messages": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{
				fx.Span(1, 1, fx.Call("m", 1, 1), fx.Input(fx.Said("user", "ping")), fx.Output(fx.Said("assistant", "pong"))),
				fx.Span(1, 2, fx.Under(1), fx.Call("m", 1, 1)),
			}
		}, func(t *testing.T, c client) {
			c.expectContent(t, 2, fx.Said("user", "ping"), fx.Said("assistant", "pong"))
			c.expectFound(t, "pong", []int{1}, []int{2, 1})
		})
	},

	"a parent lends its output only if it says so, and not to a failed call": func(t *testing.T, c client) {
		answer := fx.Said("assistant", "pong")
		c.write(t, fx.Span(1, 1, fx.Saying("own"), fx.Output(answer), func(s *signal.Span) { s.LendsOutput = true }), fx.Span(1, 4, fx.Output(answer)))
		c.write(t, fx.Span(1, 2, fx.Under(1), fx.Call("m", 1, 1)), fx.Span(1, 3, fx.Under(1), fx.Call("m", 0, 0), fx.Failing),
			fx.Span(1, 5, fx.Under(4), fx.Call("m", 1, 1)))
		c.expectContent(t, 2, nil, answer)
		c.expectContent(t, 3, nil, nil)
		c.expectContent(t, 5, nil, nil)
	},
}
