package ports

import (
	"context"
	"iter"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// SubjectFinder finds what erasing a person would touch: each trace that has ever named one of
// the identifiers, even if only its records are left, and whatever erasure.Target covers with those.
type SubjectFinder interface {
	// FindSubject counts it. With nothing stored it counts zeros.
	FindSubject(ctx context.Context, project tenancy.Project, identifiers []string) (erasure.Finding, error)
	// SubjectSignals yields it, spans as they are served. An error ends the sequence.
	SubjectSignals(ctx context.Context, project tenancy.Project, identifiers []string) iter.Seq2[signal.Signal, error]
	// Census tells what a search for hashed, or else clear, identifiers cannot find.
	Census(ctx context.Context, project tenancy.Project, hashed bool) (erasure.Census, error)
}

// BeforeRemoval runs once a removal knows its target and, where the store has transactions, within its own. It may run twice.
type BeforeRemoval func(context.Context, erasure.Target) error

// Remover removes signals, and with them their index entries and their part in totals.
// If before fails, nothing is removed. No other project changes.
type Remover interface {
	// EraseSubject removes what FindSubject would count, and has Write refuse those traces until a time.
	EraseSubject(ctx context.Context, project tenancy.Project, identifiers []string, refuseUntil time.Time, before BeforeRemoval) (erasure.Finding, error)
	// DeleteTrace removes a trace and what hangs on it, even if only that is left.
	DeleteTrace(ctx context.Context, project tenancy.Project, traceID string, before BeforeRemoval) (erasure.Counts, error)
	// Scrub does what the backend allows to rid its files of the bytes of all that was removed.
	Scrub(ctx context.Context) (erasure.Scrubbed, error)
}

// DerivedEraser is a module that keeps something made from signals, and so registers with erasure and deletion.
type DerivedEraser interface {
	// EraseDerived removes what came from the target. It runs before the signals go, and an
	// error keeps them, so that repeating the removal can still find what they point to.
	EraseDerived(ctx context.Context, project tenancy.Project, target erasure.Target) error
}

// Sweeper removes what has grown old.
type Sweeper interface {
	// Sweep removes each whole trace whose ReceivedAt, and each record whose erasure.AgesFrom, is before the cut-off.
	// A record that outlives its trace stays erasable, and is given the trace's id if it named only a span.
	// It works in small transactions; stopped part-way, it counts what it did, and a repeat finishes.
	Sweep(ctx context.Context, project tenancy.Project, cutoff time.Time) (erasure.Counts, error)
	// ForgetErased drops, in every project, the erased traces that are no longer refused.
	ForgetErased(ctx context.Context, now time.Time) error
}

// Ledger is what a store remembers for erasure's sake, and a move to another store must carry along.
type Ledger interface {
	// Marks yields a project's marks. A link that a trace's own spans still show may be left out.
	Marks(ctx context.Context, project tenancy.Project) iter.Seq2[erasure.Mark, error]
	// RestoreMarks adds marks. One that is there already is not an error.
	RestoreMarks(ctx context.Context, project tenancy.Project, marks []erasure.Mark) error
}
