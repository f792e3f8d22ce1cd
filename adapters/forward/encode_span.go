package forward

import (
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"github.com/mcpd/mcpd/domain/signal"
)

func encodeSpans(entries []entry) export {
	request := ptraceotlp.NewExportRequest()
	sources := groupBy(func(s source) ptrace.SpanSlice {
		resource := request.Traces().ResourceSpans().AppendEmpty()
		scope := resource.ScopeSpans().AppendEmpty()
		s.describe(resource.Resource(), scope.Scope())
		return scope.Spans()
	})
	for _, e := range entries {
		putSpan(sources.of(spanSource(e)).AppendEmpty(), e.Signal.(*signal.Span))
	}
	return request
}

func putSpan(into ptrace.Span, span *signal.Span) {
	into.SetTraceID(traceID(span.TraceID))
	into.SetSpanID(spanID(span.SpanID))
	into.SetParentSpanID(spanID(span.ParentSpanID))
	into.SetName(span.Name)
	into.SetStartTimestamp(timestamp(span.StartedAt))
	into.SetEndTimestamp(timestamp(span.EndedAt))
	into.SetKind(ptrace.SpanKindInternal)
	if span.Type.IsModelCall() {
		into.SetKind(ptrace.SpanKindClient)
	}
	into.Status().SetCode(ptrace.StatusCodeOk) // left unset, an exception that was handled would fail the span
	if span.Failed {
		into.Status().SetCode(ptrace.StatusCodeError)
	}
	if span.Error != nil {
		into.Status().SetMessage(span.Error.Message)
	}
	putObject(into.Attributes(), spanAttributes(span))
	for _, event := range span.Events {
		added := into.Events().AppendEmpty()
		added.SetName(event.Name)
		added.SetTimestamp(timestamp(event.Timestamp))
		putObject(added.Attributes(), event.Attributes)
	}
	for _, link := range span.Links {
		added := into.Links().AppendEmpty()
		added.SetTraceID(traceID(link.TraceID))
		added.SetSpanID(spanID(link.SpanID))
		putObject(added.Attributes(), link.Attributes)
	}
}
