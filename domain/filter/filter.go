// Package filter says which signals a reader wants, in which order, and from
// where to go on. Its Admits methods define what each store's queries must do.
package filter

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// Window is the time from From up to, but not including, To. A zero end is open.
type Window struct{ From, To time.Time }

// Holds reports whether t lies in the window.
func (w Window) Holds(t time.Time) bool {
	return !t.Before(w.From) && (w.To.IsZero() || t.Before(w.To))
}

// Range includes both its ends. A nil end is open.
type Range[T cmp.Ordered] struct{ Min, Max *T }

// IsSet reports whether the range bounds anything.
func (r Range[T]) IsSet() bool { return r.Min != nil || r.Max != nil }

// Holds reports whether v lies in the range. An unknown value lies only in one that is not set.
func (r Range[T]) Holds(v *T) bool {
	return (r.Min == nil || v != nil && *v >= *r.Min) && (r.Max == nil || v != nil && *v <= *r.Max)
}

// Score wants a trace to have a score of this name, if one is given, within the range.
type Score struct {
	Name  string
	Value Range[float64]
}

// IsSet reports whether any score is asked for.
func (s Score) IsSet() bool { return s.Name != "" || s.Value.IsSet() }

// Admits reports whether one of a trace's scores fits.
func (s Score) Admits(scores []*signal.Score) bool {
	return !s.IsSet() || slices.ContainsFunc(scores, func(score *signal.Score) bool {
		return Is(s.Name, score.Name) && s.Value.Holds(&score.Value)
	})
}

// Traces selects traces. Each field that is set must hold; the Window is on the start.
type Traces struct {
	Window
	Correlation signal.Correlation
	TraceID     string
	Name        string
	Model       string
	Tool        string
	Tag         string
	Failed      *bool
	Duration    Range[time.Duration]
	Cost        Range[signal.Money]
	Score       Score
	Text        *search.Query

	// Only lists of traces heed these two.
	Among    *IDSet
	Received Window // on the arrival of its latest span
}

// Admits checks all but Tool, Score and Text, which need more than the projection.
func (f Traces) Admits(t *trace.Trace) bool {
	return f.Holds(t.StartedAt) && t.Correlation.Has(f.Correlation) && Is(f.TraceID, t.ID) && Is(f.Name, t.Name) &&
		(f.Model == "" || t.Models[f.Model] > 0) && (f.Tag == "" || slices.Contains(t.Tags, f.Tag)) &&
		(f.Failed == nil || *f.Failed == t.Failed) && f.Duration.Holds(new(t.Duration())) && f.Cost.Holds(t.KnownCost()) &&
		(f.Among == nil || (*f.Among)[t.ID]) && f.Received.Holds(t.ReceivedAt)
}

// IsDoubtful reports whether an index of words can have offered a trace in error, so that its
// payloads must be checked: for a phrase, or because it is revised, which is to have a replaced span.
func (f Traces) IsDoubtful(revised bool) bool {
	return f.Text != nil && (revised || f.Text.NeedsPayload())
}

// AdmitsTools reports whether one of a trace's spans calls the Tool, if one is wanted.
func (f Traces) AdmitsTools(spans []*signal.Span) bool {
	return f.Tool == "" || slices.ContainsFunc(spans, func(s *signal.Span) bool { return s.Type == signal.ToolCall && s.Tool == f.Tool })
}

// Spans selects spans. The trace filters apply to the span itself, but for Tool, Tag and Score, which are its trace's.
type Spans struct {
	Traces
	Type signal.SpanType
}

// Admits checks a served span of t against all but Tool and Score.
func (f Spans) Admits(t *trace.Trace, s *signal.Span) bool {
	return f.Holds(s.StartedAt) && s.Correlation.Has(f.Correlation) && Is(f.Name, s.Name) && Is(f.Model, s.Model) &&
		Is(f.Type, s.Type) && Is(f.TraceID, s.TraceID) && (f.Tag == "" || slices.Contains(t.Tags, f.Tag)) &&
		(f.Failed == nil || *f.Failed == s.Failed) && f.Duration.Holds(new(s.Duration())) && f.Cost.Holds(s.Cost) &&
		(f.Text == nil || f.Text.Matches(search.SpanTexts(nil, s)))
}

// Records selects records of one kind. The Window is on the timestamp.
type Records struct {
	Kind signal.Kind
	Window
	Correlation signal.Correlation
	Label       string
	TraceID     string
	SpanID      string
	Text        *search.Query // for logs
}

// Admits checks every field.
func (f Records) Admits(r signal.Record) bool {
	h := r.Head()
	return r.Kind() == f.Kind && f.Holds(h.Timestamp) && h.Correlation.Has(f.Correlation) && Is(f.Label, r.Label()) &&
		Is(f.TraceID, h.TraceID) && Is(f.SpanID, h.SpanID) && f.admitsText(r)
}

func (f Records) admitsText(r signal.Record) bool {
	log, isLog := r.(*signal.Log)
	return f.Text == nil || isLog && f.Text.Matches(search.LogTexts(nil, log))
}

// Is reports whether a text is the one that a filter wants, if it wants any.
func Is[T ~string](wanted, got T) bool { return wanted == "" || wanted == got }
