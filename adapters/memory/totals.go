package memory

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// Chart implements ports.TotalsReader.
func (s *Store) Chart(_ context.Context, in tenancy.Project, q analytics.Query) (chart *analytics.Chart, err error) {
	p, leave := s.enter(in)
	defer leave()
	chart = analytics.NewChart(q)
	anyTime := q.Filter
	anyTime.Window = filter.Window{}
	for _, w := range p.traces(anyTime) {
		if q.Unit() == analytics.Traces && q.Filter.Holds(w.StartedAt) {
			err = errors.Join(err, chart.AddTrace(w.Trace))
		}
		for _, held := range w.held {
			if q.Filter.Holds(held.StartedAt) {
				err = errors.Join(err, chart.AddSpan(&held.Node))
			}
		}
	}
	return chart, err
}

// ListGroups implements ports.TotalsReader.
func (s *Store) ListGroups(
	_ context.Context, in tenancy.Project, by analytics.Grouping, f filter.Traces, paging filter.Paging,
) (filter.Page[*analytics.Group], error) {
	p, leave := s.enter(in)
	defer leave()
	groups := map[string]*analytics.Group{}
	for _, w := range p.traces(f) {
		key := by.Key(w.Trace)
		if groups[key] == nil {
			groups[key] = &analytics.Group{Key: key, FirstAt: w.StartedAt}
		}
		g := groups[key]
		if user := w.Correlation[signal.UserID]; user != "" && (g.UserID == "" || user < g.UserID) {
			g.UserID = user
		}
		if w.StartedAt.Before(g.FirstAt) {
			g.FirstAt = w.StartedAt
		}
		if w.StartedAt.After(g.LastAt) {
			g.LastAt = w.StartedAt
		}
		if g.Traces++; w.Failed {
			g.Errors++
		}
		g.Add(w.Totals, 1)
	}
	delete(groups, "")
	return pageOf(slices.Collect(maps.Values(groups)), paging, (*analytics.Group).Position), nil
}
