package dataset

import (
	"slices"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
)

// Capture asks for a case to be made of a trace, or of one of its spans.
type Capture struct {
	TraceID, SpanID string
	Expected        value.Value // nil for the stored output
	Metadata        value.Object
}

// Draft reads the trace's served spans. Its id is the same each time, and does not give the trace away once the case is emptied.
func (c Capture) Draft(project string, spans []*signal.Span) (Draft, error) {
	d := Draft{ID: document.DerivedID(project, c.TraceID, c.SpanID), Metadata: c.Metadata, SourceTraceID: c.TraceID, SourceProject: project}
	if at := slices.IndexFunc(spans, func(s *signal.Span) bool { return s.SpanID == c.SpanID }); at >= 0 {
		d.Input, d.Expected = spans[at].Input, spans[at].Output
	} else if c.SpanID == "" {
		d.Input, d.Expected = trace.Exchange(spans)
	} else {
		return d, fault.New(fault.NotFound, "no such span in this trace")
	}
	if d.Input == nil {
		return d, fault.New(fault.Invalid, "no input was recorded there; give the span_id of a span that has one")
	}
	if c.Expected != nil {
		d.Expected = c.Expected
	}
	return d, nil
}
