package wire

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/workflow"
)

// FromDefinition converts a version of a workflow, without its steps.
func FromDefinition(v *workflow.Version) Definition {
	return Definition{Project: v.Project, Name: v.Name, Version: v.Number, CreatedAt: v.CreatedAt}
}

// FromRun converts a run whose large payloads have been filled in.
func FromRun(r *run.Run) Run {
	return Run{
		ID: r.ID, Project: r.Project, Definition: r.Definition, Version: r.Version, Status: string(r.Status),
		Input: fromPayload(r.Input), State: fromPayload(r.State), Output: fromPayload(r.Output), Omitted: omitted(r.Input, r.State, r.Output),
		Error: fromFailure(r.Error), Correlation: orEmpty(r.Correlation), IdempotencyKey: Optional(r.IdempotencyKey),
		TraceID: run.Root(r.ID), ParentID: Optional(r.Parent.RunID), ParentStep: Optional(r.Parent.Key),
		WaitingFor: list(slices.Sorted(maps.Keys(r.WaitingFor))), StepCount: r.Steps, EventCount: r.Events,
		StartedAt: r.StartedAt, UpdatedAt: r.UpdatedAt, EndedAt: Optional(r.EndedAt),
	}
}

// FromRunStep converts a step.
func FromRunStep(s *run.Step) RunStep {
	step := RunStep{
		Key: s.Key, ID: s.ID(), Kind: string(s.Kind), Parent: Optional(s.Parent), Status: string(s.Status), Attempts: s.Attempt,
		Input: fromPayload(s.Input), Output: fromPayload(s.Output), Omitted: omitted(s.Input, s.Output), Error: fromFailure(s.Error),
		Task: Optional(s.Lane.Task), Queue: Optional(s.Lane.Queue), Signal: Optional(s.Signal), ChildRunID: Optional(s.ChildID),
		SpanID: Optional(s.SpanID()), DueAt: Optional(s.Due), StartedAt: s.StartedAt, EndedAt: Optional(s.EndedAt),
	}
	switch s.Kind {
	case workflow.Map, workflow.Parallel:
		step.Items, step.Done = &s.Items, &s.Done
	case workflow.Loop:
		step.Done = &s.Done
	}
	return step
}

// FromRunEvent converts an event.
func FromRunEvent(e run.Event) RunEvent {
	event := RunEvent{
		Seq: e.Seq, At: e.At, Type: string(e.Type), Step: Optional(e.Step), Attempt: Optional(e.Attempt), Detail: Optional(e.Detail),
		Payload: fromPayload(e.Payload), Omitted: omitted(e.Payload), Error: fromFailure(e.Error),
	}
	if e.By.Principal != "" {
		event.By = &RunActor{Principal: e.By.Principal, KeyName: Optional(e.By.KeyName), Subject: Optional(e.By.Subject)}
	}
	return event
}

// FromCause converts the cause of a step. The values of the steps around it come first.
func FromCause(c *run.Cause) StepCause {
	values := []StepValue{}
	for _, s := range slices.Backward(append([]*run.Step{c.Step}, c.Around...)) {
		for _, reading := range s.Readings {
			values = append(values, StepValue{Step: s.Key, Field: reading.Field, Expression: reading.Expression, Value: reading.Value})
		}
	}
	return StepCause{Step: FromRunStep(c.Step), Summary: c.Summary(), Events: Each(c.Events, FromRunEvent), Values: values}
}

// FromGrant converts an attempt that a worker has claimed.
func FromGrant(g run.Grant) Lease {
	return Lease{
		LeaseID: g.LeaseID(), Project: g.Project, RunID: g.RunID, StepID: g.ID(), StepKey: g.Key, Task: g.Task, Attempt: g.Attempt,
		Input: FromValue(g.Input), Steps: FromValue(g.Outputs), OmittedSteps: g.Omitted, Correlation: orEmpty(g.Correlation),
		IdempotencyKey: g.IdempotencyKey(), Traceparent: g.Traceparent(), ExpiresAt: g.Until,
	}
}

// RunLine is a line of an export for a run or, if one is given, for its step or its event.
func RunLine(r *run.Run, step *run.Step, event *run.Event) Line {
	type owner struct {
		RunID string `json:"run_id"`
	}
	switch {
	case step != nil:
		return Line{Extra: &ExtraLine{"run_step", struct {
			owner
			RunStep
		}{owner{r.ID}, FromRunStep(step)}}}
	case event != nil:
		return Line{Extra: &ExtraLine{"run_event", struct {
			owner
			RunEvent
		}{owner{r.ID}, FromRunEvent(*event)}}}
	}
	return Line{Extra: &ExtraLine{"run", FromRun(r)}}
}

func fromPayload(p run.Payload) JSON { return JSON(p.JSON) }

func omitted(payloads ...run.Payload) *bool {
	return Optional(slices.ContainsFunc(payloads, run.Payload.IsOmitted))
}

func fromFailure(f *run.Failure) *RunError {
	if f == nil {
		return nil
	}
	return &RunError{Code: f.Code, Message: f.Message, Step: Optional(f.Step)}
}

func orEmpty(texts map[string]string) map[string]string {
	if texts == nil {
		return map[string]string{}
	}
	return texts
}
