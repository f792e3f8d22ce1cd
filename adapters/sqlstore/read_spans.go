package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// keptOpen is how many traces a list of spans keeps open, since neighbours in time tend to share one.
const keptOpen = 256

type spanWithTrace struct {
	span  spanRow
	trace traceRow
}

func (r *spanWithTrace) fields() []any { return append(r.span.fields(), r.trace.fields()...) }

// ListSpans implements ports.TraceReader.
func (s *Store) ListSpans(ctx context.Context, project tenancy.Project, f filter.Spans, paging filter.Paging) (filter.Page[*signal.Span], error) {
	return read(ctx, s.db, func(s *session) (filter.Page[*signal.Span], error) {
		sc, err := s.scopeOf(project.Name(), f.Text)
		if err != nil {
			return filter.Page[*signal.Span]{}, err
		}
		opened := map[int64]*openedTrace{}
		return filter.Sift(paging,
			func(after *filter.Position, limit int) ([]*spanWithTrace, error) {
				q := s.selectSpans(sc, f)
				q.page("s.started_at", "t.trace_id || s.span_id", after, limit)
				return fetch[spanWithTrace](s, q)
			},
			func(row *spanWithTrace) (*signal.Span, filter.Position, bool, error) {
				if opened[row.trace.id] == nil {
					if len(opened) == keptOpen {
						clear(opened)
					}
					opened[row.trace.id] = s.openTrace(project.Name(), &row.trace)
				}
				span, err := opened[row.trace.id].serve(&row.span)
				if err != nil {
					return nil, filter.Position{}, false, err
				}
				return span, filter.SpanPosition(span), f.Admits(&row.trace.Trace, span), nil
			})
	})
}

// selectSpans selects every span that could pass the filter, and hardly any other.
func (s *session) selectSpans(sc scope, f filter.Spans) selection {
	columns, user := spanColumns.of("s")+", "+traceColumns.of("t"), f.Correlation[signal.UserID]
	var q selection
	id := "t.id"
	if sc.fromIndex = sc.fromIndex || user != ""; sc.fromIndex || f.TraceID != "" {
		q = s.selectFrom("traces t CROSS JOIN spans s ON s.trace = t.id", columns)
		sc.restrict(q, "t")
	} else {
		q, id = s.selectFrom("spans s CROSS JOIN traces t ON t.id = s.trace", columns), "+s.trace" // the plus keeps SQLite on spans_by_start
		sc.restrict(q, "s")
	}
	if user != "" {
		q.where("t.id IN ("+tracesOfSubject+")", sc.project, user, sc.project, user)
	}
	q.within("s.started_at", f.Window)
	for field, wanted := range f.Correlation {
		name := columnOf(signal.Field(field))
		q.whereIs("coalesce(s."+name+", t."+name+")", wanted)
	}
	q.whereIs("s.name", f.Name)
	q.whereIs("s.model", f.Model)
	q.whereIs("CASE WHEN s.demoted THEN 'generic' ELSE s.type END", string(f.Type))
	whereMeasures(q, "s", f.Traces)
	s.whereWholeTrace(q, "t", id, sc, f.Traces)
	return q
}
