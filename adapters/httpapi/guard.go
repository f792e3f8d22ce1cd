package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/spec"
)

// readTimeout ends a query whose client may long have gone: Fiber does not tell of a disconnect.
const readTimeout = 30 * time.Second

// request is one call that has passed the guard.
type request struct {
	ctx  context.Context // it lives no longer than the call
	http *fiber.Ctx
	op   *spec.Operation
	params
	caller      scope.Caller
	reach       tenancy.Reach
	projectName string
	project     tenancy.Project // unset on ingest routes, where each signal is checked on its own

	served []string // the traces that a list gives out, for the audit row
	filter string   // the audit row's target, if not a trace or a person: a run, a dataset or the like, or what a large export was asked for
	holds  []func() // each gives back something that the call holds: bytes of the budget, its turn, its timer
}

func (r *request) release() {
	for _, release := range r.holds {
		release()
	}
}

// startClock gives the call readTimeout from now.
func (r *request) startClock() {
	ctx, cancel := context.WithTimeout(r.untimed(), readTimeout)
	r.ctx, r.holds = ctx, append(r.holds, cancel)
}

// guard wraps a handler in all that the spec declares for its operation.
func (s *Server) guard(op spec.Operation, handle handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		start := time.Now()
		r := &request{ctx: context.Background(), http: c, op: &op}
		defer r.release()
		r.startClock()

		answer, err := s.run(r, handle)
		if err == nil && answer != nil {
			err = c.JSON(answer)
		}
		s.recordOutcome(r, err) // Fiber sends nothing until this handler returns
		if err != nil {
			err = s.fail(c, &op, err)
		}
		s.Meter.CountRequest(op.ID, c.Response().StatusCode(), time.Since(start))
		return err
	}
}

func (s *Server) run(r *request, handle handler) (answer any, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("panic: %v\n%s", panicked, debug.Stack())
		}
	}()
	if r.op.Scope == spec.None {
		return handle(r)
	}
	// A bad parameter is told only to a caller who may ask, but a refusal is recorded with what could be read.
	var badParameter error
	r.params, badParameter = readParams(r.http, r.op)
	if err := cmp.Or(s.authorize(r), badParameter); err != nil {
		return nil, err
	}
	return handle(r)
}

func (s *Server) authorize(r *request) (err error) {
	needed := scope.Scope(r.op.Scope)
	r.caller = s.Keyring().Identify(scope.Presented(r.http.Get("X-Mcpd-Key"), r.http.Get(fiber.HeaderAuthorization)))
	r.caller.ForeignPage = s.Trust.isForeignPage(r.http)
	r.projectName = cmp.Or(r.text("project"), r.http.Get("X-Mcpd-Project"), r.caller.SoleProject(needed), s.DefaultProject)
	r.filter = r.ownedID()
	switch r.reach, err = r.caller.Reach(needed); {
	case err != nil, r.op.AnyProject:
	case needed == scope.Ingest:
		err = tenancy.CheckName(r.projectName)
	case r.op.Owner != "":
		err = s.authorizeOwned(r)
	default:
		r.project, err = r.caller.Enter(needed, r.projectName)
	}
	if err == nil && r.op.AlsoScope != "" {
		_, err = r.caller.Enter(scope.Scope(r.op.AlsoScope), r.projectName)
	}
	return err
}

func (s *Server) recordOutcome(r *request, err error) {
	switch {
	case err == nil:
		s.record(r, audit.Served)
	case fault.Is(err, fault.Forbidden):
		s.record(r, audit.Refused)
	}
}

func (s *Server) record(r *request, outcome audit.Outcome) {
	if r.op.Audit == spec.None || r.op.AuditWhen != nil && !slices.ContainsFunc(r.op.AuditWhen, r.asked) {
		return
	}
	if r.op.AnyProject && r.text("run_id") != "" {
		s.placeAuditOfRun(r, r.text("run_id"))
	}
	target, _ := signal.TraceID(r.text("trace_id"))
	s.RecordAccess.Run(r.ctx, r.projectName, audit.Entry{
		Principal: r.caller.Principal(), KeyName: r.caller.KeyName(), Subject: s.Trust.subject(r.http),
		Action: r.op.Audit, Target: cmp.Or(r.filter, target, s.userID(r)), TraceIDs: r.served, Outcome: outcome,
	})
}

// userID is the request's user_id as it is stored: a digest, unless redaction is off.
func (s *Server) userID(r *request) string { return s.Redactor.Identifier(r.text("user_id")) }

// untimed is for an administrator's work, which takes as long as the store is large.
func (r *request) untimed() context.Context { return context.WithoutCancel(r.ctx) }
