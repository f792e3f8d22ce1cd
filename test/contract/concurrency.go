package contract

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var concurrencyCases = cases{
	"writers that share a trace lose nothing, and each reads its own write": func(t *testing.T, c client) {
		const writers, rounds = 8, 10
		prompt := strings.Repeat("instructions ", 20)
		var wg sync.WaitGroup
		for writer := range writers {
			wg.Go(func() {
				for round := range rounds {
					n := 2 + writer*rounds + round
					err := fx.TryWrite(t.Context(), c.store, c.project,
						fx.Span(1, 1), fx.Span(1, n, fx.Under(1), fx.Call("m", 3, 0), fx.Costing(2), fx.Saying(prompt)))
					_, spans, readErr := c.store.GetTrace(t.Context(), c.project, fx.TraceID(1))
					if err := errors.Join(err, readErr); err != nil || !slices.Contains(spanNumbers(spans), n) {
						t.Errorf("span %d is not readable after its write: error %v", n, err)
					}
				}
			})
		}
		wg.Wait()
		found, spans := c.get(t, 1)
		fx.Equal(t, "span count", found.SpanCount, writers*rounds+1)
		fx.Equal(t, "inputs", fx.Map(spans[1:], func(s *signal.Span) string { return value.Text(s.Input) }), slices.Repeat([]string{prompt}, writers*rounds))
		c.expectChart(t, analytics.Query{Step: hour}, cell{0, "", 1, 0, 3 * writers * rounds, 2 * writers * rounds})
	},

	"of racing copies of a span one wins whole": func(t *testing.T, c client) {
		var wg sync.WaitGroup
		for n := range int64(16) {
			wg.Go(func() {
				name := fmt.Sprint("copy", n)
				if err := fx.TryWrite(t.Context(), c.store, c.project, fx.Span(1, 1, fx.Call(name, n, 0), fx.Saying(name))); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		winner := c.span(t, 1, 1)
		fx.Equal(t, "input", value.Text(winner.Input), winner.Model)
		c.expectChart(t, analytics.Query{Step: hour, GroupBy: "model"}, cell{0, winner.Model, 1, 0, winner.Usage.Input, 0})
	},
}
