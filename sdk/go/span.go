package mcpd

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// Fields are what a span can be given, at its start or later. A zero field changes nothing.
type Fields struct {
	Input, Output   any
	Model, Provider string
	Usage           Usage
	CostUSD         *float64
	Metadata        map[string]any // sent even when payloads are not
	Tags            []string
	// CapturePayloads, at the span's start, overrides the setting of Init for this span alone.
	CapturePayloads *bool
}

// Usage is a model call's token counts.
type Usage struct {
	InputTokens       int64 `json:"input_tokens,omitempty"`  // includes both cache counts
	OutputTokens      int64 `json:"output_tokens,omitempty"` // includes reasoning
	CachedInputTokens int64 `json:"cached_input_tokens,omitempty"`
	CacheWriteTokens  int64 `json:"cache_write_tokens,omitempty"`
	ReasoningTokens   int64 `json:"reasoning_tokens,omitempty"`
}

// Span is a span being recorded. It is safe for concurrent use. One that is not recorded takes all calls and does nothing.
type Span struct {
	inner            trace.Span
	started          time.Time
	captures, isCall bool

	mu         sync.Mutex
	attributes map[attribute.Key]attribute.Value // nil if it is not recorded, or has ended
	metadata   map[string]any
	streamed   *strings.Builder
}

type spanKey struct{}

func unrecorded() *Span { return &Span{inner: trace.SpanFromContext(context.Background())} }

func startSpan(ctx context.Context, kind, name string, fields []Fields) (context.Context, *Span) {
	r := activeRecorder()
	if r == nil {
		return ctx, unrecorded()
	}
	ctx, inner := r.tracer.Start(ctx, name)
	s := &Span{inner: inner, started: time.Now(), captures: r.captures, isCall: kind == "model_generation" || kind == "embedding"}
	for _, given := range fields {
		if given.CapturePayloads != nil {
			s.captures = *given.CapturePayloads
		}
	}
	if inner.IsRecording() {
		s.attributes = map[attribute.Key]attribute.Value{"mcpd.span.type": attribute.StringValue(kind), captureAttribute: attribute.BoolValue(s.captures)}
	}
	for _, given := range fields {
		s.Set(given)
	}
	return context.WithValue(ctx, spanKey{}, s), s
}

// CurrentSpan is the innermost span that mcpd began; outside any, one that does nothing.
func CurrentSpan(ctx context.Context) *Span {
	if s, ok := ctx.Value(spanKey{}).(*Span); ok {
		return s
	}
	return unrecorded()
}

// TraceID is 32 hex digits.
func (s *Span) TraceID() string { return s.inner.SpanContext().TraceID().String() }

// SpanID is 16 hex digits.
func (s *Span) SpanID() string { return s.inner.SpanContext().SpanID().String() }

// Set adds fields. Values are copied now, so changing them later does not change the record.
func (s *Span) Set(f Fields) {
	s.record(func() {
		s.setPayload("mcpd.input", f.Input)
		s.setPayload("mcpd.output", f.Output)
		s.setText("mcpd.model", f.Model)
		s.setText("mcpd.provider", f.Provider)
		if f.Usage != (Usage{}) {
			s.setText("mcpd.usage", string(marshal(f.Usage)))
		}
		if f.CostUSD != nil {
			s.attributes["mcpd.cost_usd"] = attribute.Float64Value(*f.CostUSD)
		}
		if len(f.Metadata) > 0 {
			earlier := s.metadata
			s.metadata = map[string]any{}
			maps.Copy(s.metadata, earlier)
			maps.Copy(s.metadata, f.Metadata)
			s.setText("mcpd.metadata", string(toJSON(s.metadata)))
		}
		if len(f.Tags) > 0 {
			s.attributes["mcpd.tags"] = attribute.StringSliceValue(f.Tags)
		}
	})
}

// Chunk adds a piece of a streamed answer. The pieces become the output, and the first gives the time to first token.
func (s *Span) Chunk(text string) {
	s.record(func() {
		if s.streamed == nil {
			s.streamed = new(strings.Builder)
			if s.isCall {
				s.attributes["mcpd.time_to_first_token_ms"] = attribute.Float64Value(time.Since(s.started).Seconds() * 1000)
			}
		}
		if room := maxValueBytes - s.streamed.Len(); s.captures {
			s.streamed.WriteString(text[:min(len(text), room)])
		}
	})
}

// End finishes the span with a function's results, either of which may be nil. An output that was set
// or streamed wins over this one. Later calls do nothing, so it can also be deferred.
func (s *Span) End(output any, err error) {
	var own []attribute.KeyValue
	s.record(func() {
		if s.streamed != nil {
			output = s.streamed.String()
		} else if err != nil {
			output = nil // a zero value
		}
		if _, has := s.attributes["mcpd.output"]; !has {
			s.setPayload("mcpd.output", output)
		}
		own = make([]attribute.KeyValue, 0, len(s.attributes))
		for key, value := range s.attributes {
			own = append(own, attribute.KeyValue{Key: key, Value: value})
		}
		s.attributes, s.streamed = nil, nil
	})
	if own == nil {
		return
	}
	if err != nil {
		s.fail(err)
	}
	id := s.inner.SpanContext().SpanID()
	ownAttributes.Store(id, own)
	defer ownAttributes.Delete(id)
	s.inner.End()
}

func (s *Span) fail(err error) {
	defer contain()
	s.inner.SetStatus(codes.Error, "")
	s.inner.SetStatus(codes.Error, err.Error())
	s.inner.RecordError(err)
}

func (s *Span) record(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.attributes != nil {
		change()
	}
}

func (s *Span) setPayload(key attribute.Key, value any) {
	if s.captures && value != nil {
		s.setText(key, string(toJSON(value)))
	}
}

func (s *Span) setText(key attribute.Key, text string) {
	if text != "" {
		s.attributes[key] = attribute.StringValue(text)
	}
}
