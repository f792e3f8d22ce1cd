package erasure

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
)

// Target is what one removal is after, within a project.
type Target struct {
	Identifiers []string        // the person's stored ids; none when a trace is deleted
	TraceIDs    map[string]bool // the traces that go whole
	SpanIDs     map[string]bool // their spans
}

// Covers reports whether a signal goes: it hangs on one of the traces, if only by a span's id, or names the person itself.
func (t Target) Covers(s signal.Signal) bool {
	c := s.Base()
	feedback, isFeedback := s.(*signal.Feedback)
	return t.TraceIDs[c.TraceID] || c.TraceID == "" && t.SpanIDs[c.SpanID] ||
		t.names(c.Correlation[signal.UserID]) || isFeedback && t.names(feedback.AuthorID)
}

// names is never true of the empty id, which every anonymous signal has.
func (t Target) names(id string) bool { return id != "" && slices.Contains(t.Identifiers, id) }

// Anchors lists the ids by which a late signal could hang on the traces.
func (t Target) Anchors() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(t.TraceIDs)), maps.Keys(t.SpanIDs))
}
