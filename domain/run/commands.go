package run

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// Start begins a run, unless a stored one holds its idempotency key. Then that is the outcome's run.
type Start struct {
	ID             string // 32 hex digits
	Project        tenancy.Project
	Definition     string
	Version        int // 0 for the latest
	Input          value.Value
	IdempotencyKey string
	Correlation    map[string]string
	Subject        string
	By             Actor
}

func (c Start) apply(m *machine) {
	checkLabel("idempotency_key", c.IdempotencyKey)
	for name, text := range c.Correlation {
		if _, known := signal.FieldNamed(name); !known {
			refuse(fault.Invalid, "correlation has no field %q; it takes user_id, session_id and the other correlation fields", excerpt.Of(name, 64))
		}
		checkLabel("correlation."+name, text)
	}
	if c.IdempotencyKey != "" {
		if id := must(m.stored.RunHolding(c.Project.Name(), c.IdempotencyKey)); id != "" && m.run(id) != nil {
			m.addressed(id, "run")
			return
		}
	}
	version := must(m.stored.Definition(c.Project.Name(), c.Definition, c.Version))
	if version == nil {
		panic(abort{NoDefinition(c.Definition, c.Version)})
	}
	r := m.create(version, &Run{ID: c.ID, IdempotencyKey: c.IdempotencyKey, Correlation: c.Correlation, Subject: c.Subject})
	m.out.Run = r.Run
	m.launch(r, accept(m.keep(r, "the input", c.Input)), c.By)
	// A limit that the input breaks at once is the sender's to hear of, and leaves no run behind.
	if m.work(); r.Status == Failed && r.Error.Code == OverLimit {
		refuse(fault.TooLarge, "%s", r.Error.placed())
	}
}

// NoDefinition is the error for a workflow, or a version other than 0, that is not registered.
func NoDefinition(name string, version int) error {
	what := fmt.Sprintf("no workflow named %q", excerpt.Of(name, 128))
	if version > 0 {
		what = fmt.Sprintf("no version %d of a workflow named %q", version, excerpt.Of(name, 128))
	}
	return fault.New(fault.NotFound, "this project has %s; POST /v1/api/definitions registers one", what)
}

func (f *Failure) placed() string {
	if f.Step == "" {
		return f.Message
	}
	return fmt.Sprintf("step %q: %s", f.Step, f.Message)
}

func checkLabel(field, text string) {
	if len(text) > signal.MaxLabel || text != signal.CleanText(text) || strings.ContainsFunc(text, unicode.IsControl) {
		refuse(fault.Invalid, "%s must be up to %d bytes of text with no control characters", field, signal.MaxLabel)
	}
}

func (m *machine) create(version *workflow.Version, r *Run) *openRun {
	r.Project, r.Definition, r.Version = version.Project, version.Name, version.Number
	r.Status, r.State, r.StartedAt = Running, Payload{JSON: []byte("{}")}, m.now
	return m.open(&openRun{Run: r, workflow: version.Workflow, new: true})
}

func (m *machine) launch(r *openRun, input Payload, by Actor) {
	r.Input = input
	m.record(r, Event{Type: RunStarted, By: by})
	m.schedule(r, r.workflow.Body.Steps[0], nil, "")
}

// Signal goes to the step that has waited longest for its name, or else is kept for the next one that does.
type Signal struct {
	RunID, Name    string
	Payload        value.Value
	IdempotencyKey string
	By             Actor
}

func (c Signal) apply(m *machine) {
	r := m.addressed(c.RunID, "run")
	checkLabel("Idempotency-Key", c.IdempotencyKey)
	switch {
	case !workflow.IsName(c.Name):
		refuse(fault.Invalid, "a signal's name is %s", workflow.NameRule)
	case c.IdempotencyKey != "" && must(m.stored.HasMessage(r.ID, c.Name, c.IdempotencyKey)):
		return
	case r.Status.Ended():
		refuse(fault.Conflict, "the run has ended (%s), and takes no more signals", r.Status)
	case r.Events >= MaxEvents:
		refuse(fault.TooLarge, "%s", historyIsFull)
	}
	payload := accept(m.keep(r, "the signal's payload", c.Payload))
	m.record(r, Event{Type: SignalReceived, Detail: c.Name, By: c.By, Payload: payload})
	message := Message{RunID: r.ID, Name: c.Name, Seq: r.Events, IdempotencyKey: c.IdempotencyKey, Payload: payload}
	if m.out.Messages = append(m.out.Messages, message); r.WaitingFor[c.Name] > 0 {
		m.deliver(m.step(r, must(m.stored.Waiter(r.ID, c.Name))), message)
	}
}

func (m *machine) deliver(s *openStep, message Message) {
	s.run.Taken, s.Took = with(s.run.Taken, message.Name, message.Seq), message.Seq
	m.succeed(s, message.Payload)
}

// Cancel ends a run and its children. A cancelled child fails its parent's step.
type Cancel struct {
	RunID string
	By    Actor
}

func (c Cancel) apply(m *machine) {
	switch r := m.addressed(c.RunID, "run"); {
	case r.Status == Cancelled:
	case r.Status.Ended():
		refuse(fault.Conflict, "the run has ended (%s), so there is nothing to cancel", r.Status)
	default:
		m.stop(r, Cancelled, Event{Type: RunCancelled, By: c.By})
	}
}

// Retry resumes a failed run at the step that failed, and at those that were cancelled with it. Nothing that succeeded runs again.
type Retry struct {
	RunID string
	By    Actor
}

func (c Retry) apply(m *machine) {
	r := m.addressed(c.RunID, "run")
	switch {
	case r.Status != Failed:
		refuse(fault.Conflict, "only a failed run can be retried, and this one's status is %s", r.Status)
	case r.Parent.RunID != "":
		refuse(fault.Conflict, "a child run is retried with its family: retry the run %s", Root(r.ID))
	case r.Error.Compensated:
		refuse(fault.Conflict, "on_error steps have compensated for the failure, so the run cannot go on from it; start a new one")
	case r.Events >= MaxEvents:
		refuse(fault.TooLarge, "%s", historyIsFull)
	}
	m.reopen(r, c.By)
}

func (m *machine) reopen(r *openRun, by Actor) {
	r.Status, r.Error, r.EndedAt = Running, nil, time.Time{}
	m.record(r, Event{Type: RunRetried, By: by})
	if stopped := m.reached(r); len(stopped) > 0 {
		m.pend(stopped[0])
	} else {
		m.conclude(r)
	}
}

// Tick does what has become due on some steps of one run. A step that is not due is left alone, so it is safe to repeat.
// Those that it has no budget left for stay due.
type Tick struct {
	RunID string
	Keys  []string
}

func (c Tick) apply(m *machine) {
	r := m.run(c.RunID)
	if r == nil {
		return
	}
	for _, s := range m.load(r, c.Keys...) {
		switch {
		case m.exhausted(): // the end of a step can evaluate a loop's condition
			return
		case s == nil || s.Due.IsZero() || s.Due.After(m.now):
		case s.Status == Pending:
			m.agenda = append(m.agenda, s)
		case s.Status == Retrying:
			m.enqueue(s)
		case s.Kind == workflow.Task:
			m.lapse(s)
		case s.Kind == workflow.Sleep:
			m.succeed(s, Payload{})
		default:
			m.giveUpWaiting(s)
		}
	}
}

func (m *machine) giveUpWaiting(s *openStep) {
	failure := &Failure{Code: TimedOut, Message: fmt.Sprintf("the signal %s did not come within %v", s.Signal, s.def.Timeout), Step: s.Key}
	if len(s.def.Phase(workflow.OnTimeoutPhase)) == 0 {
		m.fail(s, failure)
		return
	}
	m.closeAttempt(s, Failed, failure)
	m.catch(s, workflow.OnTimeoutPhase, failure)
}
