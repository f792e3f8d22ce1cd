package httpapi

import (
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/signal"
)

func (s *Server) previewRedaction(r *request) (any, error) {
	body, err := s.body(r)
	if err != nil {
		return nil, err
	}
	document, err := wire.ReadDocument(body)
	if err != nil {
		return nil, err
	}
	return wire.RedactionPreview{Redacted: wire.FromValue(s.Redactor.Value(document))}, nil
}

func (s *Server) eraseSubject(r *request) (any, error) {
	counts, err := s.EraseSubject.Run(r.ctx, r.project, r.text("user_id"))
	n := counts.Signals
	return wire.ErasureReport{
		Project: r.project.Name(), Traces: counts.Traces, Spans: n[signal.KindSpan], Logs: n[signal.KindLog], Metrics: n[signal.KindMetric],
		Scores: n[signal.KindScore], Feedback: n[signal.KindFeedback], Deleted: counts.Deleted(), AspectNotesErased: n[signal.KindNote],
	}, err
}
