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

// outcomes builds a Result, and counts by kind for the meter.
type outcomes struct {
	Result
	counts map[countKey]int
}

type countKey struct {
	kind    signal.Kind
	outcome ports.Outcome
}

func (o *outcomes) accept(s placed) {
	o.Accepted++
	o.counts[countKey{s.Kind(), ports.Accepted}]++
}

func (o *outcomes) sampleOut(s placed) {
	o.SampledOut++
	o.counts[countKey{s.Kind(), ports.SampledOut}]++
}

func (o *outcomes) reject(s placed, reason error) {
	o.Reject(Rejection{s.Kind(), s.index, reason})
	o.counts[countKey{s.Kind(), ports.Rejected}]++
}

// Reject counts a rejection, and lists it while there is room.
func (r *Result) Reject(rejection Rejection) {
	if r.RejectedCount++; len(r.Rejected) < maxRejectionsListed {
		r.Rejected = append(r.Rejected, rejection)
	}
}
