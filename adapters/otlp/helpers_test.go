package otlp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	traceID = "0102030405060708090a0b0c0d0e0f10"
	spanID  = "1112131415161718"
)

var envelopes = map[otlp.Service]string{
	otlp.Traces:  `{"resourceSpans":[{"scopeSpans":[{"spans":[%s]}]}]}`,
	otlp.Logs:    `{"resourceLogs":[{"scopeLogs":[{"logRecords":[%s]}]}]}`,
	otlp.Metrics: `{"resourceMetrics":[{"scopeMetrics":[{"metrics":[%s]}]}]}`,
}

func jsonRequest(service otlp.Service, items ...string) []byte {
	return fmt.Appendf(nil, envelopes[service], strings.Join(items, ","))
}

func decode(t testing.TB, service otlp.Service, encoding otlp.Encoding, body []byte) []signal.Signal {
	t.Helper()
	signals, err := otlp.Decode(service, encoding, body)
	if err != nil {
		t.Fatal(err)
	}
	return signals
}

func only[T signal.Signal](t *testing.T, signals []signal.Signal) T {
	t.Helper()
	if len(signals) != 1 {
		t.Fatalf("%d signals, want 1", len(signals))
	}
	one, ok := signals[0].(T)
	if !ok {
		t.Fatalf("got %#v", signals[0])
	}
	return one
}

// nest wraps content in one message for each field number, outermost first.
func nest(content []byte, numbers ...protowire.Number) []byte {
	for _, number := range slices.Backward(numbers) {
		content = protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
	}
	return content
}

func jsonOf(v value.Value) string { return string(value.Append(nil, v)) }

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
