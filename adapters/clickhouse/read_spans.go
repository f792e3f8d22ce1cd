package clickhouse

import (
	"context"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

type spanPlace struct {
	traceID, spanID  string
	startedAt, spans int64
}

func (p *spanPlace) fields() []any { return []any{&p.traceID, &p.spanID, &p.startedAt, &p.spans} }

// ListSpans implements ports.TraceReader.
func (s *Store) ListSpans(ctx context.Context, project tenancy.Project, f filter.Spans, paging filter.Paging) (filter.Page[*signal.Span], error) {
	opener := s.opener(ctx, project)
	return filter.Sift(paging,
		func(after *filter.Position, limit int) ([]*spanPlace, error) {
			places, err := nearFirst(s.query(ctx), project.Name(), f.Traces, after, limit, func(edge int64) ([]*spanPlace, error) {
				return s.query(ctx).spanPlaces(project.Name(), f, edge, after, limit)
			})
			for _, place := range places {
				opener.expect(place.traceID, place.spans)
			}
			return places, err
		},
		func(place *spanPlace) (*signal.Span, filter.Position, bool, error) {
			at := filter.Position{Key: place.startedAt, ID: place.traceID + place.spanID}
			t, err := opener.next()
			if t == nil || t.byID[place.spanID] == nil {
				return nil, at, false, err
			}
			span := t.byID[place.spanID]
			return span, at, f.Admits(t.Trace, span), nil
		})
}

// spanPlaces finds every span from the edge on that could pass the filter.
func (q *query) spanPlaces(project string, f filter.Spans, edge int64, after *filter.Position, limit int) ([]*spanPlace, error) {
	traces, spans := q.whereWholeTrace(project, f.Traces), conditions{}
	windows := []filter.Window{f.Window, {From: timeOf(edge)}}
	if after != nil {
		traces.add("hour <= %d", hourOf(after.Key))
	}
	for _, w := range windows {
		traces.overlaps(w)
		spans.within("spans.started_at", w)
	}
	spans.is(q, "spans.name", f.Name)
	spans.is(q, "spans.model", f.Model)
	spans.is(q, "spans.type", string(f.Type))
	spans.measures(f.Traces, "spans.failed", "spans.duration", "spans.priced", "spans.cost")
	order := spans.page(q, "spans.started_at", "trace_id || spans.id", after, limit)
	return all[spanPlace](q, "SELECT trace_id, spans.id, spans.started_at, span_count FROM "+eachSpanOf(traces)+" WHERE "+spans.String()+order)
}

// eachSpanOf is a table with a row for each span of the traces that pass.
func eachSpanOf(traces conditions) string {
	return "(SELECT * FROM " + liveTraces + " WHERE " + traces.String() + ") ARRAY JOIN spans"
}
