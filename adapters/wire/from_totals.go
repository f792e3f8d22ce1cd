package wire

import (
	"math"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/series"
)

func fromActivity(g *analytics.Group) Activity {
	return Activity{Traces: g.Traces, Errors: g.Errors, FirstSeenAt: g.FirstAt, LastSeenAt: g.LastAt, Totals: fromTotals(g.Totals)}
}

// FromSession converts a group of traces by session.
func FromSession(g *analytics.Group) Session {
	return Session{SessionID: g.Key, UserID: Optional(g.UserID), Activity: fromActivity(g)}
}

// FromUser converts a group of traces by user.
func FromUser(g *analytics.Group) User { return User{UserID: g.Key, Activity: fromActivity(g)} }

// FromChart converts a chart's most frequent groups.
func FromChart(chart *analytics.Chart, groups int) Analytics {
	rounded := func(d time.Duration) float64 { return math.Round(1000*millis(d)) / 1000 }
	convert := func(p analytics.Point) Tally {
		latency := p.Latency.Percentiles(0.5, 0.95, 0.99)
		tally := Tally{
			Timestamp: Optional(p.At), Group: Optional(p.Group), Errors: p.Errors, Totals: fromTotals(p.Totals),
			P50Ms: rounded(latency[0]), P95Ms: rounded(latency[1]), P99Ms: rounded(latency[2]),
		}
		if chart.Unit() == analytics.Traces {
			tally.Traces = &p.Count
		}
		return tally
	}
	totals, points, omitted := chart.Top(groups)
	return Analytics{StepSeconds: int64(chart.Step / time.Second), Items: Each(points, convert), Totals: Each(totals, convert), GroupsOmitted: omitted}
}

// FromSeries converts one group of a metric.
func FromSeries(s series.Series) Series {
	return Series{Group: Optional(s.Group), Kind: string(s.Kind), Unit: s.Unit, Points: Each(s.Points, func(p series.Point) SeriesPoint {
		return SeriesPoint{Timestamp: p.At, Value: p.Value, Count: p.Count, Sum: p.Sum}
	})}
}
