package analytics_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestRolledUp(t *testing.T) {
	const hour = time.Hour
	between := func(from, to time.Duration) filter.Window { return filter.Window{From: fx.At(from), To: fx.At(to)} }
	prod := filter.Traces{Name: "ask", Correlation: signal.Correlation{signal.Environment: "prod"}}
	for name, tc := range map[string]struct {
		query analytics.Query
		want  *filter.Window
	}{
		"all time":                   {analytics.Query{Step: hour, GroupBy: "model"}, &filter.Window{}},
		"whole hours":                {analytics.Query{Step: hour, Filter: filter.Traces{Window: between(0, hour)}}, new(between(0, hour))},
		"edges are left out":         {analytics.Query{Step: hour, Filter: filter.Traces{Window: between(1, 3*hour-1)}}, new(between(hour, 2*hour))},
		"no whole hour":              {analytics.Query{Step: hour, Filter: filter.Traces{Window: between(1, 2*hour-1)}}, nil},
		"an end is never no end":     {analytics.Query{Step: hour, Filter: filter.Traces{Window: filter.Window{To: time.Time{}.Add(1)}}}, nil},
		"a step that cuts hours":     {analytics.Query{Step: 90 * time.Minute}, nil},
		"fields that rollups keep":   {analytics.Query{Step: hour, Filter: prod, GroupBy: "release"}, &filter.Window{}},
		"calls by their trace":       {analytics.Query{Step: hour, Filter: prod, GroupBy: "tool"}, nil},
		"a field that names someone": {analytics.Query{Step: hour, GroupBy: "user_id"}, nil},
		"another filter":             {analytics.Query{Step: hour, Filter: filter.Traces{Tag: "vip"}}, nil},
	} {
		var got *filter.Window
		if hours, ok := tc.query.RolledUp(); ok {
			got = &hours
		}
		fx.Equal(t, name, got, tc.want)
	}
}

func TestTopKeepsTheMostFrequentGroups(t *testing.T) {
	chart := analytics.NewChart(analytics.Query{Step: time.Minute, GroupBy: "name"})
	for i, name := range []string{"c", "z", "b", "z"} {
		fx.NoError(t, chart.AddTrace(&trace.Trace{Name: name, StartedAt: fx.At(time.Duration(i) * 30 * time.Second)}))
	}
	describe := func(p analytics.Point) string { return fmt.Sprint(p.At.Minute(), p.Group, p.Count) }
	totals, points, omitted := chart.Top(2)
	fx.Equal(t, "totals", fx.Map(totals, describe), []string{"0z2", "0b1"})
	fx.Equal(t, "points", fx.Map(points, describe), []string{"0z1", "1b1", "1z1"})
	fx.Equal(t, "omitted", omitted, 1)
}

func TestAChartOfTooManyPointsIsRefused(t *testing.T) {
	chart := analytics.NewChart(analytics.Query{Step: time.Second})
	for i := range 200_001 {
		at := fx.At(time.Duration(i) * time.Second)
		if err := chart.AddTrace(&trace.Trace{StartedAt: at, EndedAt: at}); fault.Is(err, fault.Invalid) != (i == 200_000) {
			t.Fatalf("point %d: error %v", i, err)
		}
	}
}
