package signal

import (
	"time"

	"github.com/mcpd/mcpd/domain/value"
)

// Record is any signal but a span: a *Log, *Metric, *Score, *Feedback or *Note.
type Record interface {
	Signal
	Head() *Header
	// Label is what a list of this kind is filtered by: a level, a name or an aspect.
	Label() string
}

// Header is what every Record carries. A record sent again with the same ID replaces the first.
type Header struct {
	Common
	ID        string
	Timestamp time.Time
}

// Head gives generic code the header of any record.
func (h *Header) Head() *Header { return h }

// Levels lists a log's levels, lowest first.
var Levels = []string{"trace", "debug", "info", "warn", "error", "fatal"}

// Log is one log line.
type Log struct {
	Header
	Level   string
	Message string
	Fields  value.Object
	// Input and Output are messages of the model call that SpanID names, for senders that leave the span bare.
	Input, Output value.Array
}

// MetricKind says how a metric's points add up.
type MetricKind string

// The metric kinds.
const (
	Counter       MetricKind = "counter"
	Gauge         MetricKind = "gauge"
	HistogramKind MetricKind = "histogram"
)

// Metric is one point of a metric.
type Metric struct {
	Header
	Name       string
	Type       MetricKind
	Value      value.Value // a Number, or what value.Float gives for NaN and the infinities; nil for a histogram
	Histogram  *Histogram
	Unit       string
	Labels     value.Object
	Cumulative bool      // the point restates everything since StartedAt, rather than since the last point
	StartedAt  time.Time // zero when unknown
}

// Histogram counts observations. Counts has one more entry than Bounds, the
// buckets' inclusive upper ends, or both are empty. All its floats are finite.
type Histogram struct {
	Count    int64
	Sum      float64
	Min, Max *float64
	Bounds   []float64
	Counts   []int64
}

// Score is a program's judgement of a trace or span.
type Score struct {
	Header
	Name     string
	Value    float64
	Reason   string
	Scorer   string
	Metadata value.Object
}

// Feedback is a person's judgement of a trace or span.
type Feedback struct {
	Header
	Name     string
	Value    value.Value // a Number, Bool or String; nil when there is only a comment
	Comment  string
	AuthorID string
	Metadata value.Object
}

// Aspects lists what a note can be about.
var Aspects = []string{"goal", "sentiment", "behavior", "outcome"}

// Note is one sentence about one aspect of a trace.
type Note struct {
	Header
	Aspect string
	Text   string
}

func (*Log) Kind() Kind      { return KindLog }
func (*Metric) Kind() Kind   { return KindMetric }
func (*Score) Kind() Kind    { return KindScore }
func (*Feedback) Kind() Kind { return KindFeedback }
func (*Note) Kind() Kind     { return KindNote }

func (l *Log) Label() string      { return l.Level }
func (m *Metric) Label() string   { return m.Name }
func (s *Score) Label() string    { return s.Name }
func (f *Feedback) Label() string { return f.Name }
func (n *Note) Label() string     { return n.Aspect }
