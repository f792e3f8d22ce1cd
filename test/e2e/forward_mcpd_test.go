package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestASecondDaemonShowsWhatWasForwarded(t *testing.T) {
	t.Parallel()
	second := start(t, "--redact-key", "the-second-daemons-own-key", "--ingest-key", "the-second-daemons-ingest-key")
	first := start(t, "--redact-key", corpusKey, "--forward-url", second.url+"/v1/traces",
		"--forward-header", "Authorization: Bearer the-second-daemons-ingest-key")

	cases, err := filepath.Glob("../testdata/corpus/*/*/case.json")
	if err != nil || len(cases) == 0 {
		t.Fatalf("found %d cases, error %v", len(cases), err)
	}
	first.ingest(nativeSignalsToForward(), "X-Mcpd-Project", "native")
	want := map[string]object{"native": first.forwardableView("native")}
	for _, path := range cases {
		project := filepath.Base(filepath.Dir(path))
		corpusReplay{daemon: first, project: project}.send(filepath.Dir(path))
		want[project] = first.forwardableView(project)
	}
	if status := first.stop(); status != 0 { // it sends what it holds as it stops
		t.Fatalf("exit status %d:\n%s", status, first.log())
	}

	for project, view := range want {
		if diff := cmp.Diff(view, second.forwardableView(project)); diff != "" || len(view) < 3 {
			t.Errorf("%s has %d traces and differs (-first +second):\n%s", project, len(view)-2, diff)
		}
	}
}

// forwardableView is a project's traces, logs and metrics, without what a second daemon sets or adds to.
func (d *daemon) forwardableView(project string) object {
	strip := func(items ...object) []object {
		for _, item := range items {
			for _, name := range []string{"id", "received_at", "resource"} {
				delete(item, name)
			}
		}
		return items
	}
	view := object{}
	for _, route := range []string{"/logs", "/metrics"} {
		records := strip(d.list(route + "?limit=1000&project=" + project)...)
		slices.SortFunc(records, func(a, b object) int { return strings.Compare(asJSONText(a), asJSONText(b)) })
		view[route] = records
	}
	for _, id := range columnOf(d.list("/traces?limit=1000&project="+project), "trace_id") {
		opened := d.get("/traces/" + id + "?project=" + project)
		view[id] = strip(append(objects(opened["spans"]), opened["trace"].(object))...)
	}
	return view
}

func nativeSignalsToForward() object {
	says := func(role, text string) []any {
		return []any{object{"role": role, "parts": []any{object{"type": "text", "content": text}}}}
	}
	return object{
		"spans": []any{
			span(1, 1, object{
				"type": "agent_run", "input": "Where is my order?", "output": object{"eta": "Tuesday"}, "tags": []any{"vip"}, "metadata": object{"plan": "gold"},
				"user_id": "customer-17", "session_id": "s1", "service_name": "helpdesk", "environment": "staging", "release": "2.4",
				"events": []any{object{"name": "retry", "timestamp": "2026-03-01T10:00:00.05Z", "attributes": object{"attempt": 2}}},
				"links":  []any{object{"trace_id": traceID(2), "span_id": spanID(9)}},
			}),
			span(1, 2, object{
				"type": "model_generation", "parent_span_id": spanID(1), "model": "gpt-5-mini", "provider": "openai",
				"input": says("user", "Where is my order?"), "output": says("assistant", "On its way."), "time_to_first_token_ms": 12.5,
				"usage": object{"input_tokens": 1200, "output_tokens": 80, "cached_input_tokens": 1024, "reasoning_tokens": 64},
			}),
			span(1, 3, object{
				"type": "tool_call", "parent_span_id": spanID(1), "name": "lookup", "input": object{"email": "someone@example.com", "api_key": "k-123456789"},
				"error": object{"type": "Timeout", "message": "no answer", "stack": "at lookup"},
			}),
			span(1, 4, object{"type": "guardrail", "parent_span_id": spanID(1), "attributes": object{"rule": object{"id": 7}}}),
		},
		"logs":    []any{object{"trace_id": traceID(1), "span_id": spanID(3), "level": "error", "message": "lookup failed", "user_id": "customer-17", "fields": object{"tries": 3}}},
		"metrics": []any{object{"name": "queue", "value": 4, "labels": object{"lane": "a"}, "service_name": "helpdesk", "trace_id": traceID(1)}},
	}
}
