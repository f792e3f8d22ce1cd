package erasure

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
)

// RefusalPeriod is how long an erased trace's late signals are refused, so that a retrying exporter cannot bring it back.
const RefusalPeriod = 24 * time.Hour

// AgesByReceipt reports whether records of a kind age from their arrival. A judgement ages from when it was made.
func AgesByReceipt(kind signal.Kind) bool { return kind == signal.KindLog || kind == signal.KindMetric }

// AgesFrom is the time that retention measures a record's age from.
func AgesFrom(r signal.Record) time.Time {
	if AgesByReceipt(r.Kind()) {
		return r.Head().ReceivedAt
	}
	return r.Head().Timestamp
}
