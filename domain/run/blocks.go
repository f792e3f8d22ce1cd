package run

import (
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// enter starts each block of a phase that does not repeat.
func (m *machine) enter(s *openStep, phase string) {
	blocks := s.def.Phase(phase)
	if s.Phase = phase; phase == workflow.BranchesPhase {
		s.Items = len(blocks)
	}
	for _, block := range blocks {
		if len(block.Steps) == 0 {
			m.proceed(s, "")
		} else {
			m.schedule(s.run, block.Steps[0], s.at, "")
		}
	}
}

// blockEnded follows the success of a block's last step.
func (m *machine) blockEnded(last *openStep) {
	if last.Parent == "" {
		m.conclude(last.run)
		return
	}
	s := m.step(last.run, last.Parent)
	if m.touch(s); s.Phase == workflow.BodyPhase || s.Phase == workflow.BranchesPhase {
		s.Done++
	}
	m.proceed(s, last.Key)
}

// proceed decides what a step does next, now that none of its blocks has begun or one has ended with the step after.
func (m *machine) proceed(s *openStep, after string) {
	blocks := s.def.Phase(s.Phase)
	switch {
	case s.Phase == workflow.OnErrorPhase && s.def.Rethrow:
		failure := *s.Error
		failure.Compensated = true
		m.fail(s, &failure)
	case s.Phase == workflow.BranchesPhase:
		if s.Done == s.Items {
			m.join(s, blocks)
		}
	case s.Phase != workflow.BodyPhase:
		m.succeed(s, m.outputOf(s.run, blocks[0], s.at))
	case s.Kind == workflow.Loop:
		m.turn(s, blocks[0], after)
	default:
		m.fanOut(s, blocks[0])
	}
}

// outputOf a block is its last step's.
func (m *machine) outputOf(r *openRun, block *workflow.Block, at position) Payload {
	if len(block.Steps) == 0 {
		return Payload{}
	}
	return m.step(r, at.key(lastOf(block))).Output
}

func lastOf(block *workflow.Block) *workflow.Step { return block.Steps[len(block.Steps)-1] }

func (m *machine) turn(s *openStep, body *workflow.Block, after string) {
	again := s.Done < s.def.Max
	var failure *Failure
	if again && s.def.While != nil {
		again, failure = m.holds(s, "while", s.def.While)
	}
	switch {
	case failure != nil:
		m.fail(s, failure)
	case again:
		m.schedule(s.run, body.Steps[0], s.at.then(s.Done), after)
	case s.Done == 0:
		m.succeed(s, Payload{})
	default:
		m.succeed(s, m.outputOf(s.run, body, s.at.then(s.Done-1)))
	}
}

func (m *machine) fanOut(s *openStep, body *workflow.Block) {
	for ; s.Launched < s.Items && s.Launched-s.Done < s.def.Concurrency; s.Launched++ {
		m.schedule(s.run, body.Steps[0], s.at.then(s.Launched), "")
	}
	if s.Done < s.Items {
		return
	}
	if outputs, ok := m.gather(s, keysAt(lastOf(body), s.itemPositions())); ok {
		m.succeedWith(s, outputs)
	}
}

func (m *machine) join(s *openStep, branches []*workflow.Block) {
	keys := make([]string, len(branches))
	for i, branch := range branches {
		keys[i] = s.at.key(lastOf(branch))
	}
	if outputs, ok := m.gather(s, keys); ok {
		named := make(value.Object, len(branches))
		for i, branch := range branches {
			named[i] = value.Member{Key: branch.Name, Value: outputs[i]}
		}
		m.succeedWith(s, named)
	}
}

// gather reads the outputs of steps, or fails s as soon as they are too large together.
func (m *machine) gather(s *openStep, keys []string) (outputs value.Array, ok bool) {
	outputs, size := make(value.Array, len(keys)), 0
	for i, last := range m.load(s.run, keys...) {
		if size += last.Output.Bytes(); size > MaxPayload {
			m.fail(s, tooBig("the step's output"))
			return nil, false
		}
		outputs[i] = m.read(s.run, last.Output)
	}
	return outputs, true
}

// resume takes up the blocks of a step that a retry has made pending again.
func (m *machine) resume(s *openStep) {
	m.started(s, "resumes")
	stopped := m.inside(s)
	for _, inner := range stopped {
		m.pend(inner)
	}
	if len(stopped) == 0 {
		m.proceed(s, "")
	}
}
