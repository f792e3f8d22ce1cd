// Package signal defines the six things that mcpd records: spans, logs,
// metrics, scores, feedback and aspect notes.
package signal

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/value"
)

// Kind names one of the six signals.
type Kind string

// The kinds, as rejections and exports name them.
const (
	KindSpan     Kind = "span"
	KindLog      Kind = "log"
	KindMetric   Kind = "metric"
	KindScore    Kind = "score"
	KindFeedback Kind = "feedback"
	KindNote     Kind = "aspect_note"
)

// Kinds lists all six.
var Kinds = []Kind{KindSpan, KindLog, KindMetric, KindScore, KindFeedback, KindNote}

// RecordKinds lists all but the span.
var RecordKinds = Kinds[1:]

// The most that one request may hold, checked before it is decoded.
const (
	MaxSignals = 100_000
	MaxValues  = 2_000_000
)

// Signal is a *Span, a Record, or an *Unreadable in the place of one.
type Signal interface {
	Kind() Kind
	Base() *Common
	// Normalize puts ids, times and defaults in their stored form, or says why the signal cannot be stored.
	Normalize() error
}

// Common is what every signal carries.
type Common struct {
	Project     string // as the sender named it, if it did
	TraceID     string
	SpanID      string
	Correlation Correlation
	Origin      *Origin // nil for native signals
	ReceivedAt  time.Time
}

// Base gives generic code the common part of any signal.
func (c *Common) Base() *Common { return c }

// Anchor is the id that ties a signal to a trace: the trace's own, else a span's. The two differ in length.
func (c *Common) Anchor() string { return cmp.Or(c.TraceID, c.SpanID) }

// Origin is the OTLP resource and scope that sent a signal. The signals of one request share it.
type Origin struct {
	Resource value.Object
	Scope    value.Object // {name, version, attributes}
}

// Unreadable stands for a signal that could not be decoded, so that it is rejected in its place and costs no other.
type Unreadable struct {
	Common
	Of     Kind
	Reason string // never quotes a payload
}

// Kind is the kind that the sender meant.
func (u *Unreadable) Kind() Kind { return u.Of }

// Normalize always fails, with the reason.
func (u *Unreadable) Normalize() error { return errors.New(u.Reason) }

// YieldAll hands signals, or else an error, to a sequence's consumer, and reports whether to go on.
func YieldAll[S Signal](yield func(Signal, error) bool, signals []S, err error) (more bool) {
	if err != nil {
		yield(nil, err)
		return false
	}
	return !slices.ContainsFunc(signals, func(s S) bool { return !yield(s, nil) })
}
