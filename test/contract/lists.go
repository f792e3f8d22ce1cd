package contract

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// writeShop stores five traces, of which the last three start together. Span 21 is the first of trace 2.
func writeShop(t *testing.T, c client) {
	prod, ann := fx.With(signal.Environment, "prod"), fx.With(signal.UserID, "ann")
	c.write(t,
		fx.Span(1, 11, fx.Named("checkout"), fx.Timed(0, 2*time.Second), prod, ann, fx.Tagged("vip")),
		fx.Span(1, 12, fx.Under(11), fx.Timed(time.Second, time.Second), fx.Call("large", 100, 10), fx.Costing(500)),
		fx.Span(2, 21, fx.Named("checkout"), fx.Timed(time.Minute, 5*time.Second), fx.With(signal.Environment, "test")),
		fx.Span(2, 22, fx.Under(21), fx.Timed(time.Minute, time.Second), fx.Call("large-2", 10, 5), fx.Costing(2000), fx.Failing),
		fx.Span(3, 31, fx.Named("refund"), fx.Timed(2*time.Minute, time.Second), prod, ann, fx.Call("local", 50, 900), fx.Tagged("beta", "vip")),
		fx.Span(4, 41, fx.Named("Refund"), fx.Timed(2*time.Minute, time.Second), fx.Tagged("vips")),
		fx.Span(5, 51, fx.Named("free"), fx.Timed(2*time.Minute, 0), fx.Tool("fetch"), fx.Costing(0)),
		fx.Score("a", 1, "quality", 0.9), fx.Score("b", 2, "quality", 0.2), fx.Score("c", 2, "tone", 0.95),
		&signal.Feedback{Header: fx.Header("d", 3, 0, 0), Name: "quality", Value: value.Int(1)},
	)
}

func atLeast[T ~int64 | ~float64](least T) filter.Range[T] { return filter.Range[T]{Min: &least} }
func atMost[T ~int64 | ~float64](most T) filter.Range[T]   { return filter.Range[T]{Max: &most} }

var everySpan = []int{51, 41, 31, 22, 21, 12, 11}

var shopFilters = map[string]struct {
	filter        filter.Traces
	traces, spans []int
}{
	"none":                       {filter.Traces{}, []int{5, 4, 3, 2, 1}, everySpan},
	"from is in and to is out":   {filter.Traces{Window: window(time.Minute, 2*time.Minute)}, []int{2}, []int{22, 21}},
	"the window is on the start": {filter.Traces{Window: window(time.Second, time.Minute)}, nil, []int{12}},
	"a window of all years": {
		filter.Traces{Window: filter.Window{From: time.Time{}.Add(time.Minute), To: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}},
		[]int{5, 4, 3, 2, 1}, everySpan,
	},
	"a window that ends in the year 1": {filter.Traces{Window: filter.Window{To: time.Time{}.Add(time.Minute)}}, nil, nil},
	"a window that runs backwards":     {filter.Traces{Window: window(3*time.Hour, -3*time.Hour)}, nil, nil},
	"environment":                      {filter.Traces{Correlation: signal.Correlation{signal.Environment: "prod"}}, []int{3, 1}, []int{31, 12, 11}},
	"name, in its case":                {filter.Traces{Name: "refund"}, []int{3}, []int{31}},
	"the name of a child":              {filter.Traces{Name: "step"}, nil, []int{22, 12}},
	"a name that looks like SQL":       {filter.Traces{Name: "%' OR ? = $1 --"}, nil, nil},
	"the whole name of a model":        {filter.Traces{Model: "large"}, []int{1}, []int{12}},
	"the whole of a trace's tag":       {filter.Traces{Tag: "vip"}, []int{3, 1}, []int{31, 12, 11}},
	"a trace's id":                     {filter.Traces{TraceID: fx.TraceID(2)}, []int{2}, []int{22, 21}},
	"a tool that the trace calls":      {filter.Traces{Tool: "fetch"}, []int{5}, []int{51}},
	"a span's name is no tool":         {filter.Traces{Tool: "checkout"}, nil, nil},
	"failed":                           {filter.Traces{Failed: new(true)}, []int{2}, []int{22}},
	"not failed":                       {filter.Traces{Failed: new(false)}, []int{5, 4, 3, 1}, []int{51, 41, 31, 21, 12, 11}},
	"least duration":                   {filter.Traces{Duration: atLeast(2 * time.Second)}, []int{2, 1}, []int{21, 11}},
	"most duration":                    {filter.Traces{Duration: atMost(time.Duration(0))}, []int{5}, []int{51}},
	"least cost":                       {filter.Traces{Cost: atLeast(signal.Money(2000))}, []int{2}, []int{22}},
	"an unknown cost is not a low one": {filter.Traces{Cost: atMost(signal.Money(500))}, []int{5, 1}, []int{51, 12}},
	"a score's name":                   {filter.Traces{Score: filter.Score{Name: "quality"}}, []int{2, 1}, []int{22, 21, 12, 11}},
	"any score's value":                {filter.Traces{Score: filter.Score{Value: atMost(0.2)}}, []int{2}, []int{22, 21}},
	"name and value of one score":      {filter.Traces{Score: filter.Score{Name: "quality", Value: atLeast(0.9)}}, []int{1}, []int{12, 11}},
	"several at once": {
		filter.Traces{Name: "checkout", Tag: "vip", Correlation: signal.Correlation{signal.UserID: "ann"}, Text: fx.Query("checkout")},
		[]int{1}, []int{11},
	},
}

var listCases = cases{
	"each filter, on traces, spans and charts": func(t *testing.T, c client) {
		writeShop(t, c)
		for name, tc := range shopFilters {
			t.Run(name, func(t *testing.T) {
				fx.Equal(t, "traces", c.newest(t, tc.filter), tc.traces)
				fx.Equal(t, "spans", spanNumbers(c.spans(t, filter.Spans{Traces: tc.filter})), tc.spans)
				fx.Equal(t, "charted traces", c.charted(t, tc.filter), len(tc.traces))
			})
		}
	},

	"the filters that only spans have": func(t *testing.T, c client) {
		writeShop(t, c)
		fx.Equal(t, "by type", spanNumbers(c.spans(t, filter.Spans{Type: signal.ModelGeneration})), []int{31, 22, 12})
		fx.Equal(t, "by trace", spanNumbers(c.spans(t, filter.Spans{Traces: filter.Traces{TraceID: fx.TraceID(1)}})), []int{12, 11})
	},

	"each correlation field is a filter of its own": func(t *testing.T, c client) {
		for field := range signal.FieldCount {
			log := fx.Log(field.String(), 0, 0, 0, "")
			log.Correlation[field] = "x"
			c.write(t, fx.Span(int(field)+1, int(field)+1, fx.With(field, "x")), log)
		}
		for field := range signal.FieldCount {
			var f filter.Traces
			f.Correlation[field] = "x"
			fx.Equal(t, "traces", c.newest(t, f), []int{int(field) + 1})
			fx.Equal(t, "spans", spanNumbers(c.spans(t, filter.Spans{Traces: f})), []int{int(field) + 1})
			fx.Equal(t, "logs", recordIDs(c.records(t, filter.Records{Kind: signal.KindLog, Correlation: f.Correlation})), []string{field.String()})
			fx.Equal(t, "charted traces", c.charted(t, f), 1)
		}
	},

	"each order, with ties, at each page size": func(t *testing.T, c client) {
		writeShop(t, c)
		for sort, want := range map[filter.Sort][]int{
			"":                {5, 4, 3, 2, 1},
			filter.Newest:     {5, 4, 3, 2, 1},
			filter.Oldest:     {1, 2, 5, 4, 3},
			filter.ByDuration: {2, 1, 4, 3, 5},
			filter.ByCost:     {2, 1, 5, 4, 3},
			filter.ByTokens:   {3, 1, 2, 5, 4},
		} {
			for limit := 1; limit <= 6; limit++ {
				fx.Equal(t, fmt.Sprintf("%q by %d", sort, limit), c.traces(t, filter.Traces{}, sort, limit), want)
			}
		}
	},

	"new traces do not shift the next page": func(t *testing.T, c client) {
		writeShop(t, c)
		added := 10
		got := fx.Drain(t, 2, func(paging filter.Paging) (filter.Page[*trace.Trace], error) {
			added++
			defer c.write(t, fx.Span(added, 1, fx.Timed(time.Hour, 0)))
			return c.store.ListTraces(t.Context(), c.project, filter.Traces{}, filter.Newest, paging)
		})
		fx.Equal(t, "traces", fx.Map(got, func(found *trace.Trace) int { return fx.Number(found.ID) }), []int{5, 4, 3, 2, 1})
	},

	"spans that start together and share ids across traces": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1), fx.Span(2, 1), fx.Span(1, 2), fx.Span(2, 2), fx.Span(1, 3))
		got := fx.Map(c.spans(t, filter.Spans{}), func(s *signal.Span) int { return 10*fx.Number(s.TraceID) + fx.Number(s.SpanID) })
		fx.Equal(t, "spans", got, []int{22, 21, 13, 12, 11})
	},
}
