package alerts

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Gauge measures what alerts watch.
type Gauge struct {
	Totals  ports.TotalsReader
	Traces  ports.TraceReader
	Records ports.RecordReader
}

// longStep lets a store answer from its rollups.
const longStep = 24 * time.Hour

// Value is a monitor's metric over the window that ends now, or nil with too little data.
func (g Gauge) Value(ctx context.Context, a Owned, now time.Time) (*float64, error) {
	f, err := filter.ParseSaved(a.Filter)
	if err != nil {
		return nil, err
	}
	if a.Monitor.Metric == alert.MeanScore {
		return g.meanScore(ctx, a, f, a.Monitor.Window.Before(now))
	}
	f.Window = a.Monitor.Window.Before(now)
	points, err := g.points(ctx, a.Project, f, longStep)
	var sum analytics.Tally
	for _, point := range points {
		sum.Merge(point.Tally)
	}
	return a.Monitor.OfTraces(&sum), err
}

func (g Gauge) points(ctx context.Context, project tenancy.Project, f filter.Traces, step time.Duration) ([]analytics.Point, error) {
	chart, err := g.Totals.Chart(ctx, project, analytics.Query{Filter: f, Step: step})
	if err != nil {
		return nil, err
	}
	_, points, _ := chart.Top(1)
	return points, nil
}

// meanScore is over the scores that were given in the window, on traces that pass the filter.
func (g Gauge) meanScore(ctx context.Context, a Owned, f filter.Traces, window filter.Window) (*float64, error) {
	var sum float64
	var count int64
	for records, err := range filter.Pages(1000, func(paging filter.Paging) (filter.Page[signal.Record], error) {
		return g.Records.ListRecords(ctx, a.Project, filter.Records{Kind: signal.KindScore, Label: a.Monitor.ScoreName, Window: window}, paging)
	}) {
		if err == nil && f != (filter.Traces{}) && len(records) > 0 {
			records, err = g.onTracesThatPass(ctx, a.Project, f, records)
		}
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if score, ok := record.(*signal.Score); ok {
				sum, count = sum+score.Value, count+1
			}
		}
	}
	return a.Monitor.Mean(min(max(sum, -math.MaxFloat64), math.MaxFloat64), count), nil // JSON has no infinity
}

func (g Gauge) onTracesThatPass(ctx context.Context, project tenancy.Project, f filter.Traces, records []signal.Record) ([]signal.Record, error) {
	among, passed := filter.IDSet{}, map[string]bool{}
	for _, record := range records {
		among[record.Base().TraceID] = true
	}
	f.Among = &among
	page, err := g.Traces.ListTraces(ctx, project, f, filter.Newest, filter.Paging{Limit: len(among)})
	for _, t := range page.Items {
		passed[t.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(records), func(r signal.Record) bool { return !passed[r.Base().TraceID] }), err
}

// Period counts an objective's traces over the period that ends now.
func (g Gauge) Period(ctx context.Context, a Owned, now time.Time) (sum alert.Count, _ error) {
	days, err := g.counts(ctx, a, a.Objective.Period.Before(now), longStep)
	for _, count := range days {
		sum = sum.Plus(count, 1)
	}
	return sum, err
}

// BurnRates are an objective's, over the windows that end now.
func (g Gauge) BurnRates(ctx context.Context, a Owned, now time.Time) ([]alert.BurnRate, error) {
	minutes, err := g.counts(ctx, a, alert.LongestWindow.Before(now), time.Minute)
	return a.Objective.BurnRates(minutes, now), err
}

func (g Gauge) counts(ctx context.Context, a Owned, window filter.Window, step time.Duration) (map[time.Time]alert.Count, error) {
	f, err := filter.ParseSaved(a.Filter)
	if err != nil {
		return nil, err
	}
	f.Window = window
	counts := map[time.Time]alert.Count{}
	points, err := g.points(ctx, a.Project, f, step)
	for _, point := range points {
		counts[point.At] = alert.Count{Traces: point.Count, Bad: point.Errors}
	}
	if slow, possible := a.Objective.Slow(f); possible && err == nil {
		points, err = g.points(ctx, a.Project, slow, step)
		for _, point := range points {
			counts[point.At] = counts[point.At].Plus(alert.Count{Bad: point.Count}, 1)
		}
	}
	return counts, err
}

func (g Gauge) read(ctx context.Context, a Owned, now time.Time) (*alert.Reading, error) {
	if a.Monitor != nil {
		v, err := g.Value(ctx, a, now)
		return a.Monitor.Read(v), err
	}
	rates, err := g.BurnRates(ctx, a, now)
	return alert.ReadBurn(rates), err
}
