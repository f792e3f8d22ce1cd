package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// fullBatch sets every field of all six signals.
func fullBatch() object {
	record := func(id string, fields object) object {
		maps.Copy(fields, object{"id": id, "timestamp": "2026-03-01T10:00:01.000001Z", "trace_id": traceID(1), "span_id": spanID(2), "environment": "prod"})
		return fields
	}
	return object{
		"spans": []object{
			span(1, 1, object{
				"type": "agent_run", "tags": []string{"beta", "eu"}, "environment": "prod", "service_name": "helpdesk", "service_version": "1.2",
				"session_id": "s", "thread_id": "t", "user_id": digest("k", "ann"), "resource_id": "r", "run_id": "run", "request_id": "req",
				"experiment_id": "e", "release": "v1", "resource": object{"host.name": "a"}, "scope": object{"name": "lib"},
			}),
			span(1, 2, object{
				"parent_span_id": spanID(1), "type": "model_generation", "model": "gpt-4o", "provider": "openai", "response_id": "resp-1",
				"started_at": "2026-03-01T10:00:00.000001Z", "duration_ms": 50.5, "time_to_first_token_ms": 12.5, "cost_usd": 0.25,
				"input": []any{object{"role": "user", "content": "<hello> & 你好"}}, "output": "hi", "attributes": object{"a": 1}, "metadata": object{"b": []any{true, nil}},
				"usage":  object{"input_tokens": 100, "output_tokens": 20, "cached_input_tokens": 10, "cache_write_tokens": 5, "reasoning_tokens": 2},
				"status": "error", "error": object{"type": "Timeout", "message": "too slow", "stack": "at main"},
				"events": []any{object{"name": "retry", "timestamp": "2026-03-01T10:00:00.01Z", "attributes": object{"n": 1}}},
				"links":  []any{object{"trace_id": traceID(9), "span_id": spanID(9), "attributes": object{"why": "batch"}}},
			}),
			span(1, 3, object{"parent_span_id": spanID(1), "type": "tool_call", "tool_name": "lookup", "started_at": "2026-03-01T10:00:00.06Z"}),
		},
		"logs": []object{record("l", object{"level": "warn", "message": "slow", "fields": object{"n": 2}})},
		"metrics": []object{
			record("m3", object{"name": "orders", "kind": "counter", "value": 3, "temporality": "cumulative", "started_at": "2026-03-01T09:00:00Z", "labels": object{"shop": "north"}}),
			record("m2", object{"name": "load", "kind": "gauge", "value": "NaN"}),
			record("m1", object{"name": "wait", "kind": "histogram", "unit": "s", "histogram": object{"count": 2, "sum": 4, "min": 1, "max": 3, "bounds": []int{2}, "counts": []int{1, 1}}}),
		},
		"scores":       []object{record("s", object{"name": "quality", "value": 0, "reason": "wrong", "scorer": "judge", "metadata": object{"c": 1}})},
		"feedback":     []object{record("f", object{"name": "thumbs", "value": false, "comment": "no", "author_id": digest("k", "bob"), "metadata": object{"d": 1}})},
		"aspect_notes": []object{record("n", object{"aspect": "goal", "text": "find an order"})},
	}
}

func readBackBatch(d *daemon) object {
	return object{
		"spans": d.get("/traces/" + traceID(1))["spans"], "logs": d.get("/logs")["items"], "metrics": d.get("/metrics")["items"],
		"scores": d.get("/scores")["items"], "feedback": d.get("/feedback")["items"], "aspect_notes": d.get("/traces/" + traceID(1) + "/aspect-notes")["items"],
	}
}

func TestEveryNativeFieldIsReadBackAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	d := start(t, "--redact-key=k")
	wantValues(t, d.call("POST", "/v1/ingest", fullBatch()).want(200).json(), object{"accepted": 10, "sampled_out": 0, "rejected": []any{}})
	first := readBackBatch(d)
	for list, sent := range fullBatch() {
		for i, fields := range sent.([]object) {
			wantValues(t, objects(first[list])[i], fields)
		}
	}

	anyArrival := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "received_at" })
	totals := d.get("/traces")
	for name, target := range map[string]*daemon{"the same daemon": d, "one with another key": start(t, "--redact-key=other")} {
		target.ingest(first)
		if diff := cmp.Diff([]object{first, totals}, []object{readBackBatch(target), target.get("/traces")}, anyArrival); diff != "" {
			t.Errorf("sent again to %s:\n%s", name, diff)
		}
	}
}

func TestAPostedRecordIsCompletedAndAnsweredAsStored(t *testing.T) {
	t.Parallel()
	d := start(t)
	for path, record := range map[string]object{
		"/scores":   {"name": "quality", "value": true, "reason": `{"password": "hunter2"}`},
		"/feedback": {"comment": `{"password": "hunter2"}`, "author_id": "hunter2"},
		"/traces/" + traceID(1) + "/aspect-notes": {"aspect": "goal", "text": `{"password": "hunter2"}`},
	} {
		created := d.call("POST", "/v1/api"+path, record).want(201).json()
		if created["id"] == "" || created["timestamp"] != created["received_at"] || strings.Contains(leafText(created), "hunter2") {
			t.Errorf("%s answered %v", path, created)
		}
		wantValues(t, d.get(path), object{"items": []object{created}})
	}
}

func TestASignalsOwnProjectBeatsTheHeaderWhichBeatsTheSetting(t *testing.T) {
	t.Parallel()
	d := start(t, "--project=setting")
	d.ingest(object{"spans": []any{span(1, 1, nil)}})
	d.ingest(object{"spans": []any{span(2, 1, nil), span(3, 1, object{"project": "own"})}}, "X-Mcpd-Project", "header")
	export := spansExport(4, "plain", "named")
	export.Traces().ResourceSpans().At(1).Resource().Attributes().PutStr("mcpd.project", "own")
	d.call("POST", "/api/public/otel/v1/traces", encodeExport(t, export, "application/json"), "X-Mcpd-Project", "header").want(200)
	d.call("POST", "/v1/ingest?project=query", object{"spans": []any{span(5, 1, nil)}}, "X-Mcpd-Project", "header").want(200)

	for query, want := range map[string]string{"": "1", "?project=header": "4 2", "?project=own": "4 3", "?project=query": "5", "?project=none": ""} {
		if got := shortIDs(d.list("/spans"+query), "trace_id"); got != want {
			t.Errorf("/spans%s lists the traces %q, want %q", query, got, want)
		}
	}
	wantValues(t, d.get("/traces/"+traceID(4), "X-Mcpd-Project", "own"), object{"spans.#": 1, "spans.0.name": "named"})
	d.call("GET", "/v1/api/traces/"+traceID(4), nil).want(404)
}

func TestSamplingKeepsWholeTracesAndReplicasAgree(t *testing.T) {
	t.Parallel()
	const traces = 200
	var spans, logs []any
	for trace := 1; trace <= traces; trace++ {
		spans = append(spans, span(trace, 1, nil), span(trace, 2, nil))
		logs = append(logs, object{"trace_id": traceID(trace), "message": "hello", "timestamp": "2026-03-01T10:00:00Z"})
	}
	d := start(t, "--sample-rate=0.25")
	result := d.call("POST", "/v1/ingest", object{"spans": spans, "logs": logs}).want(200).json()
	kept := d.list("/traces?limit=1000")
	if len(kept) < 30 || len(kept) > 70 || slices.Contains(columnOf(kept, "span_count"), "1") {
		t.Errorf("kept traces of %v spans, want about 50 of 2", columnOf(kept, "span_count"))
	}
	wantValues(t, result, object{"accepted": 3 * len(kept), "sampled_out": 3 * (traces - len(kept))})

	replica := start(t, "--config", writeFile(t, t.TempDir(), "mcpd.json", `{"sample_rate": 0, "projects": {"default": {"sample_rate": 0.25}}}`))
	replica.ingest(object{"logs": logs})
	followed := slices.Sorted(slices.Values(columnOf(replica.list("/logs?limit=1000"), "trace_id")))
	if diff := cmp.Diff(slices.Sorted(slices.Values(columnOf(kept, "trace_id"))), followed); diff != "" {
		t.Errorf("the replica kept the logs of other traces:\n%s", diff)
	}
	none := replica.call("POST", "/v1/ingest?project=other", object{"spans": spans, "logs": []any{object{"message": "of no trace"}}})
	wantValues(t, none.want(200).json(), object{"accepted": 1, "sampled_out": 2 * traces})
}

func TestOperatorPricesAddToAndReplaceTheBuiltInOnes(t *testing.T) {
	t.Parallel()
	d := start(t, "--prices", writeFile(t, t.TempDir(), "prices.json", `{"my-model": {"input": 1, "output": 2}, "gpt-4o": {"input": 5, "output": 5}}`))
	for i, c := range []struct {
		model      string
		sent, want any
	}{{"my-model", nil, 0.003}, {"gpt-4o", nil, 0.01}, {"gpt-4o-mini", nil, 0.00075}, {"my-model", 9, 9}, {"my-model", 0, 0.003}, {"unheard-of", nil, nil}} {
		usage := object{"input_tokens": 1000, "output_tokens": 1000}
		d.ingest(object{"spans": []any{span(i+1, 1, object{"type": "model_generation", "model": c.model, "usage": usage, "cost_usd": c.sent})}})
		wantValues(t, d.get("/traces/"+traceID(i+1)), object{"spans.0.cost_usd": c.want, "trace.cost_usd": c.want})
	}
	wantValues(t, d.get("/analytics"), object{"totals.0.unpriced_calls": 1})
}

func TestOperatorRulesAndDetectorsApplyAsThePreviewShows(t *testing.T) {
	t.Parallel()
	rules := `{"redact_rules": [{"contains": ["salary"], "except": ["salary_band"], "mode": "mask"}, {"ends_with": ["_pin"], "mode": "drop"}]}`
	d := start(t, "--redact-key=k", "--redact-values=secrets,email,card,iban", "--config", writeFile(t, t.TempDir(), "mcpd.json", rules))
	prose := "ann@example.com paid with 4111 1111 1111 1111 from DE89370400440532013000 at /pay?token=hunter2"
	detected := "[redacted:email] paid with [redacted:card] from [redacted:iban] at /pay?token=[redacted:secrets]"
	sent := object{"salary": 1, "salary_band": "B", "door_pin": "hunter2", "api_key": "hunter2", "max_tokens": 5, "user_id": "ann", "text": prose}
	want := object{"salary": "[redacted]", "salary_band": "B", "api_key": "[redacted]", "max_tokens": 5, "user_id": digest("k", "ann"), "text": detected}

	wantValues(t, d.call("POST", "/v1/api/redaction/preview", sent).want(200).json(), object{"redacted": want})
	if strings.Contains(string(d.written()), "salary_band") {
		t.Error("the preview stored its document")
	}
	d.ingest(object{"spans": []any{span(1, 1, object{"input": sent})}, "logs": []any{object{"message": prose}}})
	wantValues(t, d.get("/spans"), object{"items.0.input": want})
	wantValues(t, d.get("/logs"), object{"items.0.message": detected})
	wantValues(t, start(t).call("POST", "/v1/api/redaction/preview", []string{prose}).want(200).json(), object{"redacted.0": prose})
}

func TestOTLPOverHTTPTakesEveryEncodingAndFraming(t *testing.T) {
	t.Parallel()
	d, trace := start(t), 0
	for media, success := range map[string]string{protobufMedia: "", "application/json": "{}"} {
		for _, encoding := range []string{"", "gzip", "zstd"} {
			for _, chunked := range []bool{false, true} {
				trace++
				packed := string(compressBody(t, encoding, encodeExport(t, spansExport(byte(trace), "step"), media)))
				var body any = packed
				if chunked {
					body = strings.NewReader(packed)
				}
				a := d.call("POST", "/v1/traces", body, "Content-Type", media, "Content-Encoding", encoding).want(200)
				if got := fmt.Sprint(a.header.Get("Content-Type"), string(a.body)); got != media+success {
					t.Errorf("%s in %q was answered with %q", media, encoding, got)
				}
			}
		}
	}
	d.call("POST", "/v1/traces", nil, "Content-Type", protobufMedia).want(200) // an export of nothing
	wantValues(t, d.get("/traces"), object{"items.#": trace})
}
