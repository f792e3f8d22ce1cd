package contract

import (
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// charted counts the traces in a chart.
func (c client) charted(t *testing.T, f filter.Traces) (count int) {
	t.Helper()
	for _, point := range c.points(t, analytics.Query{Filter: f, Step: time.Hour}) {
		count += int(point.Count)
	}
	return count
}

// cell is the part of a point that cases write out.
type cell struct {
	At                         time.Duration
	Group                      string
	Count, Errors, Input, Cost int64
}

func (c client) expectChart(t *testing.T, q analytics.Query, want ...cell) {
	t.Helper()
	fx.Equal(t, "chart", fx.Map(c.points(t, q), func(p analytics.Point) cell {
		return cell{p.At.Sub(fx.At(0)), p.Group, p.Count, p.Errors, p.Usage.Input, int64(p.Cost)}
	}), want)
}

// writeMorning stores four traces over three hours. The second makes its calls in the hour after its start.
func writeMorning(t *testing.T, c client) {
	prod, test := fx.With(signal.Environment, "prod"), fx.With(signal.Environment, "test")
	c.write(t,
		fx.Span(1, 1, fx.Named("ask"), fx.Timed(10*time.Minute, time.Second), fx.Call("large", 1, 0), fx.Costing(10), prod, fx.With(signal.UserID, "ann")),
		fx.Span(2, 1, fx.Named("plan"), fx.Timed(50*time.Minute, time.Hour), prod, fx.Tagged("vip")),
		fx.Span(3, 1, fx.Named("ask"), fx.Timed(time.Hour, time.Second), fx.Call("small", 4, 0), test, fx.With(signal.UserID, "ann")),
		fx.Span(4, 1, fx.Named("ask"), fx.Timed(130*time.Minute, time.Second), fx.Call("large", 8, 0), fx.Costing(80)))
	c.write(t,
		fx.Span(2, 2, fx.Under(1), fx.Timed(70*time.Minute, time.Second), fx.Call("large", 2, 0), fx.Costing(20)),
		fx.Span(2, 3, fx.Under(1), fx.Timed(80*time.Minute, time.Second), fx.Tool("fetch"), fx.Failing))
}

const hour, day = time.Hour, 24 * time.Hour

var morningCharts = map[string]struct {
	query analytics.Query
	want  []cell
}{
	"by hour":       {analytics.Query{Step: hour}, []cell{{0, "", 2, 1, 3, 30}, {hour, "", 1, 0, 4, 0}, {2 * hour, "", 1, 0, 8, 80}}},
	"by day":        {analytics.Query{Step: day}, []cell{{0, "", 4, 1, 15, 110}}},
	"by 90 minutes": {analytics.Query{Step: 90 * time.Minute}, []cell{{0, "", 3, 1, 7, 30}, {90 * time.Minute, "", 1, 0, 8, 80}}},
	"both edges cut an hour": {
		analytics.Query{Step: day, Filter: filter.Traces{Window: window(50*time.Minute, 130*time.Minute)}}, []cell{{0, "", 2, 1, 6, 20}},
	},
	"both edges hold a trace": {
		analytics.Query{Step: day, Filter: filter.Traces{Window: window(11*time.Minute, 131*time.Minute)}}, []cell{{0, "", 3, 1, 14, 100}},
	},
	"one whole hour":  {analytics.Query{Step: day, Filter: filter.Traces{Window: window(0, hour)}}, []cell{{0, "", 2, 1, 3, 30}}},
	"within one hour": {analytics.Query{Step: day, Filter: filter.Traces{Window: window(time.Minute, 20*time.Minute)}}, []cell{{0, "", 1, 0, 1, 10}}},
	"by name":         {analytics.Query{Step: day, GroupBy: "name"}, []cell{{0, "ask", 3, 0, 13, 90}, {0, "plan", 1, 1, 2, 20}}},
	"by environment, of one name": {
		analytics.Query{Step: day, GroupBy: "environment", Filter: filter.Traces{Name: "ask"}},
		[]cell{{0, "", 1, 0, 8, 80}, {0, "prod", 1, 0, 1, 10}, {0, "test", 1, 0, 4, 0}},
	},
	"by user": {analytics.Query{Step: day, GroupBy: "user_id"}, []cell{{0, "", 2, 1, 10, 100}, {0, "ann", 2, 0, 5, 10}}},
	"by model, when each call starts": {
		analytics.Query{Step: hour, GroupBy: "model"},
		[]cell{{0, "large", 1, 0, 1, 10}, {hour, "large", 1, 0, 2, 20}, {hour, "small", 1, 0, 4, 0}, {2 * hour, "large", 1, 0, 8, 80}},
	},
	"by model, with edges": {
		analytics.Query{Step: day, GroupBy: "model", Filter: filter.Traces{Window: window(61*time.Minute, 4*hour)}}, []cell{{0, "large", 2, 0, 10, 100}},
	},
	"by model, of a trace that started before the window": {
		analytics.Query{Step: day, GroupBy: "model", Filter: filter.Traces{Window: window(hour, 2*hour), Tag: "vip"}}, []cell{{0, "large", 1, 0, 2, 20}},
	},
	"by model, in the traces' environment": {
		analytics.Query{Step: day, GroupBy: "model", Filter: filter.Traces{Correlation: signal.Correlation{signal.Environment: "prod"}}},
		[]cell{{0, "large", 2, 0, 3, 30}},
	},
	"by tool":            {analytics.Query{Step: hour, GroupBy: "tool"}, []cell{{hour, "fetch", 1, 1, 0, 0}}},
	"by tool, by minute": {analytics.Query{Step: time.Minute, GroupBy: "tool"}, []cell{{80 * time.Minute, "fetch", 1, 1, 0, 0}}},
}

var chartCases = cases{
	"steps, windows and groups": func(t *testing.T, c client) {
		writeMorning(t, c)
		for name, tc := range morningCharts {
			t.Run(name, func(t *testing.T) { c.expectChart(t, tc.query, tc.want...) })
		}
	},

	"one user's calls count by their own start, wherever their traces begin and end": func(t *testing.T, c client) {
		call := func(trace int, at time.Duration, input int64) signal.Signal {
			return fx.Span(trace, 2, fx.Under(1), fx.Timed(at, 0), fx.Call("large", input, 0), fx.With(signal.UserID, "ann"))
		}
		c.write(t, call(1, hour-1, 1), call(2, hour, 2), call(3, 2*hour-1, 4), call(4, 2*hour, 8), call(5, 90*time.Minute, 16), fx.Span(5, 1, fx.Timed(0, day)))
		ofAnn := filter.Traces{Window: window(hour, 2*hour), Correlation: signal.Correlation{signal.UserID: "ann"}}
		c.expectChart(t, analytics.Query{Step: day, GroupBy: "model", Filter: ofAnn}, cell{0, "large", 3, 0, 22, 0})
	},

	"a replacement moves a call and leaves nothing behind": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Named("old"), fx.Call("large", 9, 0), fx.Costing(9), fx.Failing))
		c.write(t, fx.Span(1, 1, fx.Named("new"), fx.Call("small", 2, 0), fx.Timed(2*hour, time.Minute)))
		c.expectChart(t, analytics.Query{Step: hour, GroupBy: "name"}, cell{2 * hour, "new", 1, 0, 2, 0})
		c.expectChart(t, analytics.Query{Step: hour, GroupBy: "model"}, cell{2 * hour, "small", 1, 0, 2, 0})
	},

	"a late root moves its trace": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 2, fx.Under(1), fx.Timed(hour, time.Second)))
		c.write(t, fx.Span(1, 1, fx.With(signal.Release, "v2")))
		c.expectChart(t, analytics.Query{Step: hour, GroupBy: "release"}, cell{0, "v2", 1, 0, 0, 0})
	},

	"percentiles are within 2.2%, and forget replaced durations": func(t *testing.T, c client) {
		for _, unit := range []time.Duration{time.Second, time.Millisecond} {
			var signals []signal.Signal
			for n := 1; n <= 100; n++ {
				signals = append(signals, fx.Span(n, 1, fx.Timed(0, time.Duration(n)*unit)))
			}
			c.write(t, signals...)
		}
		for _, step := range []time.Duration{time.Minute, hour} {
			got := c.points(t, analytics.Query{Step: step})[0].Latency.Percentiles(0.5, 0.95, 0.99)
			for i, want := range []time.Duration{50 * time.Millisecond, 95 * time.Millisecond, 99 * time.Millisecond} {
				if (got[i] - want).Abs() > want*22/1000 {
					t.Errorf("by %v: %v, want about %v", step, got[i], want)
				}
			}
		}
	},
}
