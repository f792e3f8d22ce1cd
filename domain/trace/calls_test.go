package trace_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestWhichOfTwoNestedSpansIsACall(t *testing.T) {
	type options = []fx.Option
	const outer, inner, both = "outer", "inner", "outer inner"
	later := fx.Timed(time.Minute, time.Second)
	for name, tc := range map[string]struct {
		outer, inner options
		want         string
	}{
		"the inner of two equal layers":      {nil, nil, inner},
		"one response id, whenever":          {options{fx.Answered("a")}, options{fx.Answered("a"), later}, inner},
		"two response ids":                   {options{fx.Answered("a")}, options{fx.Answered("b")}, both},
		"only one has a response id":         {nil, options{fx.Answered("b")}, inner},
		"no overlap in time":                 {nil, options{later}, both},
		"a start that was rounded down":      {nil, options{fx.Timed(-time.Millisecond, time.Second)}, inner},
		"another operation":                  {nil, options{fx.Typed(signal.Embedding)}, both},
		"another model and other tokens":     {nil, options{fx.Call("small", 3, 3)}, both},
		"a smaller model of the family":      {nil, options{fx.Call("large-mini", 3, 3)}, both},
		"a provider and a date on the name":  {options{fx.Call("acme/large", 20, 2)}, options{fx.Call("large-2026-01-31", 10, 1)}, inner},
		"an alias with the same tokens":      {options{fx.Call("default", 10, 1)}, nil, inner},
		"an alias with no tokens":            {options{fx.Call("default", 0, 0)}, nil, inner},
		"only the outer saw the usage":       {nil, options{fx.Call("large", 0, 0)}, outer},
		"a failed attempt is a call as well": {nil, options{fx.Call("large", 0, 0), fx.Failing}, both},
		"each is the other's parent":         {options{fx.Under(2)}, nil, both},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLedger().apply(t,
				fx.Span(1, 1, append(options{fx.Named(outer), fx.Call("large", 10, 1)}, tc.outer...)...),
				fx.Span(1, 2, append(options{fx.Named(inner), fx.Call("large", 10, 1), fx.Under(1)}, tc.inner...)...))
			var calls []string
			for _, id := range []string{fx.SpanID(1), fx.SpanID(2)} {
				if n := l.nodes[id]; n.ServedType().IsModelCall() {
					calls = append(calls, n.Name)
				}
			}
			fx.Equal(t, "calls", strings.Join(calls, " "), tc.want)
		})
	}
}

func TestACycleOfCallsDoesNotExplainThemAllAway(t *testing.T) {
	fx.Seeds(t, 100, func(t *testing.T, d fx.Dice) {
		size, l := fx.Pick(d, 2, 3, 4), newLedger()
		for _, i := range d.Perm(size) {
			span := fx.Span(1, i+1, fx.Under((i+1)%size+1))
			if size < 4 || i%2 == 0 {
				fx.Call("m", 10, 1)(span)
			}
			l.apply(t, span)
		}
		fx.Equal(t, fmt.Sprint("calls in a cycle of ", size), l.trace.ModelCalls, map[int]int64{2: 2, 3: 3, 4: 2}[size])
	})
}
