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

	attributes := log.Fields
	switch {
	case isGenAIEvent(log):
		into.SetEventName(log.Message)
	case len(log.Input)+len(log.Output) > 0:
		into.SetEventName(detailsEvent)
		attributes = slices.Clip(attributes).With("gen_ai.input.messages", log.Input).With("gen_ai.output.messages", log.Output)
		fallthrough
	default:
		into.Body().SetStr(log.Message)
	}
	putObject(into.Attributes(), attributes)
}

// isGenAIEvent reports whether the log's message is an event's name under which its fields alone give its messages.
func isGenAIEvent(log *signal.Log) bool {
	if !strings.HasPrefix(log.Message, "gen_ai.") || strings.Contains(log.Message, " ") {
		return false
	}
	read := signal.Log{Fields: log.Fields}
	conventions.NewMapper().Log(&read, log.Message, nil)
	same := func(a, b value.Array) bool { return len(a)+len(b) == 0 || reflect.DeepEqual(a, b) }
	return same(read.Input, log.Input) && same(read.Output, log.Output)
}
