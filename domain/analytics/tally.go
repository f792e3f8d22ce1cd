// Package analytics adds traces and calls up: into charts, into the hourly
// rollups that long charts read, and into totals by session and by user.
package analytics

import (
	"time"

	"github.com/mcpd/mcpd/domain/trace"
)

// Tally is what a set of traces, or of calls, adds up to.
type Tally struct {
	Count  int64
	Errors int64
	trace.Totals
	Latency Latency
}

// Observation is one trace or one call, as a Tally counts it.
type Observation struct {
	Failed   bool
	Duration time.Duration
	trace.Totals
}

// OfTrace observes a whole trace.
func OfTrace(t *trace.Trace) Observation { return Observation{t.Failed, t.Duration(), t.Totals} }

// OfCall observes one span.
func OfCall(n *trace.Node) Observation { return Observation{n.Failed, n.Duration(), n.Totals()} }

// Observe adds o, sign times: 1 to count it, -1 to take it back.
func (t *Tally) Observe(o Observation, sign int64) {
	t.Count += sign
	if o.Failed {
		t.Errors += sign
	}
	t.Add(o.Totals, sign)
	t.latency().add(BucketOf(o.Duration), sign)
}

// Merge adds other to t.
func (t *Tally) Merge(other *Tally) {
	t.Count += other.Count
	t.Errors += other.Errors
	t.Add(other.Totals, 1)
	for bucket, count := range other.Latency {
		t.latency().add(bucket, count)
	}
}

// IsZero reports whether all that was added has been taken back.
func (t *Tally) IsZero() bool {
	return t.Count == 0 && t.Errors == 0 && t.Totals == trace.Totals{} && len(t.Latency) == 0
}

func (t *Tally) latency() Latency {
	if t.Latency == nil {
		t.Latency = Latency{}
	}
	return t.Latency
}

func tallyAt[K comparable](tallies map[K]*Tally, key K) *Tally {
	tally := tallies[key]
	if tally == nil {
		tally = &Tally{}
		tallies[key] = tally
	}
	return tally
}
