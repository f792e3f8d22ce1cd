package ports

import (
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// Forwarder sends what was stored on to somewhere else.
type Forwarder interface {
	// Forward never waits and never fails: what it has no room for, it drops and counts. It does not change the batch.
	Forward(project tenancy.Project, batch redaction.Batch)
}

// ForwardOutcome is what became of a signal that was to be forwarded.
type ForwardOutcome string

// The outcomes.
const (
	Forwarded      ForwardOutcome = "sent"
	DroppedFull    ForwardOutcome = "dropped_queue_full"
	DroppedRefused ForwardOutcome = "dropped_refused" // by the target, for good
	DroppedExpired ForwardOutcome = "dropped_expired" // its retries ran out, or the daemon stopped
	DroppedErased  ForwardOutcome = "dropped_erased"
)

// ForwardMeter counts for the daemon's own metrics.
type ForwardMeter interface {
	CountForwarded(outcome ForwardOutcome, n int)
}
