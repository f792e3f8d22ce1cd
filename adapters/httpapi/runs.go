package httpapi

import (
	"bytes"
	"cmp"
	"iter"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/runs"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

// Runs is what the routes of durable runs work with.
type Runs struct {
	// On is false without --runs. A store that is left from an earlier start is still erased, exported and scrubbed.
	On    bool
	Store ports.RunStore // nil when there is none

	Engine   runs.Engine
	Register runs.RegisterDefinition
	Start    runs.StartRun
	Claim    runs.ClaimStep
	Read     runs.ReadRun
	Export   runs.ExportRuns
}

func (s *Server) runHandlers() map[string]handler {
	handlers := map[string]handler{
		"registerDefinition": s.registerDefinition,
		"listDefinitions":    s.listDefinitions,
		"getDefinition":      s.getDefinition,

		"startRun":      s.startRun,
		"listRuns":      s.listRuns,
		"getRun":        s.getRun,
		"listRunSteps":  s.listRunSteps,
		"listRunEvents": s.listRunEvents,
		"getStepCause":  s.getStepCause,
		"signalRun":     s.signalRun,
		"cancelRun":     func(r *request) (any, error) { return s.steer(r, run.Cancel{RunID: r.text("run_id"), By: s.actor(r)}) },
		"retryRun":      func(r *request) (any, error) { return s.steer(r, run.Retry{RunID: r.text("run_id"), By: s.actor(r)}) },

		"claimSteps":     s.claimSteps,
		"startLease":     s.heartbeat(true),
		"heartbeatLease": s.heartbeat(false),
		"completeLease":  s.answerLease(wire.ReadCompletion),
		"failLease":      s.answerLease(wire.ReadAttemptFailure),
	}
	for id := range handlers {
		if !s.Runs.On {
			handlers[id] = func(*request) (any, error) {
				return nil, fault.New(fault.NotImplemented, "durable runs are off; start mcpd with --runs")
			}
		}
	}
	return handlers
}

// runBody takes an empty body for null.
func (s *Server) runBody(r *request) (value.Value, error) {
	body, err := s.body(r)
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
		return value.Null{}, err
	}
	return wire.ReadDocument(body)
}

func (s *Server) actor(r *request) run.Actor {
	return run.Actor{Principal: r.caller.Principal(), KeyName: r.caller.KeyName(), Subject: signal.CleanLabel(s.Trust.subject(r.http))}
}

// person finds runs by an id as it was sent, or by its digest.
func (s *Server) person(userID string) run.Person {
	return run.Person{UserID: userID, Subjects: s.Redactor.Identifiers(userID)}
}

// placeAuditOfRun has a request about a run recorded under the run's own project, whatever project the caller names.
func (s *Server) placeAuditOfRun(r *request, runID string) {
	var project string
	if s.Runs.On {
		project, _ = s.Runs.Read.Project(r.ctx, runID) // for a run that is not stored, the caller's own serves
	}
	r.projectName, r.filter = cmp.Or(project, r.caller.SoleProject(scope.Scope(r.op.Scope)), s.DefaultProject), runID
	if project != "" {
		r.served = []string{run.Root(runID)}
	}
}

func (s *Server) registerDefinition(r *request) (any, error) {
	document, err := s.runBody(r)
	if err != nil {
		return nil, err
	}
	version, created, err := s.Runs.Register.Run(r.ctx, r.project, document)
	if err != nil {
		return nil, err
	}
	if created {
		r.http.Status(fiber.StatusCreated)
	}
	return wire.FromDefinition(version), nil
}

func (s *Server) listDefinitions(r *request) (any, error) {
	versions, err := s.Runs.Store.Workflows(r.ctx, r.project)
	return wire.DefinitionList{Items: wire.Each(versions, wire.FromDefinition)}, err
}

func (s *Server) getDefinition(r *request) (any, error) {
	name, number := r.text("name"), int(get[float64](r.params, "version"))
	version, err := s.Runs.Store.Workflow(r.ctx, r.project, name, number)
	if version == nil || err != nil {
		return nil, cmp.Or(err, run.NoDefinition(name, number))
	}
	return wire.DefinitionDetail{Definition: wire.FromDefinition(version), Workflow: version.Workflow.Text}, nil
}

func (s *Server) startRun(r *request) (any, error) {
	document, err := s.runBody(r)
	if err != nil {
		return nil, err
	}
	start, err := wire.ReadRunRequest(document)
	if err != nil {
		return nil, err
	}
	start.Project, start.By, start.IdempotencyKey = r.project, s.actor(r), cmp.Or(start.IdempotencyKey, r.http.Get("Idempotency-Key"))
	detail, created, err := s.Runs.Start.Run(r.ctx, start)
	if created {
		r.http.Status(fiber.StatusCreated)
	}
	return runDetail(detail, err)
}

func runDetail(d runs.Detail, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return wire.RunDetail{Run: wire.FromRun(d.Run), Steps: wire.Each(d.Steps, wire.FromRunStep)}, nil
}

func (s *Server) listRuns(r *request) (any, error) {
	in := s.read(r)
	f, paging := run.Filter{
		Status: run.Status(r.text("status")), Definition: r.text("definition"), WaitingFor: r.text("waiting_for"), ParentID: r.text("parent_id"),
		Correlation: in.correlation(), Person: s.person(r.text("user_id")),
	}, in.paging()
	if f.Correlation[signal.UserID] = ""; in.err != nil {
		return nil, in.err
	}
	page, err := s.Runs.Read.List(r.ctx, r.project, f, paging)
	r.served = wire.Each(page.Items, func(listed *run.Run) string { return run.Root(listed.ID) })
	return wire.RunList{Items: wire.Each(page.Items, wire.FromRun), Paged: paged(page.Next)}, err
}

func (s *Server) getRun(r *request) (any, error) {
	return runDetail(s.Runs.Read.Detail(r.ctx, r.reach, r.text("run_id")))
}

func (s *Server) listRunSteps(r *request) (any, error) {
	in := s.read(r)
	paging := in.paging()
	if in.err != nil {
		return nil, in.err
	}
	page, err := s.Runs.Read.Steps(r.ctx, r.reach, r.text("run_id"), paging)
	return wire.RunStepList{Items: wire.Each(page.Items, wire.FromRunStep), Paged: paged(page.Next)}, err
}

func (s *Server) listRunEvents(r *request) (any, error) {
	in := s.read(r)
	paging := in.paging()
	if in.err != nil {
		return nil, in.err
	}
	page, err := s.Runs.Read.Events(r.ctx, r.reach, r.text("run_id"), paging)
	return wire.RunEventList{Items: wire.Each(page.Items, wire.FromRunEvent), Paged: paged(page.Next)}, err
}

func (s *Server) getStepCause(r *request) (any, error) {
	cause, err := s.Runs.Read.Cause(r.ctx, r.reach, r.text("run_id"), r.text("step"))
	if err != nil {
		return nil, err
	}
	return wire.FromCause(cause), nil
}

func (s *Server) signalRun(r *request) (any, error) {
	payload, err := s.runBody(r)
	if err != nil {
		return nil, err
	}
	return s.steer(r, run.Signal{RunID: r.text("run_id"), Name: r.text("name"), Payload: payload, IdempotencyKey: r.http.Get("Idempotency-Key"), By: s.actor(r)})
}

// steer answers with no payload, since an execute key may not read runs.
func (s *Server) steer(r *request, command run.Command) (any, error) {
	outcome, err := s.Runs.Engine.Apply(r.ctx, r.reach, command)
	if err != nil {
		return nil, err
	}
	return wire.RunReceipt{ID: outcome.Run.ID, Status: string(outcome.Run.Status)}, nil
}

// withRuns follows a person's signals with their runs.
func (s *Server) withRuns(r *request, signals iter.Seq2[wire.Line, error]) iter.Seq2[wire.Line, error] {
	if s.Runs.Store == nil {
		return signals
	}
	parts := s.Runs.Export.Run(r.untimed(), r.project, s.person(r.text("user_id")))
	return joined(signals, linesOf(parts, func(part runs.Part) wire.Line { return wire.RunLine(part.Run, part.Step, part.Event) }))
}
