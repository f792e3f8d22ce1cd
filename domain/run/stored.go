package run

import (
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// Stored is the state that a command starts from. What is not stored reads as nil or "", with no
// error, and each Run and Step is the caller's own copy.
type Stored interface {
	Definitions
	Runs
	Blobs
	Inbox
	Queues
}

// Definitions finds workflows.
type Definitions interface {
	// Definition takes the version 0 for the latest.
	Definition(project, name string, version int) (*workflow.Version, error)
}

// Runs finds runs and their steps.
type Runs interface {
	// Run, within an update, keeps every other update from the run's family until this one ends.
	// An update that takes several families takes them in the order of their ids.
	Run(id string) (*Run, error)
	// RunHolding returns the id of the run that holds an idempotency key.
	RunHolding(project, idempotencyKey string) (string, error)
	// Steps returns those that exist, in any order.
	Steps(runID string, keys []string) ([]*Step, error)
}

// Blobs finds large payloads.
type Blobs interface {
	// Blob fails for one that is not stored.
	Blob(root, ref string) (value.Value, error)
}

// Inbox matches signals and the steps that wait for them.
type Inbox interface {
	// NextMessage returns the first signal of a name whose Seq is greater than after.
	NextMessage(runID, name string, after int) (*Message, error)
	// HasMessage reports whether a signal of the name came with the idempotency key.
	HasMessage(runID, name, idempotencyKey string) (bool, error)
	// Waiter returns the key of the step with the least Seq that waits for a signal.
	Waiter(runID, name string) (string, error)
}

// Queues finds tasks for workers.
type Queues interface {
	// Queued returns up to limit queued steps in the wanted lanes, longest waiting first.
	// It may pass over those that another update is taking.
	Queued(wanted Wanted, limit int) ([]Ref, error)
}

// Wanted is the lanes that a worker serves.
type Wanted struct {
	Reach tenancy.Reach
	Queue string
	Tasks []string // none for any
}

// Has reports whether the worker serves a lane.
func (w Wanted) Has(lane Lane) bool {
	return lane.Queue == w.Queue && w.Reach.Covers(lane.Project) && (len(w.Tasks) == 0 || slices.Contains(w.Tasks, lane.Task))
}

// Changes is what a command leaves to store, all or nothing.
type Changes struct {
	NewRuns, Runs   []*Run
	NewSteps, Steps []*Step
	Histories       []History
	Messages        []Message
	DroppedBlobs    []Blob // they go before Blobs come
	Blobs           []Blob // one may be stored already
	Spans           []Span // for the outbox
	News
}

// News is what a change means to those who wait.
type News struct {
	Queued map[Lane]int // how many steps have joined each lane
	Due    time.Time    // the earliest that a changed step is due
	Traced bool         // the outbox has grown
	Missed bool         // steps may have joined any lane
}

// History is the events that one command adds to one run.
type History struct {
	RunID  string
	Events []Event
}
