// Package run is the state machine of durable runs: Apply takes what is stored, a time and a
// command, and returns what to store. It reads only the steps that a command touches.
//
// A step goes through these states. Any that has not ended can be cancelled, and a retry of
// the run takes a failed or cancelled one back to pending.
//
//	task                 pending → queued → running → succeeded | failed
//	                                 ↑ ↖ retrying ↙ │
//	                                 └─ lease expired ┘
//	sleep, wait, child   pending → waiting → succeeded | failed
//	the others           pending → running → succeeded | failed
//
// A step whose on_error or on_timeout steps are under way is running, whatever its kind.
//
// The stores keep Run, Step, Event and Span by their fields' names, so renaming one changes the stored format.
package run

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/expression"
	"github.com/mcpd/mcpd/domain/workflow"
)

// The limits of a run.
const (
	MaxPayload = expression.MaxResult
	MaxEvents  = 50_000
	MaxDepth   = 16 // of child runs
	// MaxExpiries ends a task that kills each worker that takes it. Expired leases do not use up its attempts.
	MaxExpiries = 25
)

// Status is where a run or a step stands. A run is never pending, queued or retrying.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Queued    Status = "queued"
	Running   Status = "running"
	Retrying  Status = "retrying"
	Waiting   Status = "waiting"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Ended reports whether nothing more happens without a retry.
func (s Status) Ended() bool { return s == Succeeded || s == Failed || s == Cancelled }

// Run is all of a run but its steps and history. Its maps are replaced, never changed, so a copy is a snapshot.
type Run struct {
	ID         string
	Project    string
	Definition string
	Version    int
	Status     Status

	Input, State, Output Payload
	Error                *Failure

	Correlation    map[string]string
	Subject        string // the user id as the traces hold it, so that a digest finds the run too
	IdempotencyKey string

	Parent       Ref
	ParentSpanID string
	Depth        int

	StartedAt, UpdatedAt, EndedAt time.Time

	Steps, Events int            // how many there are
	Busy          int            // its steps that wait for nothing but a worker or their turn
	WaitingFor    map[string]int // its waiting steps, by signal
	Taken         map[string]int // the Seq of the last signal of each name that a step took
}

// Root is the id of the run that heads a run's family: a child's id is the root's and a suffix.
// A root's id is 32 hex digits, and is the id of the family's trace too.
func Root(runID string) string {
	root, _, _ := strings.Cut(runID, "-")
	return root
}

// NewID begins with the time, so that a store adds each run's rows beside the last one's.
func NewID(now time.Time, random [10]byte) string {
	return fmt.Sprintf("%012x%x", now.UnixMilli(), random)
}

// SpanID is the id of the run's own span.
func (r *Run) SpanID() string { return digest(8, r.ID) }

// Ref names a step of a run.
type Ref struct{ RunID, Key string }

// Step is one instance of a step of the definition. Like a Run, a copy of it is a snapshot.
type Step struct {
	Ref
	Seq    int // its place among the run's steps, from 1
	Kind   workflow.Kind
	Status Status
	Parent string // the key of the step that holds it
	After  string // the key of the step whose end it waited for

	Input, Output Payload
	Error         *Failure // it stays on a step that recovered
	Readings      []Reading

	StartedAt, EndedAt time.Time
	Due                time.Time // when a Tick has work to do on it

	Attempt   int       // it only grows, and so fences off the holders of earlier leases
	AttemptAt time.Time // when the attempt began or, while the step is queued, when it joined the queue

	Lane               Lane
	Lease              Lease
	Failures, Expiries int
	Refused            int // the last attempt that its worker reported as failed

	Signal  string
	Took    int // the Seq of the signal that it got
	ChildID string

	Phase                 string // which of its blocks run
	Items, Launched, Done int
	Latest                map[string]string // of an outermost loop: by id, the key of the step in it that last succeeded
}

// ID is the step's id in the definition.
func (r Ref) ID() string {
	id, _, _ := strings.Cut(r.Key, ".")
	return id
}

// SpanID is the id of the latest attempt's span, or "" before the first.
func (s *Step) SpanID() string {
	if s.Attempt == 0 {
		return ""
	}
	return digest(8, s.RunID, s.Key, strconv.Itoa(s.Attempt))
}

// Awaited is the signal that the step waits for now, or "".
func (s *Step) Awaited() string {
	if s.Status != Waiting {
		return ""
	}
	return s.Signal
}

func (s *Step) isLeased() bool {
	return s.Kind == workflow.Task && s.Status == Running && s.Phase == ""
}

func (s *Step) isBusy() bool {
	return s.Status == Pending || s.Status == Queued || s.Status == Retrying || s.isLeased()
}

// Lane is all that decides which workers may take a task.
type Lane struct{ Queue, Project, Task string }

// Lease is a worker's hold on the latest attempt.
type Lease struct {
	Millis  int64 // by how much a heartbeat extends it
	Until   time.Time
	Started bool
}

// The codes of failures.
const (
	TaskFailed      = "task_failed"
	TimedOut        = "timeout"
	LeaseExpired    = "lease_expired"
	BadExpression   = "expression"
	OverLimit       = "limit"
	ChildFailed     = "child_failed"
	maxMessageBytes = 64 << 10
)

// Failure is why an attempt, a step or a run failed.
type Failure struct {
	Code, Message string
	Step          string // the key of the step at which it arose
	Compensated   bool   // on_error steps have undone work, so the run cannot go on from here
	// Traced stands for a Message that may quote a value. No redaction rule could tell which field that came from.
	Traced string
}

// Reading is the value that an expression, or something that it read, had.
type Reading struct{ Field, Expression, Value string }

func digest(bytes int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:bytes])
}
