package httpapi

import (
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

func (s *Server) listTraces(r *request) (any, error) {
	in := s.read(r)
	f, paging := in.traces(), in.paging()
	if in.err != nil {
		return nil, in.err
	}
	page, err := s.Traces.ListTraces(r.ctx, r.project, f, filter.Sort(r.text("sort")), paging)
	if err != nil {
		return nil, err
	}
	items := wire.Each(page.Items, func(t *trace.Trace) wire.Trace {
		r.served = append(r.served, t.ID)
		return wire.FromTrace(r.project.Name(), t)
	})
	if r.asked("previews") {
		previews, err := s.PreviewTraces.Run(r.ctx, r.project, page.Items)
		if err != nil {
			return nil, err
		}
		for i, preview := range previews {
			items[i].Preview = &wire.Preview{Question: preview.Question, Answer: preview.Answer}
		}
	}
	return wire.TraceList{Items: items, Paged: paged(page.Next)}, nil
}

func (s *Server) getTrace(r *request) (any, error) {
	traceID, err := signal.TraceID(r.text("trace_id"))
	if err != nil {
		return nil, trace.ErrNotFound
	}
	opened, err := s.OpenTrace.Run(r.ctx, r.project, traceID)
	if err != nil {
		return nil, err
	}
	return wire.TraceDetail{
		Trace: wire.FromTrace(r.project.Name(), opened.Trace), Spans: wire.Each(opened.Spans, wire.FromSpan),
		Scores: wire.Each(opened.Scores, wire.FromScore),
	}, nil
}

func (s *Server) listSpans(r *request) (any, error) {
	in := s.read(r)
	f, paging := filter.Spans{Traces: in.traces(), Type: signal.SpanType(r.text("type"))}, in.paging()
	if in.err != nil {
		return nil, in.err
	}
	page, err := s.Traces.ListSpans(r.ctx, r.project, f, paging)
	for _, span := range page.Items {
		r.served = append(r.served, span.TraceID)
	}
	return wire.SpanList{Items: wire.Each(page.Items, wire.FromSpan), Paged: paged(page.Next)}, err
}
