package e2e

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protowire"
)

func (a answer) wantRetryAfter(least, most int) {
	a.t.Helper()
	if seconds, err := strconv.Atoi(a.header.Get("Retry-After")); err != nil || seconds < least || seconds > most {
		a.t.Errorf("Retry-After is %q, want %d to %d", a.header.Get("Retry-After"), least, most)
	}
}

func TestMaxBodyHoldsToTheByteOnBothSidesOfDecompression(t *testing.T) {
	t.Parallel()
	const limit = 64 << 10
	d := startDiscreet(t, "--max-body=64KiB")
	for _, encoding := range []string{"", "gzip", "zstd"} {
		for _, frame := range []func([]byte) any{func(b []byte) any { return b }, func(b []byte) any { return bytes.NewReader(b) }} {
			send := func(trace, size int) answer {
				return d.call("POST", "/v1/ingest", frame(compressBody(t, encoding, []byte(paddedBatch(trace, size)))), "Content-Encoding", encoding)
			}
			send(1, limit).want(200)
			send(2, limit+1).wantRefusal(413, "65536 bytes", "--max-body")
			send(2, 8<<20).wantRefusal(413, "--max-body")
		}
	}
	wantValues(t, d.get("/traces"), object{"items.#": 1, "items.0.trace_id": traceID(1)})
	d.awaitBytesInFlight(0)
}

func TestTheDefaultMaxBodyIs32MiB(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	body := make([]byte, 32<<20+1)
	for _, encoding := range []string{"gzip", "zstd"} {
		d.call("POST", "/v1/logs", compressBody(t, encoding, body), "Content-Type", protobufMedia, "Content-Encoding", encoding).wantRefusal(413, "decompressed")
	}
	// Python's http.client sends its whole body before it reads, and curl first asks whether it may.
	d.dialByHand().post("/v1/traces", protobufMedia, len(body)).write(string(body)).read().wantRefusal(413, "33554432")
	d.call("POST", "/v1/traces", body, "Expect", "100-continue").wantRefusal(413, "33554432")
}

func TestTooManySignalsOrValuesAreRefused(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	many := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	field := func(number protowire.Number, content []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
	}
	sendSpans := func(spans []byte) answer {
		return d.call("POST", "/v1/traces", field(1, field(2, spans)), "Content-Type", protobufMedia)
	}

	d.call("POST", "/v1/ingest", `{"spans":`+many("{}", 50_000)+`,"logs":`+many("{}", 50_001)+"}").wantRefusal(413, "signals")
	d.call("POST", "/v1/traces", `{"resourceSpans":[{"scopeSpans":[{"spans":`+many("{}", 100_001)+"}]}]}").wantRefusal(413, "signals")
	sendSpans(bytes.Repeat(field(2, nil), 100_001)).wantRefusal(413, "signals")

	d.call("POST", "/v1/ingest", `{"spans":[{"input":`+many("0", 2_000_000)+"}]}").wantRefusal(413, "values")
	d.call("POST", "/v1/api/redaction/preview", many("0", 2_000_000)).wantRefusal(413, "values")
	d.call("POST", "/v1/traces", `{"resourceSpans":[{"resource":{"attributes":`+many("{}", 2_000_001)+"}}]}").wantRefusal(413, "values")
	sendSpans(field(2, bytes.Repeat(field(9, nil), 2_000_001))).wantRefusal(413, "values")

	atTheLimit := d.call("POST", "/v1/ingest", `{"spans":`+many("0", 100_000)+"}").want(200).json()
	wantValues(t, atTheLimit, object{"rejected_count": 100_000, "rejected.#": 1000})
}

func TestTheIngestLimitIsPerProjectAndSaysWhenToReturn(t *testing.T) {
	t.Parallel()
	// One signal uses up 100 seconds, so nothing here depends on the clock.
	config := writeFile(t, t.TempDir(), "mcpd.json", `{"ingest_limit": 0.01, "projects": {"free": {"ingest_limit": 0}}}`)
	d := startDiscreet(t, "--config", config)
	d.ingest(object{"spans": []any{span(1, 1, nil)}})

	d.call("POST", "/v1/ingest", object{"spans": []any{span(2, 1, nil)}}).wantRefusal(429, "--ingest-limit").wantRetryAfter(2, 100)
	d.call("POST", "/v1/traces", encodeExport(t, spansExport(2, "step"), protobufMedia), "Content-Type", protobufMedia).wantRefusal(429).wantRetryAfter(2, 100)
	_, err := d.exportByGRPC(spansExport(2, "step"))
	wantGRPCRefusal(t, err, codes.ResourceExhausted, true)
	wantValues(t, d.get("/traces"), object{"items.#": 1})

	for i, project := range []string{"other", "free", "free"} {
		d.ingest(object{"spans": []any{span(i+1, 1, nil)}}, "X-Mcpd-Project", project)
	}
}

func TestAFullByteBudgetSaysToReturnAndThenRecovers(t *testing.T) {
	t.Parallel()
	const size = 64 << 10
	d := startDiscreet(t, fmt.Sprint("--max-body=", size))
	var slow []handClient
	for trace := range 2 {
		slow = append(slow, d.dialByHand().post("/v1/ingest", "application/json", size).write(paddedBatch(trace+1, size-1)))
	}
	d.awaitBytesInFlight(2 * (size - 1))

	d.call("POST", "/v1/ingest", paddedBatch(3, 1000)).wantRefusal(503, "try again").wantRetryAfter(1, 5)
	_, err := d.exportByGRPC(spansExport(4, "step"))
	wantGRPCRefusal(t, err, codes.Unavailable, true)
	wantValues(t, d.get("/traces"), object{"items.#": 0})

	slow[0].write(" ").read().want(200)
	must(t, slow[1].conn.Close())
	d.awaitBytesInFlight(0)
	d.call("POST", "/v1/ingest", paddedBatch(3, size)).want(200)
	_, err = d.exportByGRPC(spansExport(4, "step"))
	must(t, err)
	wantValues(t, d.get("/traces"), object{"items.#": 3})
}

func TestAKeyCannotTakeTheRoomOfAProjectThatItDoesNotReach(t *testing.T) {
	t.Parallel()
	const size = 64 << 10
	config := object{"projects": object{"acme": object{"ingest_keys": []string{"acme-key"}}, "beta": object{"ingest_keys": []string{"beta-key"}}}}
	d := start(t, fmt.Sprint("--max-body=", size), "--config", configFile(t, config))
	for trace := range 2 {
		d.dialByHand().post("/v1/ingest", "application/json", size, "X-Mcpd-Key: acme-key", "X-Mcpd-Project: beta").write(paddedBatch(trace+1, size-1))
	}
	d.awaitBytesInFlight(2 * (size - 1))

	d.call("POST", "/v1/ingest", paddedBatch(3, 1000), keyHeader("beta-key")...).want(200)
	for _, named := range []string{"acme", "a-new-name"} {
		d.call("POST", "/v1/ingest", paddedBatch(4, 1000), "X-Mcpd-Key", "acme-key", "X-Mcpd-Project", named).wantRefusal(503, "this project's")
		asAcme := metadata.AppendToOutgoingContext(t.Context(), "x-mcpd-key", "acme-key", "x-mcpd-project", named)
		_, err := ptraceotlp.NewGRPCClient(d.plainGRPC()).Export(asAcme, spansExport(5, "over gRPC"))
		wantGRPCRefusal(t, err, codes.Unavailable, true)
	}
}
