package contract

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// smallPage makes every case that reads a list a test of its paging too.
const smallPage = 2

// client uses one project of a store, and ends the test on any error.
type client struct {
	store   Store
	project tenancy.Project
}

func (c client) in(project string) client { return client{c.store, fx.Project(project)} }

func (c client) write(t *testing.T, signals ...signal.Signal) {
	t.Helper()
	fx.Write(t, c.store, c.project, signals...)
}

// inEveryOrder sends the signals in one request, and then one a request in each order. Each time has a project of its own.
func (c client) inEveryOrder(t *testing.T, build func() []signal.Signal, check func(*testing.T, client)) {
	t.Run("together", func(t *testing.T) {
		c.write(t, build()...)
		check(t, c)
	})
	for _, order := range permutations(len(build())) {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			c, signals := c.in(c.project.Name()+fmt.Sprint(order)), build()
			for _, i := range order {
				c.write(t, signals[i])
			}
			check(t, c)
		})
	}
}

func permutations(n int) (orders [][]int) {
	if n == 0 {
		return [][]int{nil}
	}
	for _, shorter := range permutations(n - 1) {
		for at := range n {
			orders = append(orders, slices.Insert(slices.Clone(shorter), at, n-1))
		}
	}
	return orders
}

func (c client) get(t *testing.T, number int) (*trace.Trace, []*signal.Span) {
	t.Helper()
	found, spans, err := c.store.GetTrace(t.Context(), c.project, fx.TraceID(number))
	fx.NoError(t, err)
	return found, spans
}

// span reads a span through both ports that serve it, which must agree.
func (c client) span(t *testing.T, traceNumber, number int) *signal.Span {
	t.Helper()
	find := func(spans []*signal.Span) *signal.Span {
		i := slices.IndexFunc(spans, func(s *signal.Span) bool { return s.SpanID == fx.SpanID(number) })
		if i < 0 {
			t.Fatalf("trace %d has no span %d", traceNumber, number)
		}
		return spans[i]
	}
	_, spans := c.get(t, traceNumber)
	fx.Equal(t, "the listed span against the trace's", find(c.spans(t, filter.Spans{Traces: filter.Traces{TraceID: fx.TraceID(traceNumber)}})), find(spans))
	return find(spans)
}

func (c client) traces(t *testing.T, f filter.Traces, sort filter.Sort, limit int) []int {
	t.Helper()
	return fx.Map(fx.Drain(t, limit, func(paging filter.Paging) (filter.Page[*trace.Trace], error) {
		return c.store.ListTraces(t.Context(), c.project, f, sort, paging)
	}), func(found *trace.Trace) int { return fx.Number(found.ID) })
}

func (c client) newest(t *testing.T, f filter.Traces) []int {
	t.Helper()
	return c.traces(t, f, filter.Newest, smallPage)
}

func (c client) spans(t *testing.T, f filter.Spans) []*signal.Span {
	t.Helper()
	return fx.Drain(t, smallPage, func(paging filter.Paging) (filter.Page[*signal.Span], error) {
		return c.store.ListSpans(t.Context(), c.project, f, paging)
	})
}

// records reads through both ports, which must give one list in opposite orders.
func (c client) records(t *testing.T, f filter.Records) []signal.Record {
	t.Helper()
	listed := fx.Drain(t, smallPage, func(paging filter.Paging) (filter.Page[signal.Record], error) {
		return c.store.ListRecords(t.Context(), c.project, f, paging)
	})
	yielded := fx.Collect(t, c.store.EachRecord(t.Context(), c.project, f))
	slices.Reverse(yielded)
	fx.Equal(t, "EachRecord, reversed, against ListRecords", yielded, listed)
	return listed
}

func (c client) groups(t *testing.T, by analytics.Grouping, f filter.Traces) []*analytics.Group {
	t.Helper()
	return fx.Drain(t, smallPage, func(paging filter.Paging) (filter.Page[*analytics.Group], error) {
		return c.store.ListGroups(t.Context(), c.project, by, f, paging)
	})
}

func (c client) points(t *testing.T, q analytics.Query) []analytics.Point {
	t.Helper()
	chart, err := c.store.Chart(t.Context(), c.project, q)
	fx.NoError(t, err)
	_, points, _ := chart.Top(math.MaxInt)
	return points
}

func spanNumbers(spans []*signal.Span) []int {
	return fx.Map(spans, func(s *signal.Span) int { return fx.Number(s.SpanID) })
}

func recordIDs(records []signal.Record) []string {
	return fx.Map(records, func(r signal.Record) string { return r.Head().ID })
}

func groupKeys(groups []*analytics.Group) []string {
	return fx.Map(groups, func(g *analytics.Group) string { return g.Key })
}

func window(from, to time.Duration) filter.Window {
	return filter.Window{From: fx.At(from), To: fx.At(to)}
}

// everyField gives each correlation field a value of its own.
func everyField() (c signal.Correlation) {
	for field := range signal.FieldCount {
		c[field] = "my " + field.String()
	}
	return c
}
