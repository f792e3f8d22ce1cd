package ports

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/workflow"
)

// RunStore is all that a backend does for durable runs.
type RunStore interface {
	WorkflowRegistry
	RunUpdater
	RunReader
	RunTimers
	RunOutbox
	RunRemover
}

// WorkflowRegistry keeps every version of each project's workflows.
type WorkflowRegistry interface {
	// RegisterWorkflow stores the next version of a name, unless the latest has the same text. Then it returns that.
	RegisterWorkflow(ctx context.Context, project tenancy.Project, w *workflow.Workflow, now time.Time) (_ *workflow.Version, created bool, _ error)
	// Workflow takes the version 0 for the latest, and returns nil for one that is not stored.
	Workflow(ctx context.Context, project tenancy.Project, name string, version int) (*workflow.Version, error)
	// Workflows lists the latest version of each, by name.
	Workflows(ctx context.Context, project tenancy.Project) ([]*workflow.Version, error)
}

// RunUpdater changes runs.
type RunUpdater interface {
	// UpdateRuns returns once the changes that decide gives are durable. If decide fails, nothing
	// is stored and its error comes back. It may run twice.
	UpdateRuns(ctx context.Context, decide func(run.Stored) (run.Outcome, error)) (run.Outcome, error)
	// WatchRuns has listen told of each update from now on, after it is stored, in place of any earlier listener.
	// Of other daemons' updates it is told only what they queue. It must not block.
	WatchRuns(listen func(run.News))
}

// RunReader reads runs.
type RunReader interface {
	// ReadRuns gives read a snapshot, which is valid until it returns.
	ReadRuns(ctx context.Context, read func(run.Snapshot) error) error
}

// RunTimers finds the steps that time has work for.
type RunTimers interface {
	// DueSteps returns up to limit steps that are due by now, earliest first, and when the next one is: zero if none.
	DueSteps(ctx context.Context, now time.Time, limit int) (due []run.Ref, next time.Time, _ error)
}

// RunOutbox holds the spans of runs until they are in the trace store.
type RunOutbox interface {
	// DrainOutbox hands deliver the oldest spans, if there are any, and removes them if it succeeds. It says whether
	// it left some for their number or size. No other drain, and no removal, overlaps it on any daemon.
	DrainOutbox(ctx context.Context, deliver func([]*signal.Span) error) (more bool, _ error)
}

// RunRemover removes finished runs, each with its children, steps, events, signals, payloads and
// spans in the outbox. A child is finished when its root is. No other project changes.
type RunRemover interface {
	// FindRuns tells what EraseRuns would do.
	FindRuns(ctx context.Context, project tenancy.Project, person run.Person) (erasure.Runs, error)
	// EraseRuns removes a person's finished runs. Of the others it removes only the spans in the outbox.
	EraseRuns(ctx context.Context, project tenancy.Project, person run.Person) (erasure.Runs, error)
	// SweepRuns removes, in small transactions, the runs that finished before the cut-off. It counts their roots.
	SweepRuns(ctx context.Context, project tenancy.Project, cutoff time.Time) (int, error)
	// Scrub does what the backend allows to rid its files of the bytes of all that was removed.
	Scrub(ctx context.Context) (erasure.Scrubbed, error)
}

// RunSpanSink takes the spans of runs into the traces.
type RunSpanSink interface {
	// IngestRunSpans redacts and stores spans, each in the project that it names. None is sampled out or rate-limited.
	IngestRunSpans(ctx context.Context, spans []*signal.Span) error
}
