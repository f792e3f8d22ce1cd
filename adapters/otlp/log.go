package otlp

import (
	"strings"
	"time"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

var logSchema = signalSchema(
	attributesAt(6), scalar(1, "timeUnixNano", timeType), scalar(11, "observedTimeUnixNano", timeType),
	scalar(2, "severityNumber", severityType), scalar(3, "severityText", stringType), one(5, "body", anyValueSchema),
	scalar(9, "traceId", traceIDType), scalar(10, "spanId", spanIDType), scalar(12, "eventName", stringType),
)

func readLog(message []byte, header signal.Header, mapper *conventions.Mapper) *signal.Log {
	s, log := newSource(message), &signal.Log{Header: header}
	var (
		observed                time.Time
		severity                uint64
		severityText, eventName string
		body                    value.Value
	)
	for f := range fields(message) {
		switch f.number {
		case 1:
			log.Timestamp = f.time()
		case 2:
			severity = f.bits
		case 3:
			severityText = s.text(f)
		case 5:
			body = s.value(f.bytes, 0)
		case 9:
			log.TraceID = f.id()
		case 10:
			log.SpanID = f.id()
		case 11:
			observed = f.time()
		case 12:
			eventName = s.text(f)
		}
	}
	if log.Timestamp.IsZero() {
		log.Timestamp = observed
	}
	log.Level = level(severity, severityText)
	log.Fields = s.attributes(message, 6)
	mapper.Log(log, eventName, body)
	return log
}

const severitiesPerLevel = 4

func level(severity uint64, text string) string {
	if severity >= 1 && severity <= uint64(len(signal.Levels)*severitiesPerLevel) {
		return signal.Levels[(severity-1)/severitiesPerLevel]
	}
	if named, ok := signal.Level(strings.TrimRight(strings.TrimSpace(text), "234")); ok {
		return named
	}
	return "info"
}
