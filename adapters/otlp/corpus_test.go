package otlp_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

type corpusCase struct {
	name     string
	Requests []corpusRequest
	Expect   struct {
		TraceID                         string `json:"trace_id"`
		Spans, Logs                     *int
		ModelCalls                      *int   `json:"model_calls"`
		ToolCalls                       *int   `json:"tool_calls"`
		Input                           *int   `json:"input_tokens"`
		Output                          *int   `json:"output_tokens"`
		Cached                          *int   `json:"cached_input_tokens"`
		UserID                          string `json:"user_id"`
		SessionID                       string `json:"session_id"`
		Model, Status, Question, Answer string
		InOrder                         []string `json:"in_order"`
		Contains, Metrics               []string
	}
}

type corpusRequest struct {
	Path, Body string
	service    otlp.Service
	encoding   otlp.Encoding
	inflated   []byte
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readCorpus(t testing.TB) (cases []corpusCase) {
	t.Helper()
	for _, file := range must(filepath.Glob("../../test/testdata/corpus/*/*/case.json")) {
		c := corpusCase{name: filepath.Base(filepath.Dir(file))}
		if err := json.Unmarshal(must(os.ReadFile(file)), &c); err != nil {
			t.Fatal(err)
		}
		for i := range c.Requests {
			r := &c.Requests[i]
			r.service = map[string]otlp.Service{"traces": otlp.Traces, "logs": otlp.Logs, "metrics": otlp.Metrics}[path.Base(r.Path)]
			if strings.Contains(r.Body, ".json") {
				r.encoding = otlp.JSON
			}
			if r.inflated = must(os.ReadFile(filepath.Join(filepath.Dir(file), r.Body))); strings.HasSuffix(r.Body, ".gz") {
				r.inflated = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(r.inflated)))))
			}
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatal("the corpus is missing")
	}
	return cases
}

// replay is a case's signals, with the little that a store adds: a span or a call recorded twice counts once.
type replay struct {
	spans, calls []*signal.Span
	logs         []*signal.Log
	metrics      []string
}

func replayCase(t *testing.T, c *corpusCase) (r replay) {
	t.Helper()
	for _, request := range c.Requests {
		for _, s := range decode(t, request.service, request.encoding, request.inflated) {
			if s.Normalize() != nil {
				continue
			}
			switch s := s.(type) {
			case *signal.Span:
				if s.TraceID == c.Expect.TraceID && !slices.ContainsFunc(r.spans, func(seen *signal.Span) bool { return seen.SpanID == s.SpanID }) {
					r.spans = append(r.spans, s)
				}
			case *signal.Log:
				r.logs = append(r.logs, s)
			case *signal.Metric:
				r.metrics = append(r.metrics, s.Name)
			}
		}
	}
	slices.SortStableFunc(r.spans, func(a, b *signal.Span) int { return a.StartedAt.Compare(b.StartedAt) })
	for _, s := range r.spans {
		repeats := func(call *signal.Span) bool { return s.ResponseID != "" && call.ResponseID == s.ResponseID }
		if s.Type.IsModelCall() && !slices.ContainsFunc(r.calls, repeats) {
			r.calls = append(r.calls, s)
		}
	}
	return r
}

// content returns a call's messages, wherever they were sent.
func (r replay) content(call *signal.Span) (input, output value.Array) {
	input, _ = call.Input.(value.Array)
	output, _ = call.Output.(value.Array)
	for _, log := range r.logs {
		if log.SpanID == call.SpanID && call.Input == nil {
			input, output = append(input, log.Input...), append(output, log.Output...)
		}
	}
	for _, s := range r.spans {
		if s.LendsOutput && s.SpanID == call.ParentSpanID {
			output, _ = s.Output.(value.Array)
		}
	}
	return input, output
}

func textOf(values ...value.Value) string {
	return strings.Join(slices.Collect(value.Leaves(value.Array(values))), "\n")
}

func TestCorpus(t *testing.T) {
	for _, c := range readCorpus(t) {
		t.Run(c.name, func(t *testing.T) {
			r := replayCase(t, &c)
			checkTotals(t, &c, r)
			checkContent(t, &c, r)
		})
	}
}

func checkTotals(t *testing.T, c *corpusCase, r replay) {
	t.Helper()
	want := c.Expect
	var usage signal.Usage
	var correlation signal.Correlation
	tools, status := 0, "ok"
	for _, call := range r.calls {
		if usage.Add(call.Usage, 1); !strings.Contains(call.Model, want.Model) {
			t.Errorf("model %q, want %q", call.Model, want.Model)
		}
	}
	for _, s := range r.spans {
		if correlation = correlation.Or(s.Correlation); s.Type == signal.ToolCall {
			tools++
		}
		if s.Failed {
			status = "error"
		}
	}
	count := func(what string, got int, want *int) {
		if want != nil {
			same(t, what, got, *want)
		}
	}
	count("spans", len(r.spans), want.Spans)
	count("logs", len(r.logs), want.Logs)
	count("model calls", len(r.calls), want.ModelCalls)
	count("tool calls", tools, want.ToolCalls)
	count("input tokens", int(usage.Input), want.Input)
	count("output tokens", int(usage.Output), want.Output)
	count("cached tokens", int(usage.CachedInput), want.Cached)
	same(t, "status", status, cmp.Or(want.Status, status))
	same(t, "user", correlation[signal.UserID], cmp.Or(want.UserID, correlation[signal.UserID]))
	same(t, "session", correlation[signal.SessionID], cmp.Or(want.SessionID, correlation[signal.SessionID]))
	for _, name := range want.Metrics {
		same(t, "has "+name, slices.Contains(r.metrics, name), true)
	}
}

func checkContent(t *testing.T, c *corpusCase, r replay) {
	t.Helper()
	var everything, prompt, answer string
	for _, s := range r.spans {
		if everything += textOf(s.Input, s.Output, s.Attributes, s.Metadata); s.Error != nil {
			everything += s.Error.Message
		}
	}
	for i, call := range r.calls {
		input, output := r.content(call)
		checkConversation(t, slices.Concat(input, output))
		if answer = textOf(output); i == 0 {
			prompt = textOf(input)
			if c.Expect.Question == "Where is my order A-1042?" && !strings.Contains(jsonOf(output), `"name":"lookup_order","arguments":{"order_id":"A-1042"}`) {
				t.Errorf("the first answer asks for no tool: %s", jsonOf(output))
			}
		}
	}
	same(t, "has the question", strings.Contains(prompt, c.Expect.Question), true)
	same(t, "has the answer", strings.Contains(answer, c.Expect.Answer), true)
	for _, part := range c.Expect.Contains {
		same(t, "has "+part, strings.Contains(everything, part), true)
	}
	for _, part := range c.Expect.InOrder {
		var found bool
		_, prompt, found = strings.Cut(prompt, part)
		same(t, "then has "+part, found, true)
	}
}

func checkConversation(t *testing.T, messages value.Array) {
	t.Helper()
	for _, message := range messages {
		parts, ok := value.At(message, "parts").(value.Array)
		ok = ok && slices.Contains([]string{"system", "user", "assistant", "tool"}, value.Text(value.At(message, "role")))
		for _, part := range parts {
			ok = ok && slices.Contains([]string{"text", "tool_call", "tool_call_response", "blob"}, value.Text(value.At(part, "type")))
		}
		if !ok {
			t.Errorf("not in the common shape: %s", jsonOf(message))
		}
	}
}
