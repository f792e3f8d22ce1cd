// Package admission decides how much of what is sent gets in: sampling, and the ingest limit.
package admission

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// Policy is one project's settings.
type Policy struct {
	SampleRate float64 // the share of traces kept
	Limit      float64 // signals a second; 0 for no limit
}

// Keeps decides from the trace id alone, so that replicas agree and a trace is kept whole.
// The id is hashed because not every sender draws it at random.
func (p Policy) Keeps(traceID string) bool {
	if p.SampleRate >= 1 {
		return true
	}
	sum := sha256.Sum256([]byte(traceID))
	return float64(binary.BigEndian.Uint64(sum[:])>>11)/(1<<53) < p.SampleRate
}

// Allowance is a project's use of its limit: a bucket that holds one second of signals. The zero value is full.
type Allowance struct{ fullAt time.Time }

// Wait returns how long until n signals fit, or 0. A batch larger than the bucket
// fits when it is full and leaves a debt, since its sender cannot make it smaller.
func (a Allowance) Wait(p Policy, n int, now time.Time) time.Duration {
	if a.IsFull(now) {
		return 0
	}
	return max(0, a.fullAt.Sub(now)+min(p.cost(n), time.Second)-time.Second)
}

// Spend returns the allowance after n signals.
func (a Allowance) Spend(p Policy, n int, now time.Time) Allowance {
	if a.IsFull(now) {
		a.fullAt = now
	}
	return Allowance{a.fullAt.Add(p.cost(n))}
}

// IsFull reports whether nothing of the limit is in use.
func (a Allowance) IsFull(now time.Time) bool { return !a.fullAt.After(now) }

func (p Policy) cost(n int) time.Duration {
	const longest = 100 * 365 * 24 * time.Hour // an overflow would turn the debt into credit
	return time.Duration(min(float64(n)/p.Limit*float64(time.Second), float64(longest)))
}
