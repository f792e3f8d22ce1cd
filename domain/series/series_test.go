package series_test

import (
	"math"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const minute = time.Minute

// build reads the points from a time on, as a store would give them.
func build(t *testing.T, from time.Time, groupBy string, points ...*signal.Metric) []series.Series {
	t.Helper()
	b := series.Builder{From: from, Step: minute, GroupBy: groupBy, Preceding: func(m *signal.Metric) (latest *signal.Metric, _ error) {
		for _, p := range points {
			if p.Timestamp.Before(from) && p.StartedAt.Equal(m.StartedAt) && series.Stream(p) == series.Stream(m) {
				latest = p
			}
		}
		return latest, nil
	}}
	for _, p := range points {
		if !p.Timestamp.Before(from) {
			fx.NoError(t, b.Add(p))
		}
	}
	return b.Series()
}

func TestCumulativeAndDeltaSendersAgree(t *testing.T) {
	fx.Seeds(t, 300, func(t *testing.T, d fx.Dice) {
		type process struct {
			since      time.Duration
			sum, count int64
		}
		var deltas, totals []*signal.Metric
		var processes [3]process
		histogram := d.OneIn(2)
		for at := time.Second; at < 10*minute; at += time.Duration(2+d.IntN(20)) * time.Second {
			i := d.IntN(len(processes))
			p := &processes[i]
			if p.since == 0 || d.OneIn(10) {
				*p = process{since: at - time.Millisecond}
			}
			count := int64(d.IntN(3))
			sum := count * int64(d.IntN(50))
			p.sum, p.count = p.sum+sum, p.count+count
			delta, total := fx.Delta("", at, float64(sum)), fx.Total("", p.since, at, float64(p.sum))
			if histogram {
				delta.Type, delta.Value, delta.Histogram = signal.HistogramKind, nil, &signal.Histogram{Count: count, Sum: float64(sum)}
				total.Type, total.Value, total.Histogram = signal.HistogramKind, nil, &signal.Histogram{Count: p.count, Sum: float64(p.sum)}
			}
			delta.Labels = value.Object{{Key: "route", Value: value.Int(int64(i % 2))}} // two replicas share their labels
			total.Labels = delta.Labels
			deltas, totals = append(deltas, delta), append(totals, total)
		}
		from, groupBy := fx.Pick(d, time.Time{}, fx.At(time.Duration(d.IntN(500))*time.Second)), fx.Pick(d, "", "route")
		fx.Equal(t, "series", build(t, from, groupBy, totals...), build(t, from, groupBy, deltas...))
	})
}

func TestValues(t *testing.T) {
	gauge := func(at time.Duration, v float64) *signal.Metric {
		m := fx.Delta("", at, v)
		m.Type = signal.Gauge
		return m
	}
	total := func(at time.Duration, v float64) *signal.Metric { return fx.Total("", -time.Hour, at, v) }
	histogram := func(count int64, sum float64) *signal.Metric {
		return &signal.Metric{Header: fx.Header("", 0, 0, 0), Type: signal.HistogramKind, Histogram: &signal.Histogram{Count: count, Sum: sum}}
	}
	for name, tc := range map[string]struct {
		points []*signal.Metric
		want   []float64
	}{
		"a counter adds up":            {[]*signal.Metric{fx.Delta("", 0, 1), fx.Delta("", minute-1, 2), fx.Delta("", minute, 4)}, []float64{3, 4}},
		"a gauge is a mean":            {[]*signal.Metric{gauge(0, 1), gauge(1, 2)}, []float64{1.5}},
		"a histogram is weighed":       {[]*signal.Metric{histogram(1, 10), histogram(3, 2)}, []float64{3}},
		"an empty histogram":           {[]*signal.Metric{histogram(0, 0)}, []float64{0}},
		"a count does not wrap":        {[]*signal.Metric{histogram(math.MaxInt64, 1<<62), histogram(math.MaxInt64, 1<<62)}, []float64{1}},
		"a sum stays finite":           {[]*signal.Metric{fx.Delta("", 0, 1e308), fx.Delta("", 0, 1e308)}, []float64{math.MaxFloat64}},
		"a total that falls restarted": {[]*signal.Metric{total(-minute, 90), total(0, 100), total(minute, 3)}, []float64{10, 3}},
		"NaN is passed over":           {[]*signal.Metric{total(0, 100), total(minute, math.NaN()), total(2*minute, 105)}, []float64{100, 5}},
		"NaN is no reason for a spike": {[]*signal.Metric{total(-2*minute, 100), total(-minute, math.NaN()), total(0, 100), total(minute, 105)}, []float64{0, 5}},
	} {
		fx.Equal(t, name, fx.Map(build(t, fx.At(0), "", tc.points...)[0].Points, func(p series.Point) float64 { return p.Value }), tc.want)
	}
}

func TestGroupsComeFromAFieldElseALabelAndKeepUnitsApart(t *testing.T) {
	byField, byLabel, otherUnit := fx.Delta("", 0, 1), fx.Delta("", 0, 1), fx.Delta("", 0, 1)
	byField.Correlation[signal.Release], byField.Labels = "v2", fx.Object(`{"release":"ignored"}`)
	byLabel.Labels, otherUnit.Unit = fx.Object(`{"release":1}`), "ms"
	all := build(t, time.Time{}, "release", byField, byLabel, otherUnit, fx.Delta("", 0, 1))
	fx.Equal(t, "series", fx.Map(all, func(s series.Series) string { return s.Group + "/" + s.Unit }), []string{"/", "/ms", "1/", "v2/"})
}
