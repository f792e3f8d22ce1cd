// Package workflow reads and checks the definitions that durable runs follow.
package workflow

import (
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/expression"
)

// Kind says what a step does.
type Kind string

// The kinds.
const (
	Task     Kind = "task"
	Sleep    Kind = "sleep"
	Wait     Kind = "wait"
	Set      Kind = "set"
	Branch   Kind = "branch"
	Loop     Kind = "loop"
	Parallel Kind = "parallel"
	Map      Kind = "map"
	Child    Kind = "child"
)

// DefaultQueue is the queue of a task, or of a claim, that names none.
const DefaultQueue = "default"

// Workflow is a checked definition. It never changes, so runs share it.
type Workflow struct {
	Name   string
	Text   []byte // compact JSON
	Body   *Block
	Output *expression.Expression // nil for the last step's

	steps []*Step
	byID  map[string]*Step
}

// Version is a workflow as a project has registered it.
type Version struct {
	Project   string
	Name      string
	Number    int
	CreatedAt time.Time
	Workflow  *Workflow // nil in a list
}

// The phases that are not a case of a branch, which is named like cases[0].
const (
	BodyPhase      = "steps"
	BranchesPhase  = "branches"
	ElsePhase      = "else"
	OnErrorPhase   = "on_error"
	OnTimeoutPhase = "on_timeout"
)

// Block is steps that run one after another. Only a handler's may be empty.
type Block struct {
	Owner *Step  // nil for the workflow's own
	Phase string // the owner is in one phase at a time, and runs that phase's blocks
	Name  string // of a parallel's branch
	When  *expression.Expression
	Steps []*Step
}

// Repeats reports whether the block runs once for each turn or item.
func (b *Block) Repeats() bool { return b.Owner != nil && b.Phase == BodyPhase }

// Step is one step of a definition. Only its kind's fields are set.
type Step struct {
	ID        string
	Kind      Kind
	In        *Block
	Next      *Step   // in its block
	Repeaters []*Step // the loops and maps whose bodies hold it, outermost first
	Blocks    []*Block
	Rethrow   bool

	Task, Queue string
	Retry       Retry
	Input       *expression.Expression // nil for the run's
	Timeout     time.Duration          // 0 for none
	Duration    time.Duration
	Until       *expression.Expression
	Signal      string
	Values      []Assignment
	While       *expression.Expression // nil for always
	Max         int
	Items       *expression.Expression
	Concurrency int
	Definition  string
	Version     int // 0 for the latest

	opens, closes int // where its text begins and ends, counted in steps
}

// Assignment writes one key of the state.
type Assignment struct {
	Key   string
	Value *expression.Expression
}

// Retry says how often a task may fail.
type Retry struct {
	Attempts            int
	Backoff, MaxBackoff time.Duration
}

// Pause is the wait after a number of failures. A jitter from 0 to 1 moves it by up to a fifth either way.
func (r Retry) Pause(failures int, jitter float64) time.Duration {
	pause := r.Backoff
	for ; failures > 1 && pause < r.MaxBackoff; failures-- {
		pause *= 2
	}
	return time.Duration(float64(min(pause, r.MaxBackoff)) * (0.8 + 0.4*jitter))
}

// Step returns nil for an id that the workflow lacks.
func (w *Workflow) Step(id string) *Step { return w.byID[id] }

// All lists the steps at every depth, as they are written.
func (w *Workflow) All() []*Step { return w.steps }

// Phase returns the blocks of one phase.
func (s *Step) Phase(phase string) []*Block {
	return slices.DeleteFunc(slices.Clone(s.Blocks), func(b *Block) bool { return b.Phase != phase })
}
