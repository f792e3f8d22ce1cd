package wire

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// FromTrace converts a trace of the named project.
func FromTrace(project string, t *trace.Trace) Trace {
	return Trace{
		TraceID: t.ID, Name: t.Name, Status: status(t.Failed), StartedAt: t.StartedAt, EndedAt: t.EndedAt, DurationMs: millis(t.Duration()),
		SpanCount: t.SpanCount, Models: list(t.ModelNames()), Tags: list(t.Tags),
		Totals: fromTotals(t.Totals), Correlation: fromCorrelation(project, t.Correlation, t.ReceivedAt),
	}
}

// FromSpan converts a span.
func FromSpan(s *signal.Span) Span {
	span := Span{
		TraceID: s.TraceID, SpanID: s.SpanID, ParentSpanID: Optional(s.ParentSpanID), Name: s.Name, Type: string(s.Type),
		StartedAt: s.StartedAt, EndedAt: s.EndedAt, DurationMs: millis(s.Duration()), Status: status(s.Failed),
		Input: FromValue(s.Input), Output: FromValue(s.Output), Attributes: FromValue(s.Attributes), Metadata: FromValue(s.Metadata),
		Events: Each(s.Events, func(e signal.Event) Event {
			return Event{Name: e.Name, Timestamp: Optional(e.Timestamp), Attributes: FromValue(e.Attributes)}
		}),
		Links: Each(s.Links, func(l signal.Link) Link {
			return Link{TraceID: l.TraceID, SpanID: l.SpanID, Attributes: FromValue(l.Attributes)}
		}),
		Tags: list(s.Tags), Model: Optional(s.Model), Provider: Optional(s.Provider), ResponseID: Optional(s.ResponseID), ToolName: Optional(s.Tool),
		Usage: Optional(fromUsage(s.Usage)), CostUSD: dollars(s.Cost), TimeToFirstTokenMs: Optional(millis(s.TimeToFirstToken)),
		Correlation: fromCorrelation(s.Project, s.Correlation, s.ReceivedAt), Origin: fromOrigin(s.Origin),
	}
	if s.Error != nil {
		span.Error = &SpanError{Type: s.Error.Type, Message: s.Error.Message, Stack: s.Error.Stack}
	}
	return span
}
