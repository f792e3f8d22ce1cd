// Package erasure describes the removal of a person's data.
package erasure

import "github.com/mcpd/mcpd/domain/signal"

// Counts is how many traces, and how many signals of each kind, a removal touched.
type Counts struct {
	Traces  int64
	Signals map[signal.Kind]int64
}

// NewCounts returns zeros.
func NewCounts() Counts { return Counts{Signals: map[signal.Kind]int64{}} }

// Deleted sums the traces and all signals but notes, which a report shows apart.
func (c Counts) Deleted() int64 {
	sum := c.Traces - c.Signals[signal.KindNote]
	for _, n := range c.Signals {
		sum += n
	}
	return sum
}
