package e2e

import (
	"context"
	"errors"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploggrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploghttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	otellog "go.opentelemetry.io/otel/log"
	"go.opentelemetry.io/otel/metric"
	sdklog "go.opentelemetry.io/otel/sdk/log"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

type sdkExporters struct {
	spans   sdktrace.SpanExporter
	logs    sdklog.Exporter
	metrics sdkmetric.Exporter
}

func sdkOverHTTP(d *daemon, gzip bool) sdkExporters {
	address := strings.TrimPrefix(d.url, "http://")
	forSpans := []otlptracehttp.Option{otlptracehttp.WithEndpoint(address), otlptracehttp.WithInsecure()}
	forLogs := []otlploghttp.Option{otlploghttp.WithEndpoint(address), otlploghttp.WithInsecure()}
	forMetrics := []otlpmetrichttp.Option{otlpmetrichttp.WithEndpoint(address), otlpmetrichttp.WithInsecure()}
	if gzip {
		forSpans = append(forSpans, otlptracehttp.WithCompression(otlptracehttp.GzipCompression))
		forLogs = append(forLogs, otlploghttp.WithCompression(otlploghttp.GzipCompression))
		forMetrics = append(forMetrics, otlpmetrichttp.WithCompression(otlpmetrichttp.GzipCompression))
	}
	spans, spansErr := otlptracehttp.New(d.t.Context(), forSpans...)
	logs, logsErr := otlploghttp.New(d.t.Context(), forLogs...)
	metrics, metricsErr := otlpmetrichttp.New(d.t.Context(), forMetrics...)
	must(d.t, errors.Join(spansErr, logsErr, metricsErr))
	return sdkExporters{spans, logs, metrics}
}

func sdkOverGRPC(d *daemon, gzip bool) sdkExporters {
	forSpans := []otlptracegrpc.Option{otlptracegrpc.WithEndpoint(d.grpc), otlptracegrpc.WithInsecure()}
	forLogs := []otlploggrpc.Option{otlploggrpc.WithEndpoint(d.grpc), otlploggrpc.WithInsecure()}
	forMetrics := []otlpmetricgrpc.Option{otlpmetricgrpc.WithEndpoint(d.grpc), otlpmetricgrpc.WithInsecure()}
	if gzip {
		forSpans = append(forSpans, otlptracegrpc.WithCompressor("gzip"))
		forLogs = append(forLogs, otlploggrpc.WithCompressor("gzip"))
		forMetrics = append(forMetrics, otlpmetricgrpc.WithCompressor("gzip"))
	}
	spans, spansErr := otlptracegrpc.New(d.t.Context(), forSpans...)
	logs, logsErr := otlploggrpc.New(d.t.Context(), forLogs...)
	metrics, metricsErr := otlpmetricgrpc.New(d.t.Context(), forMetrics...)
	must(d.t, errors.Join(spansErr, logsErr, metricsErr))
	return sdkExporters{spans, logs, metrics}
}

func TestTheOpenTelemetrySDKIsRecorded(t *testing.T) {
	t.Parallel()
	for name, connect := range map[string]func(*daemon, bool) sdkExporters{"http": sdkOverHTTP, "grpc": sdkOverGRPC} {
		for suffix, gzip := range map[string]bool{"": false, " with gzip": true} {
			t.Run(name+suffix, func(t *testing.T) {
				t.Parallel()
				d := start(t, "--redact-key=k")
				call := runSDKAgent(t, connect(d, gzip))
				checkSDKTrace(d, call)
				checkSDKRecords(d, call)
			})
		}
	}
}

// runSDKAgent returns its model call's ids.
func runSDKAgent(t *testing.T, to sdkExporters) trace.SpanContext {
	tracers := sdktrace.NewTracerProvider(sdktrace.WithBatcher(to.spans))
	loggers := sdklog.NewLoggerProvider(sdklog.WithProcessor(sdklog.NewBatchProcessor(to.logs)))
	meters := sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewPeriodicReader(to.metrics)))

	tracer := tracers.Tracer("helpdesk")
	ctx, agent := tracer.Start(t.Context(), "invoke_agent helpdesk", trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "invoke_agent"), attribute.String("user.id", "ann"), attribute.String("session.id", "chat-1"),
	))
	inCall, call := tracer.Start(ctx, "chat gpt-4o", trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "chat"), attribute.String("gen_ai.provider.name", "openai"),
		attribute.String("gen_ai.request.model", "gpt-4o"),
		attribute.String("gen_ai.input.messages", `[{"role":"user","parts":[{"type":"text","content":"Where is my order?"}]}]`),
		attribute.String("gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"text","content":"It has shipped."}]}]`),
		attribute.Int("gen_ai.usage.input_tokens", 1000), attribute.Int("gen_ai.usage.output_tokens", 200),
	))
	var line otellog.Record
	line.SetSeverity(otellog.SeverityWarn)
	line.SetBody(attribute.StringValue("the model was slow"))
	line.AddAttributes(attribute.Int("attempt", 2), attribute.String("password", "hunter2"))
	loggers.Logger("helpdesk").Emit(inCall, line)
	call.End()
	_, tool := tracer.Start(ctx, "execute_tool lookup", trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "execute_tool"), attribute.String("gen_ai.tool.name", "lookup"),
		attribute.String("gen_ai.tool.call.arguments", `{"order":"A-1042","api_key":"hunter2"}`),
	))
	tool.RecordError(errors.New("the warehouse is closed"))
	tool.SetStatus(codes.Error, "")
	tool.End()
	agent.End()

	measureWithSDK(ctx, t, meters)
	must(t, errors.Join(tracers.ForceFlush(ctx), loggers.ForceFlush(ctx), tracers.Shutdown(ctx), loggers.Shutdown(ctx), meters.Shutdown(ctx)))
	return call.SpanContext()
}

// measureWithSDK exports once, and shutting down does so again, so each cumulative point is restated.
func measureWithSDK(ctx context.Context, t *testing.T, meters *sdkmetric.MeterProvider) {
	meter := meters.Meter("helpdesk")
	orders, counterErr := meter.Int64Counter("orders")
	wait, histogramErr := meter.Float64Histogram("wait", metric.WithUnit("s"))
	queue, gaugeErr := meter.Int64Gauge("queue")
	must(t, errors.Join(counterErr, histogramErr, gaugeErr))
	north := metric.WithAttributes(attribute.String("shop", "north"))
	orders.Add(ctx, 3, north)
	wait.Record(ctx, 1)
	queue.Record(ctx, 7)
	must(t, meters.ForceFlush(ctx))
	orders.Add(ctx, 4, north)
	wait.Record(ctx, 3)
}

func checkSDKTrace(d *daemon, call trace.SpanContext) {
	wantValues(d.t, d.get("/traces/"+call.TraceID().String()), object{
		"trace.name": "invoke_agent helpdesk", "trace.status": "error", "trace.span_count": 3, "trace.model_calls": 1, "trace.tool_calls": 1,
		"trace.user_id": digest("k", "ann"), "trace.session_id": "chat-1", "trace.cost_usd": 0.0045, "trace.models": []string{"gpt-4o"},
		"spans.0.type":    "agent_run",
		"spans.1.span_id": call.SpanID().String(), "spans.1.type": "model_generation", "spans.1.provider": "openai",
		"spans.1.input.0.parts.0.content": "Where is my order?", "spans.1.output.0.parts.0.content": "It has shipped.",
		"spans.1.usage.input_tokens": 1000, "spans.1.usage.output_tokens": 200, "spans.1.cost_usd": 0.0045, "spans.1.scope.name": "helpdesk",
		"spans.2.input": object{"order": "A-1042", "api_key": "[redacted]"}, "spans.2.error.message": "the warehouse is closed",
	})
}

func checkSDKRecords(d *daemon, call trace.SpanContext) {
	wantValues(d.t, d.get("/logs"), object{
		"items.#": 1, "items.0.level": "warn", "items.0.message": "the model was slow", "items.0.fields": object{"attempt": 2, "password": "[redacted]"},
		"items.0.trace_id": call.TraceID().String(), "items.0.span_id": call.SpanID().String(),
	})
	wantValues(d.t, d.get("/metrics?name=orders"), object{
		"items.#": 2, "items.0.value": 7, "items.1.value": 3, "items.0.kind": "counter", "items.0.temporality": "cumulative", "items.0.labels.shop": "north",
	})
	wantValues(d.t, d.get("/metrics?name=wait"), object{"items.0.unit": "s", "items.0.histogram.count": 2, "items.0.histogram.sum": 4, "items.0.histogram.max": 3})
	wantValues(d.t, d.get("/metrics/series?name=queue"), object{"items.0.kind": "gauge", "items.0.points.0.value": 7})
	for _, series := range []struct {
		query, field string
		total        float64
	}{{"name=orders&group_by=shop", "value", 7}, {"name=wait", "count", 2}, {"name=wait", "sum", 4}} {
		var total float64 // over the steps, since the two exports may lie either side of a minute
		for _, point := range objects(valueAt(d.get("/metrics/series?"+series.query), "items.0.points")) {
			total += point[series.field].(float64)
		}
		if total != series.total {
			d.t.Errorf("%s: %s adds up to %v, want %v", series.query, series.field, total, series.total)
		}
	}
}
