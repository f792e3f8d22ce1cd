package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const corpusKey = "corpus-redaction-key"

// corpusCase is a case.json. It is read strictly, so that no expectation goes unchecked.
type corpusCase struct {
	Title, Source string
	Requests      []struct {
		Path, Body string
		Headers    map[string]string
		Status     int
		Chunked    bool
	}
	Expect corpusExpectation
}

// corpusExpectation's totals are nil where a case says nothing about them.
type corpusExpectation struct {
	TraceID                             string `json:"trace_id"`
	Spans, Logs, Status, Priced         any
	ModelCalls                          any      `json:"model_calls"`
	ToolCalls                           any      `json:"tool_calls"`
	InputTokens                         any      `json:"input_tokens"`
	OutputTokens                        any      `json:"output_tokens"`
	CachedInputTokens                   any      `json:"cached_input_tokens"`
	SessionID                           any      `json:"session_id"`
	UserID                              any      `json:"user_id"`
	InOrder                             []string `json:"in_order"`
	Model, Question, Answer             string
	Metrics, Contains, Search, Canaries []string
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	replayCorpus(t)
}

func replayCorpus(t *testing.T, flags ...string) {
	paths, err := filepath.Glob("../testdata/corpus/*/*/case.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d cases, error %v", len(paths), err)
	}
	shared := start(t, append(flags, "--redact-key", corpusKey)...)
	for _, path := range paths {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			r := corpusReplay{daemon: shared.reportingTo(t), project: filepath.Base(folder)}
			r.want = r.send(folder)
			records := r.checkRecords()
			opened := r.call("GET", r.tracePath(), nil).want(200)
			r.checkTotals(opened.json())
			r.checkContent(opened)
			r.checkCanaries(append(records, opened.body...))
			r.checkUser(opened.json())
		})
	}
}

// corpusReplay is one case, in a project of its own.
type corpusReplay struct {
	*daemon
	project string
	want    corpusExpectation
}

func (r corpusReplay) tracePath() string {
	return "/v1/api/traces/" + r.want.TraceID + "?project=" + r.project
}

func (r corpusReplay) listed(route, q string) []object {
	if q != "" {
		q = "&q=" + url.QueryEscape(q)
	}
	return r.list(route + "?limit=1000&project=" + r.project + q)
}

func (r corpusReplay) send(folder string) corpusExpectation {
	text, err := os.ReadFile(filepath.Join(folder, "case.json"))
	must(r.t, err)
	var c corpusCase
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	must(r.t, decoder.Decode(&c))
	for _, request := range c.Requests {
		content, err := os.ReadFile(filepath.Join(folder, request.Body))
		must(r.t, err)
		var body any = content
		if request.Chunked {
			body = bytes.NewReader(content)
		}
		headers := []string{"X-Mcpd-Project", r.project}
		for name, text := range request.Headers {
			headers = append(headers, name, text)
		}
		r.call("POST", request.Path, body, headers...).want(cmp.Or(request.Status, 200))
	}
	return c.Expect
}

// checkRecords returns the logs and metrics as they are shown.
func (r corpusReplay) checkRecords() []byte {
	logs, metrics := r.listed("/logs", ""), r.listed("/metrics", "")
	if r.want.Logs != nil && r.want.Logs != float64(len(logs)) {
		r.t.Errorf("%d logs, want %v", len(logs), r.want.Logs)
	}
	for _, name := range r.want.Metrics {
		if !slices.Contains(columnOf(metrics, "name"), name) {
			r.t.Errorf("no metric %s", name)
		}
	}
	return fmt.Append(nil, logs, metrics)
}

func (r corpusReplay) checkTotals(opened object) {
	spans, cost := float64(len(objects(opened["spans"]))), valueAt(opened, "trace.cost_usd")
	opened["span_count"], opened["priced"] = spans, cost != nil && cost != 0.0
	want := object{
		"span_count": r.want.Spans, "priced": r.want.Priced, "trace.status": r.want.Status, "trace.session_id": r.want.SessionID,
		"trace.model_calls": r.want.ModelCalls, "trace.tool_calls": r.want.ToolCalls, "trace.usage.input_tokens": r.want.InputTokens,
		"trace.usage.output_tokens": r.want.OutputTokens, "trace.usage.cached_input_tokens": r.want.CachedInputTokens,
	}
	maps.DeleteFunc(want, func(_ string, v any) bool { return v == nil })
	wantValues(r.t, opened, want)
	if !slices.ContainsFunc(r.listed("/traces", ""), func(row object) bool {
		return row["trace_id"] == r.want.TraceID && row["span_count"] == spans && reflect.DeepEqual(row["usage"], valueAt(opened, "trace.usage"))
	}) {
		r.t.Error("the list and the opened trace disagree")
	}
}

func (r corpusReplay) checkContent(opened answer) {
	calls := slices.DeleteFunc(objects(opened.json()["spans"]), func(s object) bool {
		return s["type"] != "model_generation" && s["type"] != "embedding"
	})
	models := columnOf(calls, "model")
	if r.want.Model != "" && (len(calls) == 0 || slices.ContainsFunc(models, func(m string) bool { return !strings.Contains(m, r.want.Model) })) {
		r.t.Errorf("the models are %v, want %s", models, r.want.Model)
	}
	var prompt, completion string
	if len(calls) > 0 {
		prompt, completion = leafText(calls[0]["input"]), leafText(calls[len(calls)-1]["output"])
	}
	wantText(r.t, prompt, r.want.Question)
	wantText(r.t, completion, r.want.Answer)
	last := 0
	for _, part := range r.want.InOrder {
		place := strings.Index(prompt, part)
		if place < last {
			r.t.Errorf("%q is missing from the prompt, or out of order", part)
		}
		last = place
	}
	wantText(r.t, leafText(opened.json())+string(opened.body), r.want.Contains...)
	for _, q := range r.want.Search {
		if !slices.Contains(columnOf(r.listed("/traces", q), "trace_id"), r.want.TraceID) {
			r.t.Errorf("searching for %q does not find the trace", q)
		}
	}
}

func (r corpusReplay) checkCanaries(shown []byte) {
	if len(r.want.Canaries) == 0 {
		return
	}
	shown = append(shown, r.written()...)
	for _, canary := range r.want.Canaries {
		if bytes.Contains(shown, []byte(canary)) || len(r.listed("/spans", `"`+canary+`"`)) > 0 {
			r.t.Errorf("%s was stored or shown", canary)
		}
	}
}

func (r corpusReplay) checkUser(opened object) {
	if r.want.UserID == nil {
		return
	}
	user := fmt.Sprint(r.want.UserID)
	wantValues(r.t, opened, object{"trace.user_id": digest(corpusKey, user)})
	r.call("DELETE", "/v1/api/subjects/"+url.PathEscape(user)+"?project="+r.project, nil).want(200)
	r.call("GET", r.tracePath(), nil).want(404)
}
