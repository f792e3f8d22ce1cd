// Package ports holds the interfaces that use cases need, in domain terms.
// Each comment is a contract, and test/contract holds every store to it.
package ports

import (
	"context"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// SignalWriter stores signals. It takes a batch that only the redactor can make.
type SignalWriter interface {
	// Write returns once the whole batch is durable and readable. A span or record replaces an
	// earlier one with its ids. A store that is busy, full or down gives fault.Unavailable.
	// It leaves out the signals of erased traces that are still refused at their ReceivedAt, and returns their anchors.
	Write(ctx context.Context, project tenancy.Project, batch redaction.Batch) (refused map[string]bool, err error)
}

// Outcome is what became of a signal.
type Outcome string

// The outcomes.
const (
	Accepted   Outcome = "accepted"
	SampledOut Outcome = "sampled_out"
	Rejected   Outcome = "rejected"
)

// IngestMeter counts signals for the daemon's own metrics.
type IngestMeter interface {
	CountSignals(kind signal.Kind, outcome Outcome, n int)
}
