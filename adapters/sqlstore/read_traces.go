package sqlstore

import (
	"cmp"
	"context"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// sortKeys restates filter.Sort.Position for the orders that fall.
var sortKeys = map[filter.Sort]string{
	filter.Newest:     "t.started_at",
	filter.ByDuration: "t.ended_at - t.started_at",
	filter.ByCost:     "t.cost",
	filter.ByTokens:   "t.input_tokens + t.output_tokens",
}

// ListTraces implements ports.TraceReader.
func (s *Store) ListTraces(
	ctx context.Context, project tenancy.Project, f filter.Traces, sort filter.Sort, paging filter.Paging,
) (filter.Page[*trace.Trace], error) {
	return read(ctx, s.db, func(s *session) (filter.Page[*trace.Trace], error) {
		sc, err := s.scopeOf(project.Name(), f.Text)
		if err != nil {
			return filter.Page[*trace.Trace]{}, err
		}
		return sift(paging,
			func(after *filter.Position, limit int) ([]*traceRow, error) {
				q := s.selectFrom("traces t", traceColumns.of("t"))
				s.whereTraces(q, "t", sc, f)
				pageTraces(q, sort, after, limit)
				return fetch[traceRow](s, q)
			},
			func(row *traceRow) (*trace.Trace, filter.Position, bool, error) {
				ok, err := s.openTrace(project.Name(), row).matches(f.Text)
				return &row.Trace, sort.Position(&row.Trace), ok, err
			})
	})
}

func pageTraces(q selection, sort filter.Sort, after *filter.Position, limit int) {
	if sort != filter.Oldest {
		q.page(cmp.Or(sortKeys[sort], sortKeys[filter.Newest]), "t.trace_id", after, limit)
		return
	}
	// Its key is the negated start, which no index holds.
	if after != nil {
		q.where("t.started_at >= ?", -after.Key)
		q.where("t.started_at > ? OR t.trace_id < ?", -after.Key, after.ID)
	}
	q.OrderExpr("t.started_at, t.trace_id DESC").Limit(int64(limit))
}

// GetTrace implements ports.TraceReader.
func (s *Store) GetTrace(ctx context.Context, project tenancy.Project, traceID string) (t *trace.Trace, spans []*signal.Span, err error) {
	err = s.db.inSession(ctx, s.db.reader, s.db.readOptions(), func(s *session) error {
		row, err := first[traceRow](s, selectTrace, project.Name(), traceID)
		if err != nil {
			return err
		}
		if row == nil {
			return trace.ErrNotFound
		}
		t = &row.Trace
		spans, _, err = s.openTrace(project.Name(), row).serveAll(false)
		return err
	})
	return t, spans, err
}
