package run

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// begin takes a pending step as far as it can go now.
func (m *machine) begin(s *openStep) {
	if m.overflows(s.run) {
		return
	}
	m.touch(s)
	s.Status, s.Due, s.EndedAt = Running, time.Time{}, time.Time{}
	if s.Phase != workflow.OnErrorPhase {
		s.Error = nil
	}
	if s.Phase != "" {
		m.resume(s)
		return
	}
	if failure := m.beginKind(s); failure != nil {
		m.fail(s, failure)
	}
}

func (m *machine) beginKind(s *openStep) *Failure {
	switch s.Kind {
	case workflow.Task:
		return m.beginTask(s)
	case workflow.Sleep:
		return m.beginSleep(s)
	case workflow.Wait:
		m.beginWait(s)
	case workflow.Set:
		return m.beginSet(s)
	case workflow.Branch:
		return m.beginBranch(s)
	case workflow.Loop:
		m.started(s, "")
		s.Phase = workflow.BodyPhase
		m.proceed(s, "")
	case workflow.Parallel:
		m.started(s, "")
		m.enter(s, workflow.BranchesPhase)
	case workflow.Map:
		return m.beginMap(s)
	case workflow.Child:
		return m.beginChild(s)
	}
	return nil
}

func (m *machine) started(s *openStep, detail string) {
	m.recordStep(s, Event{Type: StepStarted, Detail: detail})
}

// wait opens an attempt that no worker has a part in.
func (m *machine) wait(s *openStep, due time.Time, detail string) {
	s.Attempt++
	s.Status, s.AttemptAt, s.Due = Waiting, m.now, due
	m.started(s, detail)
}

func (m *machine) beginTask(s *openStep) *Failure {
	// Attempts share an idempotency key, so a retry of the run does not change their input.
	if s.Attempt == 0 {
		if failure := m.takeInput(s); failure != nil {
			return failure
		}
	}
	s.Lane, s.Failures, s.Expiries = Lane{s.def.Queue, s.run.Project, s.def.Task}, 0, 0
	m.started(s, "")
	m.enqueue(s)
	return nil
}

func (m *machine) beginSleep(s *openStep) *Failure {
	until := m.now.Add(s.def.Duration)
	if e := s.def.Until; e != nil {
		result, failure := m.evaluate(s.run, s, "until", e)
		if failure != nil {
			return failure
		}
		at, err := time.Parse(time.RFC3339, value.Text(result))
		if err != nil || at.Sub(m.now) > workflow.MaxDuration {
			return badExpression("until", e, "it must give an RFC 3339 time within ten years, and gave "+describe(result))
		}
		until = at.UTC()
	}
	if m.wait(s, until, "until "+until.Format(time.RFC3339)); !until.After(m.now) {
		m.succeed(s, Payload{})
	}
	return nil
}

func (m *machine) beginWait(s *openStep) {
	var due time.Time
	if s.def.Timeout > 0 {
		due = m.now.Add(s.def.Timeout)
	}
	s.Signal = s.def.Signal
	m.wait(s, due, "for the signal "+s.Signal)
	if early := must(m.stored.NextMessage(s.RunID, s.Signal, s.run.Taken[s.Signal])); early != nil {
		m.deliver(s, *early)
	}
}

// beginSet evaluates every value against the state as it was, and gives what it wrote as its output.
func (m *machine) beginSet(s *openStep) *Failure {
	state, _ := m.read(s.run, s.run.State).(value.Object)
	state, written, room := slices.Clone(state), value.Object{}, MaxPayload
	for _, assignment := range s.def.Values {
		v, failure := m.evaluate(s.run, s, "values."+assignment.Key, assignment.Value)
		if failure == nil {
			failure = m.fit("the state", v, &room)
		}
		if failure != nil {
			return failure
		}
		member := value.Member{Key: assignment.Key, Value: v}
		written = append(written, member)
		if i := slices.IndexFunc(state, func(old value.Member) bool { return old.Key == member.Key }); i >= 0 {
			state[i] = member
		} else {
			state = append(state, member)
		}
	}
	if failure := m.setState(s.run, state); failure != nil {
		return failure
	}
	m.succeedWith(s, written)
	return nil
}

func (m *machine) beginBranch(s *openStep) *Failure {
	for _, block := range s.def.Blocks {
		chosen := block.Phase == workflow.ElsePhase
		if block.When != nil {
			var failure *Failure
			if chosen, failure = m.holds(s, block.Phase+".when", block.When); failure != nil {
				return failure
			}
		}
		if chosen {
			m.started(s, "took "+block.Phase)
			m.enter(s, block.Phase)
			return nil
		}
	}
	m.started(s, "no case holds")
	m.succeed(s, Payload{})
	return nil
}

func (m *machine) beginMap(s *openStep) *Failure {
	result, failure := m.evaluate(s.run, s, "items", s.def.Items)
	items, ok := result.(value.Array)
	switch {
	case failure != nil:
		return failure
	case !ok:
		return badExpression("items", s.def.Items, "it must give a list, and gave "+describe(result))
	case len(items) > workflow.MaxItems:
		return &Failure{Code: OverLimit, Message: fmt.Sprintf("a map takes up to %d items, and got %d; split them among child runs", workflow.MaxItems, len(items))}
	}
	if s.Input, failure = m.keep(s.run, "the list of items", items); failure != nil {
		return failure
	}
	s.Phase, s.Items = workflow.BodyPhase, len(items)
	m.started(s, fmt.Sprintf("%d items", len(items)))
	m.proceed(s, "")
	return nil
}

func (m *machine) beginChild(s *openStep) *Failure {
	if s.ChildID != "" {
		child := m.run(s.ChildID)
		m.wait(s, time.Time{}, "retries the run "+child.ID)
		child.ParentSpanID = s.SpanID()
		m.reopen(child, Actor{})
		return nil
	}
	r := s.run
	if r.Depth == MaxDepth {
		return &Failure{Code: OverLimit, Message: fmt.Sprintf("child runs go no deeper than %d", MaxDepth)}
	}
	if failure := m.takeInput(s); failure != nil {
		return failure
	}
	version := must(m.stored.Definition(r.Project, s.def.Definition, s.def.Version))
	if version == nil {
		return &Failure{Code: ChildFailed, Message: fmt.Sprintf("the workflow %q is not registered", s.def.Definition)}
	}
	s.ChildID = Root(r.ID) + "-" + digest(8, "child", r.ID, s.Key)
	m.wait(s, time.Time{}, "started the run "+s.ChildID)
	child := m.create(version, &Run{ID: s.ChildID, Correlation: r.Correlation, Subject: r.Subject, Parent: s.Ref, ParentSpanID: s.SpanID(), Depth: r.Depth + 1})
	m.launch(child, s.Input, Actor{})
	return nil
}
