package memory

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// whole is a trace with all that hangs on it.
type whole struct {
	*trace.Trace
	held   []*trace.Held
	spans  []*signal.Span
	logs   []*signal.Log
	scores []*signal.Score
}

func (p *project) whole(traceID string) whole {
	spans := p.spans[traceID]
	projection, changes, _ := trace.Apply(nil, nil, slices.Collect(maps.Values(spans))) // it reads nothing, so cannot fail
	w := whole{Trace: projection}
	for _, change := range changes {
		span := spans[change.Now.SpanID]
		w.held = append(w.held, &trace.Held{Node: change.Now, Payload: span.Payload, Origin: span.Origin})
	}
	for _, record := range p.records {
		if record.Base().TraceID != traceID {
			continue
		}
		switch r := record.(type) {
		case *signal.Log:
			w.logs = append(w.logs, r)
		case *signal.Score:
			w.scores = append(w.scores, r)
		}
	}
	w.spans = trace.ServeAll(p.name, projection, w.held, w.logs)
	return w
}

func (p *project) traces(f filter.Traces) (passed []whole) {
	for traceID := range p.spans {
		w := p.whole(traceID)
		if f.Admits(w.Trace) && f.AdmitsTools(w.spans) && f.Score.Admits(w.scores) && (f.Text == nil || f.Text.MatchesTrace(w.spans, w.logs)) {
			passed = append(passed, w)
		}
	}
	return passed
}

// ListTraces implements ports.TraceReader.
func (s *Store) ListTraces(
	_ context.Context, in tenancy.Project, f filter.Traces, sort filter.Sort, paging filter.Paging,
) (filter.Page[*trace.Trace], error) {
	p, leave := s.enter(in)
	defer leave()
	var traces []*trace.Trace
	for _, w := range p.traces(f) {
		traces = append(traces, w.Trace)
	}
	return pageOf(traces, paging, sort.Position), nil
}

// GetTrace implements ports.TraceReader.
func (s *Store) GetTrace(_ context.Context, project tenancy.Project, traceID string) (*trace.Trace, []*signal.Span, error) {
	return trace.Only(s.serveTraces(project, []string{traceID}), nil)
}

// OpenTraces implements ports.TraceReader.
func (s *Store) OpenTraces(_ context.Context, project tenancy.Project, listed []*trace.Trace) iter.Seq2[trace.Served, error] {
	return trace.OpenInBatches(listed, func(traceIDs []string) ([]trace.Served, error) { return s.serveTraces(project, traceIDs), nil })
}

func (s *Store) serveTraces(in tenancy.Project, traceIDs []string) (served []trace.Served) {
	p, leave := s.enter(in)
	defer leave()
	for _, traceID := range traceIDs {
		if p.spans[traceID] != nil {
			w := p.whole(traceID)
			served = append(served, trace.Served{Trace: w.Trace, Spans: w.spans})
		}
	}
	return served
}

// ListSpans implements ports.TraceReader.
func (s *Store) ListSpans(_ context.Context, in tenancy.Project, f filter.Spans, paging filter.Paging) (filter.Page[*signal.Span], error) {
	p, leave := s.enter(in)
	defer leave()
	var spans []*signal.Span
	for _, w := range p.traces(filter.Traces{Tool: f.Tool, Score: f.Score}) {
		for _, span := range w.spans {
			if f.Admits(w.Trace, span) {
				spans = append(spans, span)
			}
		}
	}
	return pageOf(spans, paging, filter.SpanPosition), nil
}

func pageOf[T any](items []T, paging filter.Paging, position func(T) filter.Position) filter.Page[T] {
	items = slices.DeleteFunc(items, func(item T) bool { return paging.After != nil && position(item).Compare(*paging.After) <= 0 })
	slices.SortFunc(items, func(a, b T) int { return position(a).Compare(position(b)) })
	return filter.PageOf(items, paging.Limit, position)
}
