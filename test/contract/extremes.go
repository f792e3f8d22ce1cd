package contract

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// longestLabel does not compress, so an index must take it at its full length.
func longestLabel(seed string) (label string) {
	for len(label) < signal.MaxLabel {
		sum := sha512.Sum512([]byte(seed + label))
		label += base64.RawStdEncoding.EncodeToString(sum[:])
	}
	return label[:signal.MaxLabel]
}

var extremeCases = cases{
	"every label may have the greatest length at once": func(t *testing.T, c client) {
		span := fx.Span(1, 1, fx.Named(longestLabel("name")), fx.Call(longestLabel("model"), 1, 1))
		for field := range signal.FieldCount {
			span.Correlation[field] = longestLabel(field.String())
		}
		feedback := fx.Feedback(longestLabel("id"), 1, longestLabel("author"))
		feedback.Name, feedback.Correlation = longestLabel("label"), span.Correlation
		c.write(t, span, feedback)
		fx.Equal(t, "traces", c.newest(t, filter.Traces{Correlation: span.Correlation, Name: span.Name}), []int{1})
		c.expectChart(t, analytics.Query{Step: hour, GroupBy: "name"}, cell{0, span.Name, 1, 0, 1, 0})
		fx.Equal(t, "rows erased", c.erase(t, refusedUntil, span.Correlation[signal.UserID]).Rows(), 3)
	},

	"no text in a filter is syntax, or an error": func(t *testing.T, c client) {
		const odd = `' OR 1=1 -- \ " ? $1 {x:String} @a % +b`
		c.write(t, fx.Of(odd, fx.Span(1, 1, fx.Named(odd))), fx.Span(2, 1), fx.Log("l", 2, 1, 0, "line"))
		fx.Equal(t, "by name", c.newest(t, filter.Traces{Name: odd}), []int{1})
		for _, text := range []string{"a\x00b", "\xff", odd + `\`} {
			var user signal.Correlation
			user[signal.UserID] = text
			for _, f := range []filter.Traces{{Name: text}, {Tag: text}, {Model: text}, {Correlation: user}, {Score: filter.Score{Name: text}}} {
				fx.Equal(t, fmt.Sprintf("traces for %+v", f), c.newest(t, f), nil)
				fx.Equal(t, fmt.Sprintf("spans for %+v", f), c.spans(t, filter.Spans{Traces: f}), nil)
			}
			fx.Equal(t, "logs", c.records(t, filter.Records{Kind: signal.KindLog, Label: text, TraceID: text}), nil)
			fx.Equal(t, "rows erased", c.erase(t, refusedUntil, text).Rows(), 0)
		}
		fx.Equal(t, "the odd person's", c.erase(t, refusedUntil, odd).TraceIDs, traceIDs(1))
	},

	"megabytes of distinct words are all found": func(t *testing.T, c client) {
		var text strings.Builder
		for i := range 40_000 {
			fmt.Fprintf(&text, "w%030d ", i)
		}
		c.write(t, fx.Span(1, 1, fx.Saying(text.String())), fx.Log("l", 0, 0, 0, text.String()))
		ends := fmt.Sprintf("w%030d w%030d", 0, 39_999)
		c.expectFound(t, ends, []int{1}, []int{1})
		c.expectLogs(t, ends, "l")
	},

	"listed traces open in their order, however many spans they have": func(t *testing.T, c client) {
		var signals []signal.Signal
		for number, spans := range map[int]int{1: 2, 2: 300, 3: 1, 4: 200, 5: 200} {
			for n := range spans {
				signals = append(signals, fx.Span(number, n+1, fx.Saying(fmt.Sprint(number, n))))
			}
		}
		c.write(t, signals...)
		page, err := c.store.ListTraces(t.Context(), c.project, filter.Traces{}, filter.Newest, filter.Paging{Limit: 10})
		fx.NoError(t, err)
		c.deleteTrace(t, 3)
		fx.Equal(t, "opened", fx.Collect(t, c.store.OpenTraces(t.Context(), c.project, page.Items)), fx.Map([]int{5, 4, 2, 1}, func(n int) (served trace.Served) {
			served.Trace, served.Spans = c.get(t, n)
			return served
		}))
	},

	"a long list is right far from its top": func(t *testing.T, c client) {
		const count = 4500
		var signals []signal.Signal
		for n := 1; n <= count; n++ {
			span := fx.Span(n, n, fx.Timed(time.Duration(n/3)*time.Minute, 0))
			span.Failed = n == 2 || n == count
			signals = append(signals, span)
		}
		c.write(t, append(signals, fx.Span(1, count+1, fx.Timed(count*time.Minute, 0)))...)
		newest := c.traces(t, filter.Traces{}, filter.Newest, 1000)
		fx.Equal(t, "traces, and their order", []any{len(newest), slices.IsSortedFunc(newest, func(a, b int) int { return b - a })}, []any{count, true})
		fx.Equal(t, "failed traces", c.newest(t, filter.Traces{Failed: new(true)}), []int{count, 2})
		page, err := c.store.ListSpans(t.Context(), c.project, filter.Spans{}, filter.Paging{Limit: 2})
		fx.NoError(t, err)
		fx.Equal(t, "newest spans, one of them of the oldest trace", spanNumbers(page.Items), []int{count + 1, count})
	},

	"a record that is sent again is found only where it now is": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Log("l", 1, 1, 0, "early")), fx.Span(1, 1), fx.Score("s", 1, "fit", 1))
		c.write(t, fx.Of("bob", fx.Log("l", 2, 1, 40*24*hour, "late")), fx.Span(2, 1), fx.Score("s", 2, "fit", 1))
		for _, f := range []filter.Records{{Window: window(0, hour)}, {TraceID: fx.TraceID(1)}, {Text: fx.Query("early")}} {
			f.Kind = signal.KindLog
			fx.Equal(t, fmt.Sprintf("logs for %+v", f), c.records(t, f), nil)
		}
		c.expectFound(t, "early", nil, nil)
		fx.Equal(t, "scored traces", c.newest(t, filter.Traces{Score: filter.Score{Name: "fit"}}), []int{2})
		fx.Equal(t, "rows of its first person", c.erase(t, refusedUntil, "ann").Rows(), 0)
		c.expectLogs(t, "late", "l")
		c.deleteTrace(t, 2)
		c.expectHeld(t, "1/1")
	},
}
