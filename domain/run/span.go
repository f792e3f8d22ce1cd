package run

import (
	"cmp"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// Span is a run, or an attempt of a step, that has ended and waits in the outbox. It is not redacted yet.
// Its id follows from what it records, so a span that is delivered twice replaces itself.
type Span struct {
	Ref // Key is "" for the run's own
	ID  string
	// ParentID is the span above it.
	ParentID string

	Project     string
	Correlation map[string]string
	Definition  string
	Version     int
	Kind        workflow.Kind
	Task        string
	Attempt     int

	StartedAt, EndedAt time.Time
	Status             Status
	Input, Output      Payload
	Error              *Failure
}

func (m *machine) trace(r *openRun, span Span) {
	span.Project, span.Correlation, span.Definition, span.Version = r.Project, r.Correlation, r.Definition, r.Version
	span.RunID, span.EndedAt = r.ID, m.now
	m.out.Spans = append(m.out.Spans, span)
}

func (m *machine) traceRun(r *openRun) {
	m.trace(r, Span{ID: r.SpanID(), ParentID: r.ParentSpanID, StartedAt: r.StartedAt, Status: r.Status, Input: r.Input, Output: r.Output, Error: r.Error})
}

// closeAttempt gives the step's attempt its span, if one is open. The caller moves the step on.
func (m *machine) closeAttempt(s *openStep, status Status, failure *Failure) {
	if s.Status != Waiting && s.Lease == (Lease{}) {
		return
	}
	s.Lease = Lease{}
	m.trace(s.run, Span{
		Ref: s.Ref, ID: s.SpanID(), ParentID: s.run.SpanID(), Kind: s.Kind, Task: s.Lane.Task, Attempt: s.Attempt,
		StartedAt: s.AttemptAt, Status: status, Input: s.Input, Output: s.Output, Error: failure,
	})
}

// Signal is the span as ingest takes it.
func (s *Span) Signal(stored Blobs) (*signal.Span, error) {
	span := &signal.Span{
		Common: signal.Common{Project: s.Project, TraceID: Root(s.RunID), SpanID: s.ID},
		Outline: signal.Outline{
			ParentSpanID: s.ParentID, Name: s.Definition, Type: signal.WorkflowRun, Failed: s.Status == Failed,
			StartedAt: s.StartedAt, EndedAt: s.EndedAt,
		},
	}
	if s.EndedAt.Before(s.StartedAt) { // replicas' clocks differ
		span.EndedAt = s.StartedAt
	}
	for field := range signal.FieldCount {
		span.Correlation[field] = s.Correlation[field.String()]
	}
	span.Correlation[signal.RunID] = cmp.Or(span.Correlation[signal.RunID], s.RunID)
	span.Attributes = value.Object{}.With("mcpd.run.id", value.String(s.RunID)).With("mcpd.run.definition", value.String(s.Definition)).
		With("mcpd.run.version", value.Int(int64(s.Version))).With("mcpd.run.outcome", value.String(s.Status))
	if s.Key != "" {
		span.Name, span.Type = s.Ref.ID(), signal.WorkflowStep
		span.Attributes = span.Attributes.With("mcpd.run.step", value.String(s.Key)).With("mcpd.run.kind", value.String(s.Kind)).
			With("mcpd.run.task", value.String(s.Task)).With("mcpd.run.attempt", value.Int(int64(s.Attempt)))
	}
	if s.Error != nil {
		span.Error = &signal.Error{Type: s.Error.Code, Message: cmp.Or(s.Error.Traced, s.Error.Message)}
	}
	var err error
	if s.Input.Bytes() > 0 {
		span.Input, err = s.Input.Value(stored, s.RunID)
	}
	if s.Output.Bytes() > 0 && err == nil {
		span.Output, err = s.Output.Value(stored, s.RunID)
	}
	return span, err
}
