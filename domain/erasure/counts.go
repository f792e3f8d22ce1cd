// Package erasure describes the removal of a person's data, of a trace, and of what has grown old.
package erasure

import "github.com/mcpd/mcpd/domain/signal"

// Counts is how many traces, and how many signals of each kind, a removal touched.
type Counts struct {
	Traces, Spans, Logs, Metrics, Scores, Feedback, Notes int64
}

// Count counts one signal.
func (c *Counts) Count(kind signal.Kind) { c.Add(kind, 1) }

// Add counts n signals.
func (c *Counts) Add(kind signal.Kind, n int64) {
	switch kind {
	case signal.KindSpan:
		c.Spans += n
	case signal.KindLog:
		c.Logs += n
	case signal.KindMetric:
		c.Metrics += n
	case signal.KindScore:
		c.Scores += n
	case signal.KindFeedback:
		c.Feedback += n
	case signal.KindNote:
		c.Notes += n
	}
}

// Plus returns the sum of two counts.
func (c Counts) Plus(o Counts) Counts {
	return Counts{c.Traces + o.Traces, c.Spans + o.Spans, c.Logs + o.Logs, c.Metrics + o.Metrics, c.Scores + o.Scores, c.Feedback + o.Feedback, c.Notes + o.Notes}
}

// Deleted sums all but the notes, which a report shows apart.
func (c Counts) Deleted() int64 {
	return c.Traces + c.Spans + c.Logs + c.Metrics + c.Scores + c.Feedback
}

// Rows sums everything.
func (c Counts) Rows() int64 { return c.Deleted() + c.Notes }

// Scrubbed is the result of a scrub.
type Scrubbed struct {
	Complete bool   // no removed byte is left in the store's files
	Note     string // what was done, and what remains
}

// And is the result of scrubbing a second store too.
func (s Scrubbed) And(other Scrubbed) Scrubbed {
	return Scrubbed{Complete: s.Complete && other.Complete, Note: s.Note + " " + other.Note}
}
