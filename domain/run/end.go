package run

import (
	"fmt"
	"time"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

func (m *machine) end(s *openStep, status Status, e Event) {
	m.touch(s)
	s.Status, s.Due, s.EndedAt = status, time.Time{}, m.now
	e.Attempt = s.Attempt
	m.recordStep(s, e)
}

func (m *machine) succeed(s *openStep, output Payload) {
	s.Output = output
	m.closeAttempt(s, Succeeded, nil)
	m.end(s, Succeeded, Event{Type: StepSucceeded, Payload: output})
	if m.publish(s); s.def.Next != nil {
		m.schedule(s.run, s.def.Next, s.at, s.Key)
	} else {
		m.blockEnded(s)
	}
}

func (m *machine) succeedWith(s *openStep, v value.Value) {
	if output, failure := m.keep(s.run, "the step's output", v); failure != nil {
		m.fail(s, failure)
	} else {
		m.succeed(s, output)
	}
}

// fail stops whatever else runs inside the step. Then its on_error steps take over, or else what holds it fails too.
func (m *machine) fail(s *openStep, failure *Failure) {
	if failure.Step == "" {
		failure.Step = s.Key
	}
	m.closeAttempt(s, Failed, failure)
	m.cancelAll(m.inside(s))
	if s.Error = failure; s.Phase != workflow.OnErrorPhase && len(s.def.Phase(workflow.OnErrorPhase)) > 0 {
		m.catch(s, workflow.OnErrorPhase, failure)
		return
	}
	if m.end(s, Failed, Event{Type: StepFailed, Error: failure}); s.Parent != "" {
		m.fail(m.step(s.run, s.Parent), failure)
	} else {
		m.endRun(s.run, Failed, Event{Type: RunFailed, Error: failure})
	}
}

func (m *machine) catch(s *openStep, phase string, failure *Failure) {
	m.touch(s)
	s.Status, s.Due = Running, time.Time{}
	m.recordStep(s, Event{Type: StepCaught, Attempt: s.Attempt, Detail: phase, Error: failure})
	m.enter(s, phase)
}

func (m *machine) cancelAll(steps []*openStep) {
	for _, s := range steps {
		if s.Status.Ended() {
			continue
		}
		hasChild := s.Status == Waiting && s.ChildID != ""
		m.closeAttempt(s, Cancelled, nil)
		m.cancelAll(m.inside(s))
		if m.end(s, Cancelled, Event{Type: StepCancelled}); hasChild {
			m.stop(m.run(s.ChildID), Cancelled, Event{Type: RunCancelled, Detail: "with its parent's step"})
		}
	}
}

func (m *machine) reached(r *openRun) []*openStep {
	return m.frontier(r, r.workflow.Body, []position{nil})
}

// stop ends a run from outside its steps, so no on_error runs.
func (m *machine) stop(r *openRun, status Status, e Event) {
	m.cancelAll(m.reached(r))
	m.endRun(r, status, e)
}

// overflows fails a run whose history is full.
func (m *machine) overflows(r *openRun) bool {
	full := r.Events >= MaxEvents
	if full {
		m.stop(r, Failed, Event{Type: RunFailed, Error: &Failure{Code: OverLimit, Message: historyIsFull}})
	}
	return full
}

var historyIsFull = fmt.Sprintf("the run has %d events, the most that it may; split its work among child runs", MaxEvents)

// conclude follows the success of a run's last step.
func (m *machine) conclude(r *openRun) {
	var failure *Failure
	if r.workflow.Output == nil {
		r.Output = m.outputOf(r, r.workflow.Body, nil)
	} else if output, bad := m.evaluate(r, nil, "output", r.workflow.Output); bad != nil {
		failure = bad
	} else {
		r.Output, failure = m.keep(r, "the run's output", output)
	}
	if failure != nil {
		m.endRun(r, Failed, Event{Type: RunFailed, Error: failure})
	} else {
		m.endRun(r, Succeeded, Event{Type: RunSucceeded})
	}
}

func (m *machine) endRun(r *openRun, status Status, e Event) {
	r.Status, r.Error, r.EndedAt = status, e.Error, m.now
	m.record(r, e)
	m.traceRun(r)
	if r.Parent.RunID == "" {
		return
	}
	switch s := m.step(m.run(r.Parent.RunID), r.Parent.Key); {
	case s.Status != Waiting: // it is what cancelled the run
	case status == Succeeded:
		m.succeed(s, r.Output)
	case status == Cancelled:
		m.fail(s, &Failure{Code: ChildFailed, Message: fmt.Sprintf("the child run of %s was cancelled", r.Definition)})
	default:
		m.fail(s, r.asChild())
	}
}

// asChild is a failed run's failure as its parent's step has it.
func (r *Run) asChild() *Failure {
	within := fmt.Sprintf("the child run of %s failed: ", r.Definition)
	f := &Failure{Code: ChildFailed, Message: excerpt.Of(within+r.Error.Message, maxMessageBytes), Compensated: r.Error.Compensated}
	if r.Error.Code == OverLimit { // the family's depth is the root's limit too
		f.Code = OverLimit
	}
	if r.Error.Traced != "" {
		f.Traced = within + r.Error.Traced
	}
	return f
}
