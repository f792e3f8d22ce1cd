package e2e

import (
	"flag"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

var (
	plantedSeed   = flag.Uint64("planted.seed", 1, "the seed from which secrets are planted")
	plantedRounds = flag.Int("planted.rounds", 24, "how many secrets to plant in each field, up to 100")
	plantedWord   = regexp.MustCompile(`planted[0-9a-f]{16}`)
)

func TestPlantedSecretsAreNowhere(t *testing.T) {
	t.Parallel()
	d := start(t, "--log-level=debug")
	places := plantEverywhere(d)
	found := map[string][]byte{"an answer": everyAnswer(d), "the open files": d.written()}
	for _, secret := range searchedSecrets(places) {
		if len(d.list("/traces?q="+secret)) > 0 {
			t.Errorf("a search finds the secret in %s", places[secret])
		}
	}
	d.stop()
	found["the closed files"] = d.written()
	for where, content := range found {
		for secret := range plantedIn(content) {
			t.Errorf("%s: found the secret in %s", where, places[secret])
		}
	}
}

// The control: were a field lost on the way, or the search blind, the test above would pass for nothing.
func TestPlantedSecretsAreFoundWithRedactionOff(t *testing.T) {
	t.Parallel()
	d := start(t, "--no-redact")
	places := plantEverywhere(d)
	shown, stored := plantedIn(everyAnswer(d)), plantedIn(d.written())
	for secret, place := range places {
		if !shown[secret] || !stored[secret] {
			t.Errorf("shown %v, stored %v: the secret in %s", shown[secret], stored[secret], place)
		}
	}
	for _, secret := range searchedSecrets(places) {
		if len(d.list("/traces?q="+secret)) != 1 {
			t.Errorf("a search misses the secret in %s", places[secret])
		}
	}
}

func plantedIn(content []byte) map[string]bool {
	found := map[string]bool{}
	for _, word := range plantedWord.FindAll(content, -1) {
		found[string(word)] = true
	}
	return found
}

// searchedSecrets are those in fields that the search covers.
func searchedSecrets(places map[string]string) []string {
	searched := regexp.MustCompile(`^(input|output|error message|prompt):`)
	return slices.DeleteFunc(slices.Collect(maps.Keys(places)), func(secret string) bool { return !searched.MatchString(places[secret]) })
}

func everyAnswer(d *daemon) (all []byte) {
	paths := []string{"/traces?previews=true&", "/spans?", "/logs?", "/metrics?", "/scores?", "/feedback?", "/sessions?", "/users?", "/analytics?group_by=user_id&", "/audit?"}
	for _, path := range paths {
		all = append(all, d.call("GET", "/v1/api"+path+"limit=1000", nil).want(200).body...)
	}
	for _, id := range columnOf(d.list("/traces?limit=1000"), "trace_id") {
		all = append(all, d.call("GET", "/v1/api/traces/"+id, nil).want(200).body...)
		all = append(all, d.call("GET", "/v1/api/traces/"+id+"/aspect-notes", nil).want(200).body...)
	}
	for _, label := range slices.Concat(harmlessKeys, []string{"user_id"}) {
		all = append(all, d.call("GET", "/v1/api/metrics/series?name=load&group_by="+label, nil).want(200).body...)
	}
	return append(all, d.call("GET", "/metrics", nil).want(200).body...)
}

// plantEverywhere returns each secret's place.
func plantEverywhere(d *daemon) map[string]string {
	p := &planter{rand.New(rand.NewPCG(*plantedSeed, 0)), map[string]string{}}
	for round := 1; round <= *plantedRounds; round++ {
		d.ingest(p.nativeBatch(round))
		media := []string{protobufMedia, "application/json"}[round%2]
		send := func(path string, export otlpMessage) {
			if a := d.call("POST", path, encodeExport(d.t, export, media), "Content-Type", media).want(200); len(a.body) > len("{}") {
				d.t.Fatalf("%s rejected something: %s", path, a.body)
			}
		}
		send("/v1/traces", p.spans(d.t, byte(100+round)))
		send("/v1/logs", p.logs(d.t))
		send("/v1/metrics", p.metrics(d.t))
	}
	return p.places
}

func (p *planter) nativeBatch(trace int) object {
	record := func(kind string, fields object) []any {
		maps.Copy(fields, object{
			"trace_id": traceID(trace), "user_id": p.secret(kind + " user_id"),
			"resource": p.document(kind + " resource"), "scope": object{"attributes": p.document(kind + " scope")},
		})
		return []any{fields}
	}
	return object{
		"spans": record("span", span(trace, 1, object{
			"input": p.document("input"), "output": p.text("output"), "attributes": p.document("attributes"), "metadata": p.document("metadata"),
			"error":  object{"type": p.text("error type"), "message": p.text("error message"), "stack": p.text("error stack")},
			"events": []any{object{"name": "retry", "attributes": p.document("event")}},
			"links":  []any{object{"trace_id": traceID(1), "span_id": spanID(1), "attributes": p.document("link")}},
		})),
		"logs": record("log", object{
			"message": "hello", "fields": p.document("log fields"), "input": []any{p.document("log input")}, "output": []any{p.document("log output")},
		}),
		"metrics": record("metric", object{"name": "load", "value": 1, "labels": p.document("labels")}),
		"scores":  record("score", object{"name": "quality", "value": 1, "reason": p.text("reason"), "metadata": p.document("score metadata")}),
		"feedback": record("feedback", object{
			"value": p.text("feedback value"), "comment": p.text("comment"), "author_id": p.secret("author_id"), "metadata": p.document("feedback metadata"),
		}),
		"aspect_notes": record("note", object{"aspect": "goal", "text": p.text("note")}),
	}
}

func (p *planter) fill(t *testing.T, attributes pcommon.Map, place string) {
	must(t, attributes.FromRaw(p.document("OTLP "+place)))
}

func (p *planter) spans(t *testing.T, trace byte) otlpMessage {
	export := spansExport(trace, "chat", "tool")
	resource, call, tool := export.Traces().ResourceSpans().At(0), exportedSpan(export, 0), exportedSpan(export, 1)
	p.fill(t, resource.Resource().Attributes(), "span resource")
	p.fill(t, resource.ScopeSpans().At(0).Scope().Attributes(), "span scope")
	p.fill(t, call.Attributes(), "attributes")
	call.Attributes().PutStr("gen_ai.operation.name", "chat")
	call.Attributes().PutStr("user.id", p.secret("OTLP user.id"))
	call.Attributes().PutStr("gen_ai.input.messages", asJSONText([]object{{"role": "user", "content": p.text("prompt")}}))
	call.Attributes().PutStr("gen_ai.output.messages", asJSONText([]object{{
		"role": "assistant", "parts": []object{{"type": "tool_call", "name": "lookup", "arguments": p.text("OTLP completion")}},
	}}))
	p.fill(t, call.Events().AppendEmpty().Attributes(), "event")
	link := call.Links().AppendEmpty()
	link.SetTraceID(tool.TraceID())
	link.SetSpanID(tool.SpanID())
	p.fill(t, link.Attributes(), "link")

	tool.Attributes().PutStr("openinference.span.kind", "TOOL")
	tool.Attributes().PutStr("input.value", p.text("OTLP tool input"))
	tool.Attributes().PutStr("output.value", p.text("OTLP tool output"))
	tool.Attributes().PutStr("metadata", asJSONText(p.document("OTLP metadata")))
	tool.Attributes().PutStr("http.request.header."+p.pick(plantedKeys), p.secret("OTLP flat attribute"))
	tool.Status().SetCode(ptrace.StatusCodeError)
	tool.Status().SetMessage(p.text("OTLP status"))
	exception := tool.Events().AppendEmpty()
	exception.SetName("exception")
	exception.Attributes().PutStr("exception.stacktrace", p.text("OTLP stack"))
	return export
}

func (p *planter) logs(t *testing.T) otlpMessage {
	export := plogotlp.NewExportRequest()
	resource := export.Logs().ResourceLogs().AppendEmpty()
	scope := resource.ScopeLogs().AppendEmpty()
	p.fill(t, resource.Resource().Attributes(), "log resource")
	p.fill(t, scope.Scope().Attributes(), "log scope")
	for _, body := range []any{p.document("OTLP map body"), []any{p.document("OTLP list body")}, asJSONText(p.document("OTLP JSON body"))} {
		record := scope.LogRecords().AppendEmpty()
		must(t, record.Body().FromRaw(body))
		p.fill(t, record.Attributes(), "log attributes")
	}
	return export
}

func (p *planter) metrics(t *testing.T) otlpMessage {
	export := pmetricotlp.NewExportRequest()
	resource := export.Metrics().ResourceMetrics().AppendEmpty()
	scope := resource.ScopeMetrics().AppendEmpty()
	p.fill(t, resource.Resource().Attributes(), "metric resource")
	p.fill(t, scope.Scope().Attributes(), "metric scope")
	gauge, histogram := scope.Metrics().AppendEmpty(), scope.Metrics().AppendEmpty()
	gauge.SetName("load")
	histogram.SetName("wait")
	point := gauge.SetEmptyGauge().DataPoints().AppendEmpty()
	point.SetIntValue(1)
	p.fill(t, point.Attributes(), "gauge labels")
	p.fill(t, histogram.SetEmptyHistogram().DataPoints().AppendEmpty().Attributes(), "histogram labels")
	return export
}
