package mcpd

import (
	"context"
	"crypto/rand"
	"log/slog"
	"reflect"
	"time"

	"go.opentelemetry.io/otel/trace"
)

// Score is a measure of quality.
type Score struct {
	Name    string
	Value   float64
	Reason  string
	TraceID string // by default, it hangs on the span of the context
}

// Feedback is what a person thought: a value, a comment or both.
type Feedback struct {
	Name              string
	Value             any // a number, a bool or a string
	Comment, AuthorID string
	TraceID           string // by default, it hangs on the span of the context
}

// Log records a line on the span of ctx. Redaction rules reach fields, but not message.
func Log(ctx context.Context, level slog.Level, message string, fields map[string]any) {
	levels := []string{"trace", "debug", "info", "warn", "error", "fatal"} // slog's are four apart, with info at 0
	record(ctx, "logs", "", object{"level": levels[min(max(int(level)+8, 0)/4, len(levels)-1)], "message": message, "fields": fields})
}

// AddScore records a score. It needs the write scope.
func AddScore(ctx context.Context, s Score) {
	record(ctx, "scores", s.TraceID, object{"name": s.Name, "value": s.Value, "reason": s.Reason})
}

// AddFeedback records feedback. It needs the write scope.
func AddFeedback(ctx context.Context, f Feedback) {
	record(ctx, "feedback", f.TraceID, object{"name": f.Name, "value": f.Value, "comment": f.Comment, "author_id": f.AuthorID})
}

func record(ctx context.Context, kind, traceID string, fields object) {
	r := activeRecorder()
	if r == nil {
		return
	}
	fields["id"] = rand.Text() // so that a batch that is sent twice is stored once
	fields["timestamp"] = time.Now().UTC()
	fields["service_name"], fields["environment"], fields["release"] = r.settings.ServiceName, r.settings.Environment, r.settings.Release
	for name, id := range idsIn(ctx) {
		fields[name] = id
	}
	fields["trace_id"] = traceID
	if span := trace.SpanContextFromContext(ctx); traceID == "" && span.IsValid() {
		fields["trace_id"], fields["span_id"] = span.TraceID().String(), span.SpanID().String()
	}
	given := object{}
	for name, value := range fields {
		if copied := newSnapshot().of(reflect.ValueOf(value)); copied != nil && copied != "" {
			given[name] = copied
		}
	}
	r.sender.put(item{kind: kind, json: marshal(given)})
}
