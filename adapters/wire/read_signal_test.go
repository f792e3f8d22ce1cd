package wire

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/signal"
)

func readOne(t *testing.T, kind signal.Kind, members string) signal.Signal {
	t.Helper()
	document, err := ReadDocument([]byte("{" + members + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return ReadSignal(kind, document)
}

func TestASignalMayBeWrittenLoosely(t *testing.T) {
	const start = `"started_at":"2026-03-01T10:00:00Z",`
	for _, c := range []struct {
		kind        signal.Kind
		sent, shown string
	}{
		{signal.KindSpan, `"started_at":"2026-03-01 12:00:00.000001+02:00"`, `"started_at":"2026-03-01T10:00:00.000001Z"`},
		{signal.KindSpan, start + `"duration_ms":"1.5"`, `"ended_at":"2026-03-01T10:00:00.0015Z"`},
		{signal.KindSpan, start + `"ended_at":"2026-03-01T09:59:59Z","duration_ms":-1000`, `"ended_at":"2026-03-01T09:59:59Z"`},
		{signal.KindSpan, `"user_id":9007199254740993`, `"user_id":"9007199254740993"`},
		{signal.KindSpan, `"usage":{"input_tokens":"12","output_tokens":null,"total_tokens":12}`, `"input_tokens":12`},
		{signal.KindSpan, `"cost_usd":NaN,"not_a_field":null`, `"cost_usd":null`},
		{signal.KindSpan, `"error":"too slow"`, `"message":"too slow"`},
		{signal.KindSpan, `"status":"ERROR"`, `"status":"error"`},
		{signal.KindScore, `"value":true`, `"value":1`},
		{signal.KindMetric, `"value":"9007199254740993"`, `"value":9007199254740993`},
		{signal.KindMetric, `"value":-Infinity`, `"value":"-Infinity"`},
		{signal.KindMetric, `"kind":"histogram","value":2.5`, `"sum":2.5`},
	} {
		read := readOne(t, c.kind, c.sent)
		if shown, err := json.Marshal(FromSignal(read)); err != nil || !strings.Contains(string(shown), c.shown) {
			t.Errorf("%s gave %+v, error %v; want %s", c.sent, read, err, c.shown)
		}
	}
}

func TestAReasonNamesTheFieldAndQuotesNoValue(t *testing.T) {
	for _, c := range []struct {
		kind         signal.Kind
		sent, reason string
	}{
		{signal.KindSpan, `"inptu":"private"`, `unknown field "inptu"`},
		{signal.KindSpan, `"usage":{"prompt_tokens":1}`, `unknown field "usage.prompt_tokens"`},
		{signal.KindSpan, `"usage":{"input_tokens":-1}`, "usage.input_tokens must be"},
		{signal.KindSpan, `"usage":{"input_tokens":"private"}`, "usage.input_tokens must be"},
		{signal.KindSpan, `"started_at":"2026-03-01T10:00:00"`, "started_at must be"},
		{signal.KindSpan, `"started_at":"2026-03-01T10:00:00Z","duration_ms":1e300`, "duration_ms must be"},
		{signal.KindSpan, `"name":["private"]`, "name must be"},
		{signal.KindSpan, `"cost_usd":-1`, "cost_usd must be"},
		{signal.KindSpan, `"tags":[{"a":"private"}]`, "tags must be"},
		{signal.KindSpan, `"events":["private"]`, "events must be"},
		{signal.KindSpan, `"links":[{"attributes":"private"}]`, "links.attributes must be"},
		{signal.KindLog, `"fields":["private"]`, "fields must be"},
		{signal.KindMetric, `"value":"private"`, "value must be"},
		{signal.KindMetric, `"temporality":"private"`, "temporality must be"},
		{signal.KindMetric, `"histogram":{"counts":["private"]}`, "histogram.counts must be"},
		{signal.KindScore, `"value":NaN`, "value must be"},
		{signal.KindFeedback, `"value":{"a":"private"}`, "value must be"},
	} {
		bad, ok := readOne(t, c.kind, `"project":"p",`+c.sent).(*signal.Unreadable)
		if !ok || bad.Kind() != c.kind || bad.Project != "p" || !strings.HasPrefix(bad.Reason, c.reason) || strings.Contains(bad.Reason, "private") {
			t.Errorf("%s gave %+v, want the reason %s", c.sent, bad, c.reason)
		}
	}
}
