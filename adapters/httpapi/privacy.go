package httpapi

import (
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
)

func (s *Server) getPrivacy(r *request) (any, error) {
	return wire.FromPrivacy(r.project.Name(), s.Redactor, s.Retention(r.project.Name())), nil
}

func (s *Server) previewRedaction(r *request) (any, error) {
	return readBody(s, r, func(document value.Value) (wire.RedactionPreview, error) {
		return wire.RedactionPreview{Redacted: wire.FromValue(s.Redactor.Value(document))}, nil
	})
}

func (s *Server) eraseSubject(r *request) (any, error) {
	report, err := s.EraseSubject.Run(r.untimed(), r.project, r.text("user_id"))
	r.served = report.TraceIDs
	return wire.FromReport(r.project.Name(), report), err
}

func (s *Server) exportSubject(r *request) (any, error) {
	if !r.asked("counts_only") {
		return nil, s.stream(r, s.withRuns(r, s.withCases(r, signalLines(s.EraseSubject.Signals(r.untimed(), r.project, r.text("user_id"))))))
	}
	report, err := s.EraseSubject.Count(r.untimed(), r.project, r.text("user_id"))
	return wire.FromReport(r.project.Name(), report), err
}

func (s *Server) deleteTrace(r *request) (any, error) {
	traceID, _ := signal.TraceID(r.text("trace_id"))
	if traceID == "" {
		return nil, trace.ErrNotFound
	}
	deletion, err := s.DeleteTrace.Run(r.untimed(), r.project, traceID)
	return wire.Deletion{Deleted: deletion.Rows, DeletesPending: deletion.Pending}, err
}

func (s *Server) scrub(r *request) (any, error) {
	scrubbed, err := s.Remover.Scrub(r.untimed())
	if err == nil && s.Runs.Store != nil {
		ofSignals := scrubbed
		scrubbed, err = s.Runs.Store.Scrub(r.untimed())
		scrubbed = ofSignals.And(scrubbed)
	}
	return wire.ScrubReport{Complete: scrubbed.Complete, Note: scrubbed.Note}, err
}
