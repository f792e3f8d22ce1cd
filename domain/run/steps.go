package run

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/domain/workflow"
)

// openStep is a step with its place in the definition.
type openStep struct {
	*Step
	run *openRun
	def *workflow.Step
	at  position

	new, changed bool
	wasBusy      bool
	awaited      string
	used         usage
}

// position is the turn or item of each repeater around a step.
type position []int

func (p position) then(index int) position { return append(slices.Clip(p), index) }

// key names the instance of a step that is at, or around, the position.
func (p position) key(def *workflow.Step) string {
	key := []byte(def.ID)
	for _, index := range p[:len(def.Repeaters)] {
		key = strconv.AppendInt(append(key, '.'), int64(index), 10)
	}
	return string(key)
}

func positionOf(key string) (at position) {
	for _, part := range strings.Split(key, ".")[1:] {
		index, _ := strconv.Atoi(part)
		at = append(at, index)
	}
	return at
}

// load returns a step for each key: nil where there is none.
func (m *machine) load(r *openRun, keys ...string) []*openStep {
	var unknown []string
	for _, key := range keys {
		if _, known := m.steps[Ref{r.ID, key}]; !known && !r.new {
			unknown, m.steps[Ref{r.ID, key}] = append(unknown, key), nil
		}
	}
	if len(unknown) > 0 {
		for _, s := range must(m.stored.Steps(r.ID, unknown)) {
			m.steps[s.Ref] = &openStep{Step: s, run: r, def: r.workflow.Step(s.ID()), at: positionOf(s.Key), wasBusy: s.isBusy(), awaited: s.Awaited()}
		}
	}
	steps := make([]*openStep, len(keys))
	for i, key := range keys {
		steps[i] = m.steps[Ref{r.ID, key}]
	}
	return steps
}

func (m *machine) step(r *openRun, key string) *openStep { return m.load(r, key)[0] }

// around returns the instance of a step that holds s.
func (m *machine) around(s *openStep, def *workflow.Step) *openStep {
	return m.step(s.run, s.at.key(def))
}

func (m *machine) touch(s *openStep) {
	if !s.changed {
		s.changed, m.changed = true, append(m.changed, s)
	}
}

// tally brings the run's counts up to date with a changed step.
func (s *openStep) tally() {
	r := s.run
	if busy := s.isBusy(); busy != s.wasBusy {
		if r.changed = true; busy {
			r.Busy++
		} else {
			r.Busy--
		}
	}
	if awaited := s.Awaited(); awaited != s.awaited {
		if r.changed = true; awaited != "" {
			r.WaitingFor = added(r.WaitingFor, awaited, 1)
		} else {
			r.WaitingFor = added(r.WaitingFor, s.awaited, -1)
		}
	}
}

// schedule makes a step's instance, to begin in its turn.
func (m *machine) schedule(r *openRun, def *workflow.Step, at position, after string) {
	r.Steps++
	s := &openStep{
		Step: &Step{Ref: Ref{r.ID, at.key(def)}, Seq: r.Steps, Kind: def.Kind, After: after, StartedAt: m.now},
		run:  r, def: def, at: at, new: true,
	}
	if owner := def.In.Owner; owner != nil {
		s.Parent = at.key(owner)
	}
	m.steps[s.Ref] = s
	m.pend(s)
}

func (m *machine) pend(s *openStep) {
	m.touch(s)
	s.Status, s.Due = Pending, m.now
	m.agenda = append(m.agenda, s)
}

// frontier returns, for each position at which a block has begun and not succeeded, the step that it has come to.
func (m *machine) frontier(r *openRun, block *workflow.Block, positions []position) (reached []*openStep) {
	for _, def := range block.Steps {
		steps := m.load(r, keysAt(def, positions)...)
		positions = nil
		for _, s := range steps {
			if s != nil && s.Status == Succeeded {
				positions = append(positions, s.at)
			} else if s != nil {
				reached = append(reached, s)
			}
		}
	}
	return reached
}

func keysAt(def *workflow.Step, positions []position) []string {
	keys := make([]string, len(positions))
	for i, at := range positions {
		keys[i] = at.key(def)
	}
	return keys
}

// inside is the frontier of the blocks that a step is running.
func (m *machine) inside(s *openStep) (reached []*openStep) {
	for _, block := range s.def.Phase(s.Phase) {
		positions := []position{s.at}
		if block.Repeats() && s.Kind == workflow.Loop {
			positions = []position{s.at.then(s.Done)}
		} else if block.Repeats() {
			positions = s.itemPositions()
		}
		reached = append(reached, m.frontier(s.run, block, positions)...)
	}
	return reached
}

func (s *openStep) itemPositions() []position {
	positions := make([]position, s.Launched)
	for i := range positions {
		positions[i] = s.at.then(i)
	}
	return positions
}
