package contract

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func (c client) expectPreceding(t *testing.T, m *signal.Metric, before time.Duration, want string) {
	t.Helper()
	point, err := c.store.PrecedingPoint(t.Context(), c.project, m, fx.At(before))
	fx.NoError(t, err)
	got := "none"
	if point != nil {
		got = point.ID
	}
	fx.Equal(t, fmt.Sprint("the point before ", before), got, want)
}

var recordCases = cases{
	"the labels of one kind come once each, in byte order": func(t *testing.T, c client) {
		c.write(t, fx.Score("a", 1, "tone", 1), fx.Score("b", 2, "tone", 1), fx.Score("c", 1, "Zest", 1), fx.Score("d", 1, "wit", 1), fx.Log("e", 1, 1, 0, ""))
		for limit, want := range map[int][]string{2: {"Zest", "tone"}, 9: {"Zest", "tone", "wit"}} {
			labels, err := c.store.Labels(t.Context(), c.project, signal.KindScore, limit)
			fx.NoError(t, err)
			fx.Equal(t, "labels", labels, want)
		}
	},

	"each filter": func(t *testing.T, c client) {
		c.write(t,
			fx.Log("a", 1, 1, 0, ""), fx.Log("b", 1, 2, time.Second, ""), fx.Log("c", 2, 1, time.Second, ""),
			&signal.Log{Header: fx.Header("d", 0, 0, time.Second), Level: "error"}, fx.Log("0", 0, 0, time.Minute, ""),
			fx.Score("s", 1, "tone", 1), fx.Score("t", 1, "info", 1), fx.Delta("m", 0, 1),
			&signal.Feedback{Header: fx.Header("f", 1, 0, 0), Name: "thumb", Comment: "good"},
			&signal.Note{Header: fx.Header("n", 1, 0, 0), Aspect: "goal", Text: "buy"})
		for name, tc := range map[string]struct {
			filter filter.Records
			want   []string
		}{
			"newest first, ties by id": {filter.Records{Kind: signal.KindLog}, []string{"0", "d", "c", "b", "a"}},
			"window":                   {filter.Records{Kind: signal.KindLog, Window: window(time.Second, time.Minute)}, []string{"d", "c", "b"}},
			"level":                    {filter.Records{Kind: signal.KindLog, Label: "error"}, []string{"d"}},
			"trace":                    {filter.Records{Kind: signal.KindLog, TraceID: fx.TraceID(1), Label: "info"}, []string{"b", "a"}},
			"span":                     {filter.Records{Kind: signal.KindLog, SpanID: fx.SpanID(1)}, []string{"c", "a"}},
			"trace and span":           {filter.Records{Kind: signal.KindLog, TraceID: fx.TraceID(1), SpanID: fx.SpanID(1)}, []string{"a"}},
			"a score's name":           {filter.Records{Kind: signal.KindScore, Label: "tone"}, []string{"s"}},
			"a metric's name":          {filter.Records{Kind: signal.KindMetric, Label: "requests"}, []string{"m"}},
			"feedback's name":          {filter.Records{Kind: signal.KindFeedback, Label: "thumb"}, []string{"f"}},
			"a note's aspect":          {filter.Records{Kind: signal.KindNote, Label: "goal"}, []string{"n"}},
			"another aspect":           {filter.Records{Kind: signal.KindNote, Label: "outcome"}, nil},
			"text finds only logs":     {filter.Records{Kind: signal.KindNote, Text: fx.Query("buy")}, nil},
		} {
			fx.Equal(t, name, recordIDs(c.records(t, tc.filter)), tc.want)
		}
	},

	"a long run of ties is yielded whole, and can be left early": func(t *testing.T, c client) {
		var signals []signal.Signal
		var want []string
		for i := range 1001 {
			want = append(want, fmt.Sprintf("%04d", i))
			signals = append(signals, fx.Delta(want[i], time.Duration(i/700)*time.Second, 1))
		}
		c.write(t, signals...)
		each := c.store.EachRecord(t.Context(), c.project, filter.Records{Kind: signal.KindMetric})
		for range 20 { // more often than a store has connections to leak
			for first, err := range each {
				fx.NoError(t, err)
				fx.Equal(t, "first", first.Head().ID, want[0])
				break
			}
		}
		fx.Equal(t, "points", recordIDs(fx.Collect(t, each)), want)
	},

	"the preceding point is the latest of the same run": func(t *testing.T, c client) {
		point := func(id string, at time.Duration, change func(*signal.Metric)) *signal.Metric {
			m := fx.Total(id, 0, at, 1)
			m.Labels, m.Origin = fx.Object(`{"a":1,"b":2}`), origin()
			change(m)
			return m
		}
		same := func(*signal.Metric) {}
		c.write(t,
			point("first", time.Minute, same), point("last", 9*time.Minute, same),
			point("labels reordered", 2*time.Minute, func(m *signal.Metric) { m.Labels = fx.Object(`{"b":2,"a":1}`) }),
			point("other labels", 3*time.Minute, func(m *signal.Metric) { m.Labels = fx.Object(`{"a":1}`) }),
			point("other name", 3*time.Minute, func(m *signal.Metric) { m.Name = "errors" }),
			point("other start", 3*time.Minute, func(m *signal.Metric) { m.StartedAt = fx.At(time.Second) }),
			point("other process", 3*time.Minute, func(m *signal.Metric) { m.Origin.Resource = fx.Object(`{"pid":8}`) }),
			point("other service", 3*time.Minute, func(m *signal.Metric) { m.Correlation[signal.ServiceName] = "cart" }),
			point("delta", 3*time.Minute, func(m *signal.Metric) { m.Cumulative = false }))
		m := point("asked", time.Hour, same)
		c.expectPreceding(t, m, time.Minute, "none")
		c.expectPreceding(t, m, 2*time.Minute, "first")
		c.expectPreceding(t, m, 9*time.Minute, "labels reordered")
		c.expectPreceding(t, m, time.Hour, "last")
	},

	"a point that was read back finds the one before it": func(t *testing.T, c client) {
		for name, change := range map[string]func(*signal.Metric){
			"native":        func(*signal.Metric) {},
			"unknown start": func(m *signal.Metric) { m.StartedAt = time.Time{} },
			"odd labels":    func(m *signal.Metric) { m.Labels, m.Origin = fx.Object(oddJSON), origin() },
			"empty origin":  func(m *signal.Metric) { m.Origin = &signal.Origin{} },
		} {
			t.Run(name, func(t *testing.T) {
				c, earlier, later := c.in(name), fx.Total("earlier", 0, time.Minute, 1), fx.Total("later", 0, time.Hour, 2)
				change(earlier)
				change(later)
				c.write(t, earlier, later)
				c.expectPreceding(t, c.records(t, filter.Records{Kind: signal.KindMetric})[0].(*signal.Metric), time.Hour, "earlier")
			})
		}
	},
}
