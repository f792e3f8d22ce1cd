package otlp

import (
	"cmp"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
)

const (
	statusOK    = 1
	statusError = 2
)

var spanSchema = signalSchema(
	attributesAt(9), scalar(1, "traceId", traceIDType), scalar(2, "spanId", spanIDType), scalar(4, "parentSpanId", spanIDType),
	scalar(5, "name", stringType), scalar(7, "startTimeUnixNano", timeType), scalar(8, "endTimeUnixNano", timeType),
	many(11, "events", schemaOf(scalar(1, "timeUnixNano", timeType), scalar(2, "name", stringType), attributesAt(3))),
	many(13, "links", schemaOf(scalar(1, "traceId", traceIDType), scalar(2, "spanId", spanIDType), attributesAt(4))),
	one(15, "status", schemaOf(scalar(2, "message", stringType), scalar(3, "code", enumType))),
)

func readSpan(message []byte, common signal.Common, mapper *conventions.Mapper) *signal.Span {
	s, span := newSource(message), &signal.Span{Common: common}
	var status conventions.Status
	for f := range fields(message) {
		switch f.number {
		case 1:
			span.TraceID = f.id()
		case 2:
			span.SpanID = f.id()
		case 4:
			span.ParentSpanID = f.id()
		case 5:
			span.Name = s.text(f)
		case 7:
			span.StartedAt = f.time()
		case 8:
			span.EndedAt = f.time()
		case 11:
			span.Events = append(span.Events, s.event(f.bytes))
		case 13:
			span.Links = append(span.Links, s.link(f.bytes))
		case 15:
			status = s.status(f.bytes)
		}
	}
	span.Name = cmp.Or(span.Name, "unnamed")
	span.Attributes = s.attributes(message, 9)
	mapper.Span(span, status)
	return span
}

func (s *source) event(message []byte) signal.Event {
	event := signal.Event{Attributes: s.attributes(message, 3)}
	for f := range fields(message) {
		switch f.number {
		case 1:
			event.Timestamp = f.time()
		case 2:
			event.Name = s.text(f)
		}
	}
	return event
}

func (s *source) link(message []byte) signal.Link {
	link := signal.Link{Attributes: s.attributes(message, 4)}
	for f := range fields(message) {
		switch f.number {
		case 1:
			link.TraceID = f.id()
		case 2:
			link.SpanID = f.id()
		}
	}
	return link
}

func (s *source) status(message []byte) (status conventions.Status) {
	for f := range fields(message) {
		switch f.number {
		case 2:
			status.Message = s.text(f)
		case 3:
			status.OK, status.Error = f.bits == statusOK, f.bits == statusError
		}
	}
	return status
}
