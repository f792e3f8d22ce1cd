package forward

import (
	"reflect"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	detailsEvent       = "gen_ai.client.inference.operation.details"
	severitiesPerLevel = 4
)

func encodeLogs(entries []entry) export {
	request := plogotlp.NewExportRequest()
	sources := groupBy(func(s source) plog.LogRecordSlice {
		resource := request.Logs().ResourceLogs().AppendEmpty()
		scope := resource.ScopeLogs().AppendEmpty()
		s.describe(resource.Resource(), scope.Scope())
		return scope.LogRecords()
	})
	for _, e := range entries {
		log := e.Signal.(*signal.Log)
		putLog(sources.of(recordSource(e, log.Fields)).AppendEmpty(), log)
	}
	return request
}

func putLog(into plog.LogRecord, log *signal.Log) {
	into.SetTimestamp(timestamp(log.Timestamp))
	into.SetObservedTimestamp(timestamp(log.ReceivedAt))
	into.SetTraceID(traceID(log.TraceID))
	into.SetSpanID(spanID(log.SpanID))
	into.SetSeverityText(strings.ToUpper(log.Level))
	into.SetSeverityNumber(plog.SeverityNumber(1 + severitiesPerLevel*slices.Index(signal.Levels, log.Level)))

	if body, attributes, ok := asGenAIEvent(log); ok {
		into.SetEventName(log.Message)
		putValue(into.Body(), body)
		putObject(into.Attributes(), attributes)
		return
	}
	if len(log.Input)+len(log.Output) > 0 {
		into.SetEventName(detailsEvent)
	}
	into.Body().SetStr(log.Message)
	putObject(into.Attributes(), slices.Clip(log.Fields).With("gen_ai.input.messages", log.Input).With("gen_ai.output.messages", log.Output))
}

// asGenAIEvent undoes the joining of an event's body and attributes into fields. The
// seam is not stored, so it looks for one at which the event gives the log's messages.
func asGenAIEvent(log *signal.Log) (body value.Value, attributes value.Object, ok bool) {
	const widestBody = 8
	if !strings.HasPrefix(log.Message, "gen_ai.") || strings.Contains(log.Message, " ") {
		return nil, nil, false
	}
	same := func(a, b value.Array) bool { return len(a)+len(b) == 0 || reflect.DeepEqual(a, b) }
	mapper := conventions.NewMapper()
	for seam := range min(len(log.Fields), widestBody) + 1 {
		if attributes = log.Fields[seam:]; seam > 0 {
			body = log.Fields[:seam:seam]
		}
		read := signal.Log{Fields: attributes}
		if mapper.Log(&read, log.Message, body); same(read.Input, log.Input) && same(read.Output, log.Output) {
			return body, attributes, true
		}
	}
	return nil, nil, false
}
