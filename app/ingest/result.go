package ingest

import (
	"fmt"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
)

const maxRejectionsListed = 1000

// Result says what became of a request's signals.
type Result struct {
	Accepted      int
	SampledOut    int
	RejectedCount int
	Rejected      []Rejection // the first of them
}

// Rejection is a signal that was not stored.
type Rejection struct {
	Kind   signal.Kind
	Index  int // among the request's signals of its kind
	Reason error
}

func (r *Result) reject(kind signal.Kind, index int, reason error) {
	if r.RejectedCount++; len(r.Rejected) < maxRejectionsListed {
		r.Rejected = append(r.Rejected, Rejection{kind, index, reason})
	}
}

// Summary words the rejections for a protocol that has room for one message.
func (r *Result) Summary() string {
	if r.RejectedCount == 0 {
		return ""
	}
	first := fmt.Sprintf("%s %d: %v", r.Rejected[0].Kind, r.Rejected[0].Index, r.Rejected[0].Reason)
	if r.RejectedCount == 1 {
		return first
	}
	return fmt.Sprintf("%s (and %d more)", first, r.RejectedCount-1)
}

type tally map[tallyKey]int

type tallyKey struct {
	kind    signal.Kind
	outcome ports.Outcome
}

func (t tally) add(kind signal.Kind, outcome ports.Outcome) { t[tallyKey{kind, outcome}]++ }
