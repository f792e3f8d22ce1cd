package otlp_test

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line overrides it
		panic(err)
	}
	os.Exit(m.Run())
}

func times(t *rapid.T) int { return rapid.IntRange(0, 3).Draw(t, "times") }

func drawTime(t *rapid.T) pcommon.Timestamp {
	return pcommon.Timestamp(rapid.Int64Min(0).Draw(t, "time"))
}

func drawID(t *rapid.T) [16]byte { return [16]byte(rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "id")) }

func drawValue(t *rapid.T, v pcommon.Value, depth int) {
	switch rapid.IntRange(0, max(7-depth, 5)).Draw(t, "type") {
	case 0:
		v.SetStr(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"chat", `[{"role":"user","content":"é"}]`})).Draw(t, "text"))
	case 1:
		v.SetInt(rapid.Int64().Draw(t, "int"))
	case 2:
		v.SetDouble(rapid.Float64().Draw(t, "double"))
	case 3:
		v.SetBool(rapid.Bool().Draw(t, "bool"))
	case 4:
		v.SetEmptyBytes().FromRaw(append(rapid.SliceOfN(rapid.Byte(), 0, 8).Draw(t, "bytes"), 0xff)) // never text
	case 6:
		drawAttributes(t, v.SetEmptyMap(), depth+1)
	case 7:
		drawValue(t, v.SetEmptySlice().AppendEmpty(), depth+1)
	}
}

func drawAttributes(t *rapid.T, attributes pcommon.Map, depth int) {
	known := rapid.SampledFrom([]string{"gen_ai.operation.name", "gen_ai.input.messages", "gen_ai.usage.input_tokens", "user.id"})
	for range times(t) {
		drawValue(t, attributes.PutEmpty(rapid.OneOf(rapid.String(), known).Draw(t, "key")), depth)
	}
}

func drawTraces(t *rapid.T) (protobuf, json []byte, signals int) {
	export := ptrace.NewTraces()
	resource := export.ResourceSpans().AppendEmpty()
	drawAttributes(t, resource.Resource().Attributes(), 0)
	for range times(t) {
		scope := resource.ScopeSpans().AppendEmpty()
		scope.Scope().SetName(rapid.String().Draw(t, "scope"))
		span := scope.Spans().AppendEmpty()
		span.SetTraceID(drawID(t))
		span.SetStartTimestamp(drawTime(t))
		span.Status().SetCode(ptrace.StatusCode(times(t)))
		span.Links().AppendEmpty().SetTraceID(drawID(t))
		drawAttributes(t, span.Attributes(), 0)
		drawAttributes(t, span.Events().AppendEmpty().Attributes(), 0)
	}
	return must(new(ptrace.ProtoMarshaler).MarshalTraces(export)), must(new(ptrace.JSONMarshaler).MarshalTraces(export)), export.SpanCount()
}

func drawLogs(t *rapid.T) (protobuf, json []byte, signals int) {
	export := plog.NewLogs()
	for range times(t) {
		record := export.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
		record.SetTraceID(drawID(t))
		record.SetObservedTimestamp(drawTime(t))
		record.SetSeverityNumber(plog.SeverityNumber(times(t) * 7))
		record.SetEventName(rapid.SampledFrom([]string{"", "gen_ai.user.message"}).Draw(t, "event"))
		drawValue(t, record.Body(), 0)
		drawAttributes(t, record.Attributes(), 0)
	}
	return must(new(plog.ProtoMarshaler).MarshalLogs(export)), must(new(plog.JSONMarshaler).MarshalLogs(export)), export.LogRecordCount()
}

func drawMetrics(t *rapid.T) (protobuf, json []byte, signals int) {
	export := pmetric.NewMetrics()
	metrics := export.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics()
	counts := rapid.SliceOfN(rapid.Uint64Max(1<<40), 3, 3)

	sum := metrics.AppendEmpty().SetEmptySum()
	sum.SetIsMonotonic(rapid.Bool().Draw(t, "monotonic"))
	sum.SetAggregationTemporality(pmetric.AggregationTemporality(times(t)))
	number := sum.DataPoints().AppendEmpty()
	number.SetIntValue(rapid.Int64().Draw(t, "value"))
	number.Exemplars().AppendEmpty().SetTraceID(drawID(t))

	explicit := metrics.AppendEmpty().SetEmptyHistogram().DataPoints().AppendEmpty()
	explicit.BucketCounts().FromRaw(counts.Draw(t, "counts"))
	explicit.ExplicitBounds().FromRaw([]float64{-1, 0.5})
	explicit.SetMax(rapid.Float64().Draw(t, "max"))

	exponential := metrics.AppendEmpty().SetEmptyExponentialHistogram().DataPoints().AppendEmpty()
	exponential.SetScale(rapid.Int32Range(-10, 20).Draw(t, "scale"))
	exponential.SetZeroCount(uint64(times(t)))
	exponential.SetMin(rapid.Float64().Draw(t, "min"))
	for _, buckets := range []pmetric.ExponentialHistogramDataPointBuckets{exponential.Positive(), exponential.Negative()} {
		buckets.SetOffset(rapid.Int32().Draw(t, "offset"))
		buckets.BucketCounts().FromRaw(counts.Draw(t, "counts"))
	}

	summary := metrics.AppendEmpty().SetEmptySummary().DataPoints().AppendEmpty()
	summary.QuantileValues().AppendEmpty().SetValue(1)
	for _, labels := range []pcommon.Map{number.Attributes(), explicit.Attributes(), exponential.Attributes(), summary.Attributes()} {
		drawAttributes(t, labels, 0)
	}
	return must(new(pmetric.ProtoMarshaler).MarshalMetrics(export)), must(new(pmetric.JSONMarshaler).MarshalMetrics(export)), export.DataPointCount()
}

// pdata writes both encodings, so this also checks the schemas' numbers and names against another implementation.
func TestEncodingsDecodeAlike(t *testing.T) {
	for service, draw := range map[otlp.Service]func(*rapid.T) ([]byte, []byte, int){otlp.Traces: drawTraces, otlp.Logs: drawLogs, otlp.Metrics: drawMetrics} {
		rapid.Check(t, func(t *rapid.T) {
			protobuf, json, signals := draw(t)
			fromProtobuf, fromJSON := must(otlp.Decode(service, otlp.Protobuf, protobuf)), must(otlp.Decode(service, otlp.JSON, json))
			if diff := cmp.Diff(fromProtobuf, fromJSON, cmpopts.IgnoreFields(signal.Header{}, "ID")); diff != "" || len(fromJSON) != signals {
				t.Fatalf("%d signals, want %d (-protobuf +JSON):\n%s", len(fromJSON), signals, diff)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range readCorpus(f) {
		for _, r := range c.Requests {
			if len(r.inflated) < 6000 {
				f.Add(uint8(r.service), r.encoding == otlp.JSON, r.inflated)
			}
		}
	}
	f.Add(uint8(otlp.Metrics), true, jsonRequest(otlp.Metrics, `{"exponentialHistogram":{"dataPoints":[{"scale":1,"positive":{"bucketCounts":[1]}}]}}`))
	f.Fuzz(func(t *testing.T, service uint8, isJSON bool, body []byte) {
		encoding := otlp.Protobuf
		if isJSON {
			encoding = otlp.JSON
		}
		signals, err := otlp.Decode(otlp.Service(service%3), encoding, body)
		if err != nil && !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.TooLarge) {
			t.Fatalf("unexpected error %v", err)
		}
		for _, s := range signals {
			_ = s.Normalize() // it may refuse, but not panic
		}
	})
}
