package otlp_test

import (
	"errors"
	"testing"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/mcpd/mcpd/adapters/otlp"
)

func TestResponse(t *testing.T) {
	type response interface {
		UnmarshalProto([]byte) error
		UnmarshalJSON([]byte) error
	}
	for encoding, read := range map[otlp.Encoding]func(response, []byte) error{otlp.Protobuf: response.UnmarshalProto, otlp.JSON: response.UnmarshalJSON} {
		traces, logs, metrics := ptraceotlp.NewExportResponse(), plogotlp.NewExportResponse(), pmetricotlp.NewExportResponse()
		if err := errors.Join(
			read(traces, otlp.Response(otlp.Traces, encoding, 1, `a "reason"`)),
			read(logs, otlp.Response(otlp.Logs, encoding, 2, "")),
			read(metrics, otlp.Response(otlp.Metrics, encoding, 300, "")),
		); err != nil {
			t.Fatal(err)
		}
		same(t, "reason", traces.PartialSuccess().ErrorMessage(), `a "reason"`)
		same(t, "rejected", []int64{
			traces.PartialSuccess().RejectedSpans(), logs.PartialSuccess().RejectedLogRecords(), metrics.PartialSuccess().RejectedDataPoints(),
		}, []int64{1, 2, 300})
	}
	same(t, "full success in JSON", string(otlp.Response(otlp.Traces, otlp.JSON, 0, "unused")), "{}")
	same(t, "full success in protobuf", string(otlp.Response(otlp.Traces, otlp.Protobuf, 0, "unused")), "")
}

func TestStatus(t *testing.T) {
	for encoding, read := range map[otlp.Encoding]func([]byte, proto.Message) error{otlp.Protobuf: proto.Unmarshal, otlp.JSON: protojson.Unmarshal} {
		var got status.Status
		if err := read(otlp.Status(encoding, 3, "bad \xff"), &got); err != nil || got.GetCode() != 3 || got.GetMessage() != "bad \uFFFD" {
			t.Errorf("status %v, error %v", &got, err)
		}
	}
}
