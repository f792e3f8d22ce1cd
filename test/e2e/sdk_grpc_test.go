package e2e

import (
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

func init() { encoding.RegisterCompressor(clientZstd{}) }

// clientZstd is what the OpenTelemetry Collector adds to gRPC.
type clientZstd struct{}

func (clientZstd) Name() string                                 { return "zstd" }
func (clientZstd) Compress(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }
func (clientZstd) Decompress(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
}

func (d *daemon) exportByGRPC(export ptraceotlp.ExportRequest, options ...grpc.CallOption) (ptraceotlp.ExportResponse, error) {
	return ptraceotlp.NewGRPCClient(d.plainGRPC()).Export(d.t.Context(), export, options...)
}

// wantGRPCRefusal checks the code, and whether RetryInfo tells an exporter to come back.
func wantGRPCRefusal(t *testing.T, err error, code codes.Code, retry bool) {
	t.Helper()
	refusal, toldToRetry := status.Convert(err), false
	for _, detail := range refusal.Details() {
		if info, ok := detail.(*errdetails.RetryInfo); ok {
			toldToRetry = info.GetRetryDelay().AsDuration() > 0
		}
	}
	if refusal.Code() != code || toldToRetry != retry {
		t.Errorf("got %v with retry %v, want %v with retry %v", err, toldToRetry, code, retry)
	}
}

func TestGRPCReportsPartialSuccessUnderEveryCompressor(t *testing.T) {
	t.Parallel()
	d := start(t)
	for i, compressor := range []string{"identity", "gzip", "zstd"} {
		export := spansExport(byte(i+1), "first", "bad", "last")
		exportedSpan(export, 1).SetSpanID(pcommon.SpanID{})
		response, err := d.exportByGRPC(export, grpc.UseCompressor(compressor))
		must(t, err)
		if n := response.PartialSuccess().RejectedSpans(); n != 1 {
			t.Errorf("%s: %d rejected, want 1", compressor, n)
		}
		wantText(t, response.PartialSuccess().ErrorMessage(), "span 1", "span_id")
		wantValues(t, d.get("/traces/"+traceID(i+1)), object{"spans.#": 2, "spans.0.name": "first", "spans.1.name": "last"})
	}
}

func TestGRPCTakesTheProjectFromMetadata(t *testing.T) {
	t.Parallel()
	d := start(t)
	send := func(project string) error {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "x-mcpd-project", project)
		_, err := ptraceotlp.NewGRPCClient(d.plainGRPC()).Export(ctx, spansExport(1, "step"))
		return err
	}
	must(t, send("checkout"))
	wantGRPCRefusal(t, send(strings.Repeat("x", 200)), codes.InvalidArgument, false)
	wantValues(t, d.get("/projects"), object{"items": []object{{"name": "checkout"}}})
}

func TestGRPCTellsAnExporterToGiveUpOnAMessageThatIsTooLarge(t *testing.T) {
	t.Parallel()
	d := start(t, "--max-body=64KiB")
	for _, compressor := range []string{"identity", "gzip", "zstd"} {
		_, err := d.exportByGRPC(spansExport(1, strings.Repeat("x", 1<<20)), grpc.UseCompressor(compressor))
		wantGRPCRefusal(t, err, codes.ResourceExhausted, false)
	}
	_, err := d.exportByGRPC(spansExport(2, "small"))
	must(t, err)
	wantValues(t, d.get("/traces"), object{"items.#": 1, "items.0.name": "small"})
}
