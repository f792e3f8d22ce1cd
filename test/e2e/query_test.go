package e2e

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"testing"
)

// startShop holds four traces an hour apart, and decoys of each signal in another project.
func startShop(t *testing.T) *daemon {
	d := start(t, "--redact-key=k")
	at := func(hour, second int) string { return fmt.Sprintf("2026-03-01T%02d:00:%02dZ", hour, second) }
	call := func(trace int, model string, tokens int, cost any, question, reply string) object {
		return span(trace, 0x10*trace+1, object{
			"parent_span_id": spanID(0x10 * trace), "name": "chat", "type": "model_generation", "started_at": at(trace, 1), "model": model,
			"usage": object{"input_tokens": tokens, "output_tokens": 10}, "cost_usd": cost, "input": question, "output": reply,
		})
	}
	batch := object{
		"spans": []any{
			span(1, 0x10, object{
				"name": "refund", "started_at": at(1, 0), "duration_ms": 3000, "tags": []string{"vip"}, "user_id": "ann+1@example.com", "session_id": "s1",
				"environment": "prod", "service_name": "desk", "service_version": "1", "thread_id": "t1", "resource_id": "r1", "run_id": "run1",
				"request_id": "req1", "experiment_id": "e1", "release": "v1",
			}),
			call(1, "big", 100, 0.5, "Where is my blue teapot?", "In 東京都 by now"),
			span(2, 0x20, object{"name": "refund", "started_at": at(2, 0), "duration_ms": 9000, "user_id": "bob", "session_id": "s2", "environment": "dev"}),
			call(2, "small", 900, 0.1, "Is the teapot blue?", "Yes"),
			span(2, 0x22, object{"parent_span_id": spanID(0x20), "name": "lookup", "type": "tool_call", "started_at": at(2, 2), "error": "warehouse closed"}),
			span(3, 0x30, object{"name": "search", "started_at": at(3, 0), "duration_ms": 2000, "user_id": "ann+1@example.com", "session_id": "s1", "environment": "prod"}),
			call(3, "unheard-of", 500, nil, "Any kettles?", "None"),
			span(4, 0x40, object{"name": "ping", "started_at": at(4, 0), "duration_ms": 10, "thread_id": "t4"}),
		},
		"logs": []any{
			object{"id": "a", "timestamp": at(1, 1), "level": "info", "message": "cache missed", "trace_id": traceID(1), "span_id": spanID(0x11), "user_id": "bob"},
			object{"id": "b", "timestamp": at(2, 1), "level": "WARNING", "message": "cache is full", "trace_id": traceID(2), "environment": "dev"},
			object{"id": "c", "timestamp": at(2, 1), "level": "error", "message": "disk is full"},
		},
		"metrics": []any{
			object{"id": "a", "timestamp": at(1, 0), "name": "orders", "kind": "counter", "value": 2, "labels": object{"shop": "north"}, "trace_id": traceID(1)},
			object{"id": "b", "timestamp": at(1, 9), "name": "orders", "kind": "counter", "value": 3, "labels": object{"shop": "south"}, "environment": "dev"},
			object{"id": "c", "timestamp": at(2, 0), "name": "orders", "kind": "counter", "value": 4, "labels": object{"shop": "north"}},
			object{"id": "d", "timestamp": at(1, 5), "name": "visits", "kind": "counter", "value": 5, "temporality": "cumulative", "started_at": at(1, 0)},
			object{"id": "e", "timestamp": at(2, 5), "name": "visits", "kind": "counter", "value": 9, "temporality": "cumulative", "started_at": at(1, 0)},
		},
		"scores": []any{
			object{"id": "a", "timestamp": at(1, 5), "name": "quality", "value": 0.9, "trace_id": traceID(1), "span_id": spanID(0x11)},
			object{"id": "b", "timestamp": at(2, 5), "name": "quality", "value": 0.2, "trace_id": traceID(2)},
			object{"id": "c", "timestamp": at(3, 5), "name": "tone", "value": 1, "trace_id": traceID(3), "release": "v2"},
		},
		"feedback": []any{
			object{"id": "a", "timestamp": at(1, 6), "name": "thumbs", "value": true, "trace_id": traceID(1)},
			object{"id": "b", "timestamp": at(2, 6), "comment": "slow", "trace_id": traceID(2), "session_id": "s2"},
		},
		"aspect_notes": []any{
			object{"id": "a", "timestamp": at(1, 7), "aspect": "goal", "text": "a refund", "trace_id": traceID(1)},
			object{"id": "b", "timestamp": at(1, 8), "aspect": "outcome", "text": "refunded", "trace_id": traceID(1)},
			object{"id": "c", "timestamp": at(2, 7), "aspect": "goal", "text": "a colour", "trace_id": traceID(2)},
		},
	}
	d.ingest(batch)
	d.ingest(fullBatch(), "X-Mcpd-Project", "decoy")
	return d
}

// everyPage follows the cursors, one item at a time.
func everyPage(d *daemon, route, query string) (items []object) {
	for cursor := ""; len(items) < 100; {
		page := d.get(route + "?limit=1&" + query + cursor)
		if n := len(objects(page["items"])); n > 1 || n == 0 && cursor != "" {
			d.t.Errorf("a page of %d items", n)
		}
		items = append(items, objects(page["items"])...)
		if page["next_cursor"] == nil {
			break
		}
		cursor = fmt.Sprint("&cursor=", page["next_cursor"])
	}
	return items
}

func TestListsFilterSortAndPage(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	ann, bob, annRaw := digest("k", "ann+1@example.com"), digest("k", "bob"), url.QueryEscape("ann+1@example.com")
	const second, allTime = "from=2026-03-01T02:00:00Z&to=2026-03-01T03:00:00Z", "from=0001-01-02&to=9999-12-31"
	keys := map[string]string{"/traces": "trace_id", "/spans": "span_id", "/sessions": "session_id", "/users": "user_id"}
	for route, queries := range map[string]map[string]string{
		"/traces": {
			"": "4 3 2 1", "sort=oldest": "1 2 3 4", "sort=duration": "2 1 3 4", "sort=cost": "1 2 4 3", "sort=tokens": "2 3 1 4",
			second: "2", allTime: "4 3 2 1", "from=2026-03-01T05:00:00%2B02:00": "4 3", "to=2026-03-01": "", "to=0001-01-01": "", "from=9999-01-01": "",
			"environment=prod": "3 1", "service_name=desk": "1", "service_version=1": "1", "session_id=s1": "3 1", "thread_id=t4": "4",
			"resource_id=r1": "1", "run_id=run1": "1", "request_id=req1": "1", "experiment_id=e1": "1", "release=v1": "1",
			"user_id=" + annRaw: "3 1", "user_id=" + ann: "3 1", "user_id=nobody": "",
			"name=refund": "2 1", "status=error": "2", "status=ok": "4 3 1", "model=big": "1", "tag=vip": "1", "name=refund&status=ok&sort=cost": "1",
			"min_duration_ms=3000": "2 1", "max_duration_ms=2000": "4 3", "max_duration_ms=1e12": "4 3 2 1", "min_duration_ms=1e12": "",
			"min_cost_usd=0.5": "1", "max_cost_usd=0.1": "2", "max_cost_usd=1e9": "2 1", "min_cost_usd=1e9": "",
			"score_name=quality": "2 1", "min_score=0.9": "3 1", "score_name=quality&min_score=0.5": "1", "max_score=0.2": "2",
			"q=BLUE+teapot": "2 1", "q=%22blue+teapot%22": "1", "q=teapot+warehouse": "2", "q=missed": "1", "q=" + url.QueryEscape("京都"): "1",
			"q=" + url.QueryEscape(`(kettles* -"`): "3", "q=kettles+OR+teapot": "", "q=teapot&sort=oldest": "1 2",
		},
		"/spans": {
			"": "40 31 30 22 21 20 11 10", "type=tool_call": "22", "trace_id=" + traceID(2): "22 21 20", "trace_id=" + traceID(0): "",
			second: "22 21 20", allTime + "&name=chat": "31 21 11", "status=error": "22", "model=small": "21", "tag=vip": "11 10",
			"user_id=bob": "22 21 20", "min_duration_ms=3000": "20 10", "min_cost_usd=0.2": "11", "score_name=tone": "31 30",
			"q=teapot": "21 11", "q=teapot+warehouse": "", "q=lookup+closed": "22",
		},
		"/logs": {
			"": "c b a", "level=warn": "b", "trace_id=" + traceID(1): "a", "span_id=" + spanID(0x11): "a", "q=full": "c b", "q=cache+full": "b",
			"environment=dev": "b", "user_id=bob": "a", second: "c b", allTime: "c b a",
		},
		"/metrics":  {"": "e c b d a", "name=orders": "c b a", "trace_id=" + traceID(1): "a", "environment=dev": "b", second: "e c"},
		"/scores":   {"": "c b a", "name=quality": "b a", "trace_id=" + traceID(2): "b", "span_id=" + spanID(0x11): "a", "release=v2": "c", second: "b"},
		"/feedback": {"": "b a", "name=thumbs": "a", "trace_id=" + traceID(1): "a", "session_id=s2": "b", second: "b"},
		"/sessions": {"": "t4 s1 s2", "user_id=bob": "s2", "name=refund": "s2 s1", "q=kettles": "s1", second: "s2", allTime: "t4 s1 s2"},
		"/users":    {"": ann + " " + bob, "status=error": bob, "q=teapot": bob + " " + ann, "user_id=" + annRaw: ann, second: bob},

		"/traces/" + traceID(1) + "/aspect-notes": {"": "b a", "aspect=goal": "a", "from=2026-03-01T01:00:08Z": "b"},
		"/traces/" + traceID(0) + "/aspect-notes": {"": ""},
	} {
		for query, want := range queries {
			t.Run(route+"?"+query, func(t *testing.T) {
				d, key := shop.reportingTo(t), cmp.Or(keys[route], "id")
				if whole, paged := shortIDs(d.list(route+"?"+query), key), shortIDs(everyPage(d, route, query), key); whole != want || paged != want {
					t.Errorf("got %q at once and %q by pages, want %q", whole, paged, want)
				}
			})
		}
	}
}

func TestPagingLosesNothingAmongEqualTimesOrWhileMoreArrives(t *testing.T) {
	t.Parallel()
	d := start(t)
	var spans []any
	for trace := 1; trace <= 60; trace++ {
		spans = append(spans, span(trace, 1, nil))
	}
	d.ingest(object{"spans": spans})
	want := shortIDs(d.list("/traces?limit=1000"), "trace_id")
	first := d.get("/traces")
	d.ingest(object{"spans": []any{span(61, 1, object{"started_at": "2026-03-02T00:00:00Z"})}})
	second := d.get(fmt.Sprint("/traces?cursor=", first["next_cursor"]))
	wantValues(t, second, object{"items.#": 10, "next_cursor": nil})
	if got := shortIDs(append(objects(first["items"]), objects(second["items"])...), "trace_id"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPreviewShowsTheQuestionAndTheAnswer(t *testing.T) {
	t.Parallel()
	shared := start(t)
	for name, message := range map[string]func(role, text string) any{
		"parts": func(role, text string) any {
			return []object{{"role": role, "parts": []object{{"type": "text", "content": text}}}}
		},
		"content": func(role, text string) any { return []object{{"role": role, "content": text}} },
		"text":    func(_, text string) any { return text },
	} {
		t.Run(name, func(t *testing.T) {
			d := shared.reportingTo(t)
			call := object{"parent_span_id": spanID(1), "type": "model_generation", "input": message("user", "Is it blue?"), "output": message("assistant", "Yes")}
			d.ingest(object{"spans": []any{span(1, 1, nil), span(1, 2, call)}}, "X-Mcpd-Project", name)
			wantValues(t, d.get("/traces?previews=true&project="+name), object{"items.0.preview": object{"question": "Is it blue?", "answer": "Yes"}})
		})
	}
}

func TestOnlyAnOpenedTraceShowsPayload(t *testing.T) {
	t.Parallel()
	d := startShop(t)
	for _, path := range []string{"/traces", "/sessions", "/users", "/analytics"} {
		if text := leafText(d.get(path)); strings.Contains(text, "teapot") || strings.Contains(text, "warehouse") {
			t.Errorf("%s shows a payload", path)
		}
	}
	wantValues(t, d.get("/traces/"+traceID(2)), object{
		"trace.name": "refund", "trace.duration_ms": 9000, "trace.cost_usd": 0.1, "trace.models": []string{"small"}, "trace.tool_calls": 1,
		"spans.0.name": "refund", "spans.1.input": "Is the teapot blue?", "spans.2.error.message": "warehouse closed", "spans.2.session_id": "s2",
		"scores.#": 1, "scores.0.value": 0.2,
	})
}

func TestTotalsAndSeriesAddUp(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	const day = "from=2026-03-01&to=2026-03-02"
	for path, want := range map[string]object{
		"/sessions?session_id=s1": {
			"items.0.traces": 2, "items.0.cost_usd": 0.5, "items.0.unpriced_calls": 1, "items.0.usage.input_tokens": 600,
			"items.0.first_seen_at": "2026-03-01T01:00:00Z", "items.0.last_seen_at": "2026-03-01T03:00:00Z",
		},
		"/users?user_id=bob": {"items.0.traces": 1, "items.0.errors": 1, "items.0.model_calls": 1, "items.0.tool_calls": 1},

		"/analytics": {"step_seconds": 86400, "items.#": 1, "totals.0.traces": 4, "totals.0.errors": 1, "totals.0.cost_usd": 0.6, "totals.0.usage.input_tokens": 1500},
		"/analytics?from=0001-01-02&to=9999-12-31":                     {"totals.0.traces": 4},
		"/analytics?" + day:                                            {"step_seconds": 3600, "items.#": 4, "items.1.timestamp": "2026-03-01T02:00:00Z", "items.1.errors": 1},
		"/analytics?step=2h":                                           {"items.#": 3, "items.1.traces": 2},
		"/analytics?from=2026-03-01T01:30:00Z&to=2026-03-01T04:00:01Z": {"totals.0.traces": 3},
		"/analytics?group_by=name&limit=1":                             {"totals.#": 1, "totals.0.group": "refund", "totals.0.traces": 2, "groups_omitted": 2},
		"/analytics?group_by=model&tag=vip":                            {"totals.#": 1, "totals.0.group": "big", "totals.0.cost_usd": 0.5, "totals.0.traces": nil},
		"/analytics?group_by=tool":                                     {"totals.#": 1, "totals.0.group": "lookup", "totals.0.errors": 1},
		"/analytics?group_by=environment&q=kettles":                    {"totals.#": 1, "totals.0.group": "prod", "totals.0.traces": 1},
		"/analytics?project=empty":                                     {"items": []any{}},

		"/metrics/series?name=orders&step=1h":                              {"items.#": 1, "items.0.points.0.value": 5, "items.0.points.1.value": 4},
		"/metrics/series?name=visits&step=3600":                            {"items.#": 1, "items.0.points.0.value": 5, "items.0.points.1.value": 4},
		"/metrics/series?name=visits&from=2026-03-01T02:00:00Z":            {"items.0.points.#": 1, "items.0.points.0.value": 4},
		"/metrics/series?name=visits&from=0001-01-02&to=9999-12-31":        {"items.0.points.#": 2},
		"/metrics/series?name=orders&step=1d&group_by=shop":                {"items.0.group": "north", "items.0.points.0.value": 6, "items.1.group": "south"},
		"/metrics/series?name=orders&environment=dev&group_by=environment": {"items.#": 1, "items.0.group": "dev", "items.0.points.0.value": 3},
		"/metrics/series?name=none":                                        {"items": []any{}, "step_seconds": 60},

		"/projects":     {"items": []object{{"name": "decoy"}, {"name": "default"}}},
		"/capabilities": {"backend": "sqlite", "background_deletes": false},
	} {
		t.Run(path, func(t *testing.T) { wantValues(t, shop.reportingTo(t).get(path), want) })
	}
	for field, want := range map[string]float64{"p50_ms": 2000, "p95_ms": 9000, "p99_ms": 9000} {
		if got, _ := valueAt(shop.get("/analytics"), "totals.0."+field).(float64); got < want*0.978 || got > want*1.022 {
			t.Errorf("%s is %v, want %v within 2.2%%", field, got, want)
		}
	}
}
