package sqlstore

import (
	"cmp"
	"context"
	"iter"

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
		return filter.Sift(paging,
			func(after *filter.Position, limit int) ([]*traceRow, error) {
				q := s.selectFrom("traces t"+narrowestIndex(f, sc), traceColumns.of("t"))
				s.whereTraces(q, "t", sc, f)
				pageTraces(q, sort, after, limit)
				return fetch[traceRow](s, q)
			},
			func(row *traceRow) (*trace.Trace, filter.Position, bool, error) {
				ok, err := s.openTrace(project.Name(), row).matches(f)
				return &row.Trace, sort.Position(&row.Trace), ok, err
			})
	})
}

// narrowestIndex keeps SQLite from walking all traces in order for the sake of a few.
func narrowestIndex(f filter.Traces, sc scope) string {
	switch {
	case sc.fromIndex:
		return ""
	case f.Among != nil || f.TraceID != "":
		return " INDEXED BY traces_by_id"
	case !f.Received.From.IsZero():
		return " INDEXED BY traces_by_arrival"
	}
	for _, index := range correlationIndexes {
		if f.Correlation[index.field] != "" {
			return " INDEXED BY " + index.name
		}
	}
	return ""
}

// correlationIndexes begins with the fields that the fewest traces tend to share.
var correlationIndexes = []struct {
	field signal.Field
	name  string
}{
	{signal.RequestID, "traces_by_request"}, {signal.RunID, "traces_by_run"}, {signal.SessionID, "traces_by_conversation"}, {signal.ThreadID, "traces_by_thread"},
	{signal.UserID, "traces_by_user"}, {signal.ResourceID, "traces_by_resource"}, {signal.ExperimentID, "traces_by_experiment"},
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
func (s *Store) GetTrace(ctx context.Context, project tenancy.Project, traceID string) (*trace.Trace, []*signal.Span, error) {
	return trace.Only(s.serveTraces(ctx, project, []string{traceID}))
}

// OpenTraces implements ports.TraceReader.
func (s *Store) OpenTraces(ctx context.Context, project tenancy.Project, listed []*trace.Trace) iter.Seq2[trace.Served, error] {
	return trace.OpenInBatches(listed, func(traceIDs []string) ([]trace.Served, error) { return s.serveTraces(ctx, project, traceIDs) })
}

func (s *Store) serveTraces(ctx context.Context, project tenancy.Project, traceIDs []string) ([]trace.Served, error) {
	return read(ctx, s.db, func(s *session) (served []trace.Served, _ error) {
		for _, traceID := range traceIDs {
			row, err := first[traceRow](s, selectTrace, project.Name(), traceID)
			if row != nil && err == nil {
				var spans []*signal.Span
				spans, _, err = s.openTrace(project.Name(), row).serveAll(false)
				served = append(served, trace.Served{Trace: &row.Trace, Spans: spans})
			}
			if err != nil {
				return nil, err
			}
		}
		return served, nil
	})
}
