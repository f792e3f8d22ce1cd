package clickhouse

import (
	"cmp"
	"context"
	"iter"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// sortKeys restates filter.Sort.Position, but for the newest first.
var sortKeys = map[filter.Sort]string{
	filter.Oldest:     "-started_at",
	filter.ByDuration: "ended_at - started_at",
	filter.ByCost:     "cost",
	filter.ByTokens:   "input_tokens + output_tokens",
}

// ListTraces implements ports.TraceReader.
func (s *Store) ListTraces(
	ctx context.Context, project tenancy.Project, f filter.Traces, sort filter.Sort, paging filter.Paging,
) (filter.Page[*trace.Trace], error) {
	opener := s.opener(ctx, project)
	return filter.Sift(paging,
		func(after *filter.Position, limit int) (rows []*traceRow, err error) {
			fetch := func(edge int64) ([]*traceRow, error) {
				q := s.query(ctx)
				c := q.whereTraces(project.Name(), f)
				if sortKeys[sort] == "" && after != nil {
					c.add("hour <= %d", hourOf(after.Key))
				}
				c.add("hour >= %d", hourOf(edge))
				order := c.page(q, cmp.Or(sortKeys[sort], "started_at"), "trace_id", after, limit)
				return all[traceRow](q, "SELECT "+traceColumns.String()+" FROM "+liveTraces+" WHERE "+c.String()+order)
			}
			if sortKeys[sort] == "" {
				rows, err = nearFirst(s.query(ctx), project.Name(), f, after, limit, fetch)
			} else {
				rows, err = fetch(0)
			}
			for _, row := range rows {
				if f.IsDoubtful(row.revised) {
					opener.expect(row.ID, row.SpanCount)
				}
			}
			return rows, err
		},
		func(row *traceRow) (*trace.Trace, filter.Position, bool, error) {
			ok, err := opener.matches(f, row)
			return &row.Trace, sort.Position(&row.Trace), ok, err
		})
}

// GetTrace implements ports.TraceReader.
func (s *Store) GetTrace(ctx context.Context, project tenancy.Project, traceID string) (*trace.Trace, []*signal.Span, error) {
	return trace.Only(s.serveTraces(ctx, project, []string{traceID}))
}

// OpenTraces implements ports.TraceReader.
func (s *Store) OpenTraces(ctx context.Context, project tenancy.Project, listed []*trace.Trace) iter.Seq2[trace.Served, error] {
	return trace.OpenInBatches(listed, func(traceIDs []string) ([]trace.Served, error) { return s.serveTraces(ctx, project, traceIDs) })
}

func (s *Store) serveTraces(ctx context.Context, project tenancy.Project, traceIDs []string) (served []trace.Served, _ error) {
	opened, err := s.openTraces(ctx, project.Name(), traceIDs, false)
	for _, traceID := range traceIDs {
		if t := opened[traceID]; t != nil {
			served = append(served, t.Served)
		}
	}
	return served, err
}
