package e2e

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
)

// privateText stands for a payload, which no error and no log line may quote.
const privateText = "dear-diary"

// startDiscreet runs a daemon whose log is searched for privateText at the end.
func startDiscreet(t *testing.T, flags ...string) *daemon {
	d := start(t, append(flags, "--log-level=debug")...)
	t.Cleanup(func() {
		if log := d.log(); strings.Contains(log, privateText) || strings.Contains(log, "ERROR") {
			t.Errorf("the log holds a payload or an error:\n%.2000s", log)
		}
	})
	return d
}

func TestOneBadNativeSignalCostsNoOther(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	reasons := []string{"trace_id", "span_id", "name", "started_at", "type", "status", "usage", "project", "object"}
	spans := []any{
		span(1, 2, object{"trace_id": privateText}), span(1, 2, object{"span_id": nil}), span(1, 2, object{"name": ""}),
		span(1, 2, object{"started_at": privateText}), span(1, 2, object{"type": privateText}), span(1, 2, object{"status": privateText}),
		span(1, 2, object{"usage": privateText}), span(1, 2, object{"project": privateText + "\n"}), privateText, span(1, 1, nil),
	}
	a := d.call("POST", "/v1/ingest", object{"spans": spans, "scores": []any{object{"name": "q", "value": 1}, object{"name": "q", "value": privateText}}}).want(200)
	wantValues(t, a.json(), object{"accepted": 2, "rejected_count": 10, "rejected.0.signal": "score", "rejected.0.index": 1})
	for i, rejection := range objects(a.json()["rejected"])[1:] {
		wantValues(t, rejection, object{"signal": "span", "index": i})
		wantText(t, fmt.Sprint(rejection["reason"]), reasons[i])
	}
	if bytes.Contains(a.body, []byte(privateText)) {
		t.Errorf("a reason quotes the payload: %s", a.body)
	}
	wantValues(t, d.get("/traces/"+traceID(1)), object{"spans.#": 1})
	wantValues(t, d.get("/scores"), object{"items.#": 1})
}

func TestOneBadOTLPSpanCostsNoOther(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	for i, media := range []string{protobufMedia, "application/json"} {
		export := spansExport(byte(i+1), "first", privateText, "last")
		exportedSpan(export, 1).SetTraceID(pcommon.TraceID{})
		a := d.call("POST", "/v1/traces", encodeExport(t, export, media), "Content-Type", media).want(200)
		response := ptraceotlp.NewExportResponse()
		must(t, []func([]byte) error{response.UnmarshalProto, response.UnmarshalJSON}[i](a.body))
		if partial := response.PartialSuccess(); partial.RejectedSpans() != 1 || partial.ErrorMessage() != "span 1: trace_id is missing" {
			t.Errorf("%s: the answer is %q", media, a.body)
		}
		wantValues(t, d.get("/traces/"+traceID(i+1)), object{"spans.#": 2})
	}
}

func TestABodyThatCannotBeReadIsRefusedWhole(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	export := spansExport(1, privateText, privateText)
	for _, route := range []struct {
		path, media string
		body        []byte
	}{
		{"/v1/ingest", "application/json", []byte(asJSONText(object{"spans": []any{span(1, 1, object{"input": privateText})}}))},
		{"/v1/traces", "application/json", encodeExport(t, export, "application/json")},
		{"/v1/traces", protobufMedia, encodeExport(t, export, protobufMedia)},
	} {
		send := func(body []byte, encoding string) answer {
			return d.call("POST", route.path, body, "Content-Type", route.media, "Content-Encoding", encoding)
		}
		send(route.body[:len(route.body)-5], "").wantRefusal(400, "at byte")
		send([]byte(privateText), "").wantRefusal(400, "at byte")
		for _, encoding := range []string{"gzip", "zstd"} {
			packed := compressBody(t, encoding, route.body)
			send(packed[:len(packed)/2], encoding).wantRefusal(400, "cut off at byte")
			send(packed[:len(packed)-2], encoding).wantRefusal(400, "cut off at byte") // only the checksum is short
			send(route.body, encoding).wantRefusal(400, "not valid "+encoding)
			send(packed, "").wantRefusal(400)
		}
		send(route.body, "br").wantRefusal(415, "gzip or zstd")
	}
	d.call("POST", "/v1/traces", privateText, "Content-Type", "text/plain").wantRefusal(415, protobufMedia, "application/json")
	d.call("POST", "/v1/ingest", nil).wantRefusal(400)
	d.call("POST", "/v1/ingest", []any{privateText}).wantRefusal(400, "a batch is an object")
	d.call("POST", "/v1/ingest", object{"span": []any{privateText}}).wantRefusal(400, `unknown key "span"`)
	d.call("POST", "/v1/ingest", object{"spans": privateText}).wantRefusal(400, "spans must be a list")
	d.dialByHand().write(privateText+"\r\n\r\n").read().wantRefusal(400, "HTTP")
	wantValues(t, d.get("/traces"), object{"items.#": 0})
	d.awaitBytesInFlight(0)
}

// Protobuf that ends between two resources is well-formed, so only HTTP's framing shows that more was meant.
func TestAConnectionThatEndsEarlyStoresNothing(t *testing.T) {
	t.Parallel()
	shared := startDiscreet(t)
	for size, name := range map[string]string{"small": privateText, "large": strings.Repeat(privateText, 5000)} {
		half := string(encodeExport(t, spansExport(1, name), protobufMedia))
		chunk := fmt.Sprintf("%x\r\n%s", len(half), half)
		for where, sent := range map[string]struct {
			length int
			text   string
		}{
			"short of its length": {2 * len(half), half},
			"before the body":     {len(half), ""},
			"within a chunk":      {-1, fmt.Sprintf("%x\r\n%s", 2*len(half), half)},
			"at a chunk's end":    {-1, chunk},
			"between chunks":      {-1, chunk + "\r\n"},
			"within a size":       {-1, chunk + "\r\n1f"},
		} {
			t.Run(size+" "+where, func(t *testing.T) {
				d := shared.reportingTo(t)
				client := d.dialByHand().post("/v1/traces", protobufMedia, sent.length).write(sent.text)
				must(t, client.conn.CloseWrite())
				client.read().wantRefusal(400, "cut off")
				wantValues(t, d.get("/traces"), object{"items.#": 0})
			})
		}
	}
	shared.awaitBytesInFlight(0)
}

// Exporters keep their connections, so what is left of a refused body must not be taken for the next request.
func TestAnUnreadBodyDoesNotSpoilTheNextRequest(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	for _, size := range []int{200, 100_000} {
		for path, status := range map[string]int{"/v1/traces": 415, "/v1/ingest?oops=1": 400, "/nowhere": 404, "/api/public/ingestion": 501} {
			body := paddedBatch(1, size)
			for length, text := range map[int]string{size: body, -1: fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", size, body)} {
				client := d.dialByHand().post(path, "text/plain", length).write(text)
				if client.read().wantRefusal(status).header.Get("Connection") != "close" {
					client.post("/v1/ingest", "application/json", 2).write("{}").read().want(200)
				}
			}
		}
	}
}

func TestVeryDeepNestingIsCutAndCostsNothingElse(t *testing.T) {
	t.Parallel()
	nest := func(open, leaf, shut string, depth int) string {
		return strings.Repeat(open, depth) + leaf + strings.Repeat(shut, depth)
	}
	for _, redaction := range []string{"--no-redact=false", "--no-redact"} {
		for _, depth := range []int{9998, 100_000} {
			t.Run(fmt.Sprint(redaction, " ", depth), func(t *testing.T) {
				t.Parallel()
				d := startDiscreet(t, redaction)
				t.Run("native", func(t *testing.T) {
					d := d.reportingTo(t)
					batch := asJSONText(object{"spans": []any{span(1, 1, object{"input": "HERE"}), span(1, 2, nil)}})
					d.call("POST", "/v1/ingest", strings.Replace(batch, `"HERE"`, nest(`{"a":`, "1", "}", depth), 1)).want(200)
					d.call("POST", "/v1/api/scores", `{"name":"q","value":1,"trace_id":"`+traceID(1)+`","metadata":{"a":`+nest("[", "1", "]", depth)+"}}").want(201)
					opened := d.get("/traces/" + traceID(1))
					wantValues(t, opened, object{"spans.#": 2, "scores.#": 1})
					wantText(t, leafText(valueAt(opened, "spans.0.input")), "[too deeply nested]")
				})
				t.Run("OTLP", func(t *testing.T) {
					d := d.reportingTo(t)
					export := spansExport(2, "deep", "plain")
					exportedSpan(export, 0).Attributes().PutStr("a", "HERE")
					deep := nest(`{"arrayValue":{"values":[`, `{"intValue":"1"}`, "]}}", depth)
					d.call("POST", "/v1/traces", strings.Replace(string(encodeExport(t, export, "application/json")), `{"stringValue":"HERE"}`, deep, 1)).want(200)
					wantValues(t, d.get("/spans?trace_id="+traceID(2)), object{"items.0.name": "plain"})
				})
				t.Run("in a string", func(t *testing.T) {
					d := d.reportingTo(t)
					export := spansExport(3, "deep", "plain")
					exportedSpan(export, 0).Attributes().PutStr("mcpd.input", nest("[", "1", "]", depth))
					_, err := d.exportByGRPC(export)
					must(t, err)
					wantValues(t, d.get("/traces/"+traceID(3)), object{"spans.#": 2})
				})
			})
		}
	}
}

func TestOddNativeValuesAreKept(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	batch := asJSONText(object{"spans": []any{span(1, 1, object{"name": "a\x00b", "input": "HERE", "usage": object{"input_tokens": "12"}})}})
	// Python's json.dumps writes NaN and Infinity bare.
	input := `[9007199254740993,"a` + "\xff" + `b","\ud83d",NaN,-Infinity,"NaN here"]`
	d.call("POST", "/v1/ingest", "\uFEFF"+strings.Replace(batch, `"HERE"`, input, 1)).want(200)
	opened := d.call("GET", "/v1/api/traces/"+traceID(1), nil).want(200)
	wantText(t, string(opened.body), "9007199254740993")
	wantValues(t, opened.json(), object{
		"spans.0.name": "a\uFFFDb", "spans.0.usage.input_tokens": 12, "spans.0.input.1": "a\uFFFDb", "spans.0.input.2": "\uFFFD",
		"spans.0.input.3": "NaN", "spans.0.input.4": "-Infinity", "spans.0.input.5": "NaN here",
	})
}

func TestABadRequestToTheQueryAPISaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	d := startDiscreet(t)
	for path, says := range map[string]string{
		"/traces?userid=" + privateText: `unknown parameter "userid"`, "/projects?project=a": "unknown parameter",
		"/traces?name=a&name=b": "more than once", "/traces?q=%zz": "percent-encoded", "/traces?project=a%00": "project",
		"/traces?limit=0": "limit", "/traces?limit=1001": "limit", "/traces?limit=1.5": "limit", "/traces?limit=NaN": "limit",
		"/traces?from=" + privateText: "from", "/traces?to=2026-02-30": "to must", "/traces?sort=" + privateText: "newest",
		"/traces?status=failed": "ok, error", "/traces?previews=maybe": "true or false", "/traces?min_cost_usd=Inf": "min_cost_usd",
		"/traces?max_cost_usd=1e12": "max_cost_usd", "/traces?max_duration_ms=1e15": "max_duration_ms", "/traces?project=caf%E9": "project",
		"/traces?cursor=" + privateText: "cursor", "/spans?cursor=MTIz": "cursor", "/logs?cursor=%21": "cursor", "/users?cursor=eDp5": "cursor",
		"/spans?type=llm": "model_generation", "/spans?trace_id=" + privateText: "32 hex digits", "/logs?span_id=1": "16 hex digits",
		"/logs?level=loud": "level", "/metrics/series": "name is required", "/metrics/series?name=a&step=0": "step",
		"/analytics?step=1.5s": "step", "/analytics?group_by=colour": "group_by", "/traces/" + privateText + "/aspect-notes": "trace_id",
	} {
		t.Run(path, func(t *testing.T) {
			wantValues(t, d.reportingTo(t).call("GET", "/v1/api"+path, nil).wantRefusal(400, says).json(), object{"code": "invalid"})
		})
	}
	d.call("GET", "/v1/api/traces/"+traceID(9), nil).wantRefusal(404, "trace")
	d.call("GET", "/v1/api/traces/"+privateText, nil).wantRefusal(404, "trace")
	d.call("GET", "/v1/api/"+privateText, nil).wantRefusal(404, "/v1/openapi.json")
	d.call("PUT", "/v1/api/traces", nil).wantRefusal(405)
	d.call("GET", "/v1/api/traces?q="+strings.Repeat(privateText, 4000), nil).wantRefusal(413, "32 KiB")
	d.call("POST", "/v1/api/scores", object{"name": privateText}).wantRefusal(400, "value")
	d.call("POST", "/v1/api/traces/"+traceID(1)+"/aspect-notes", object{"aspect": privateText, "text": "x"}).wantRefusal(400, "aspect")
	d.call("POST", "/api/public/ingestion", object{"batch": privateText}).wantRefusal(501, "/api/public/otel/v1/traces")
	d.call("GET", "/api/public/v2/prompts/"+privateText, nil).wantRefusal(501, "Langfuse")
}
