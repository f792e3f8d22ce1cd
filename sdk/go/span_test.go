package mcpd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
)

func TestWithheldPayloadsAreNowhereAndTheRestArrives(t *testing.T) {
	for _, word := range []string{"false", "nope"} {
		t.Setenv("MCPD_CAPTURE_PAYLOADS", word)
		d := recording(t, Settings{}, nil)
		ctx, whole := Tool(Correlate(t.Context(), Correlation{UserID: "ann"}), "whole", Fields{Input: "shared", CapturePayloads: new(true)})
		_, call := ModelCall(ctx, "call", Fields{Input: "PRIVATE", Usage: Usage{InputTokens: 2}})
		call.Chunk("PRIVATE")
		call.End("PRIVATE", errors.New("refused"))
		_, other := otel.Tracer("other").Start(ctx, "other", trace.WithAttributes(attribute.String("a.new.name", "PRIVATE"), attribute.Int("gen_ai.usage.input_tokens", 3)))
		other.AddEvent("PRIVATE")
		other.End()
		whole.End(nil, nil)

		equal(t, strings.Contains(d.received(), "PRIVATE"), false)
		spans := d.spans()
		equal(t, spans["whole"]["mcpd.input"], `"shared"`)
		equal(t, spans["call"]["mcpd.usage"], `{"input_tokens":2}`)
		equal(t, spans["call"]["status"], object{"code": 2.0, "message": "refused"})
		joined := spans["other"]
		equal(t, []any{joined["parentSpanId"], joined["mcpd.user_id"], joined["gen_ai.usage.input_tokens"]}, []any{whole.SpanID(), "ann", "3"})
	}
}

func TestAnotherExporterOfTheProviderGetsNoPayload(t *testing.T) {
	other := tracetest.NewSpanRecorder()
	d := recording(t, Settings{TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(other))}, nil)
	recordSteps(1, "PRIVATE")
	equal(t, d.spans()["step"]["mcpd.input"], `"PRIVATE"`)
	equal(t, strings.Contains(fmt.Sprint(other.Ended()[0].Attributes()), "PRIVATE"), false)
}

func TestChunksFromManyGoroutinesBecomeTheOutputOnce(t *testing.T) {
	d := recording(t, Settings{}, nil)
	ctx, call := ModelCall(t.Context(), "call")
	var writers sync.WaitGroup
	for range 5 {
		writers.Go(func() { CurrentSpan(ctx).Chunk("a") })
	}
	writers.Wait()
	call.End(nil, nil)
	call.End("again", nil)
	span := d.spans()["call"]
	equal(t, span["mcpd.output"], `"aaaaa"`)
	equal(t, span["mcpd.time_to_first_token_ms"] != nil, true)
	equal(t, Stats(), Counts{Sent: 1})
}

func TestAPanicFailsTheSpanAndGoesOn(t *testing.T) {
	d := recording(t, Settings{}, nil)
	defer func() {
		equal(t, recover(), "boom")
		equal(t, d.spans()["step"]["status"], object{"code": 2.0, "message": "panic: boom"})
	}()
	_, _ = Wrap(Tool, "step", func(context.Context, int) (int, error) { panic("boom") })(t.Context(), 1)
}

func TestAnErrorThatCannotBePrintedStillFailsTheSpan(t *testing.T) {
	d := recording(t, Settings{}, nil)
	_, span := Tool(t.Context(), "step")
	span.End(nil, (*fs.PathError)(nil))
	equal(t, d.spans()["step"]["status"], object{"code": 2.0, "message": ""})
}

func TestAFunctionWorksWithoutRecording(t *testing.T) {
	Shutdown(t.Context())
	doubled, err := Wrap(Tool, "step", func(ctx context.Context, n int) (int, error) {
		CurrentSpan(ctx).Set(Fields{Model: "m"})
		AddScore(ctx, Score{Name: "good"})
		return 2 * n, nil
	})(t.Context(), 2)
	equal(t, []any{doubled, err}, []any{4, nil})
}
