package conventions_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func TestLog(t *testing.T) {
	const details = "gen_ai.client.inference.operation.details"
	type result struct{ Message, Fields, Input, Output, User string }
	for name, tc := range map[string]struct {
		event, body, attributes string
		want                    result
	}{
		"text":              {"", "[main] ready", "user.id=al", result{"[main] ready", "{user.id:al}", "[]", "[]", "al"}},
		"text of event":     {"start", "ready", "", result{"ready", "{event.name:start}", "[]", "[]", ""}},
		"an object":         {"", `{"msg":"paid","a":1,"user_id":7}`, "a=2", result{"paid", "{a:1,user_id:7,attributes.a:2}", "[]", "[]", "7"}},
		"a named object":    {"pay", `{"message":"paid"}`, "", result{"pay", "{message:paid}", "[]", "[]", ""}},
		"a list":            {"", `[1,2]`, "", result{"", "{body:[1,2]}", "[]", "[]", ""}},
		"cut-off JSON":      {"", `{"password":"x`, "", result{"", `{body:{\password\:\x}`, "[]", "[]", ""}},
		"JSON in msg":       {"", `{"msg":"{'password': 'x'}"}`, "", result{"", "{msg:{'password': 'x'}}", "[]", "[]", ""}},
		"fields within msg": {"", `{"msg":"failed: f(token='x')"}`, "", result{"failed…", "{msg:failed: f(token='x')}", "[]", "[]", ""}},
		"a colon in msg":    {"", `{"msg":"failed: no disk"}`, "", result{"failed: no disk", "{}", "[]", "[]", ""}},
		"a template":        {"", `{Count:N0} rows`, "", result{"{Count:N0} rows", "{}", "[]", "[]", ""}},
		"a quotation":       {"", `"ready" he said`, "", result{`"ready" he said`, "{}", "[]", "[]", ""}},
		"a text prompt":     {"gen_ai.user.message", "hi", "", result{"gen_ai.user.message", "{body:hi}", userHi, "[]", ""}},
		"a tool's message": {"", `{"id":"c","content":"{\"b\":2}"}`, "event.name=gen_ai.tool.message",
			result{"gen_ai.tool.message", `{id:c,content:{\b\:2},event.name:gen_ai.tool.message}`, "[" + toolAnswers + "]", "[]", ""}},
		"a completion": {"", "", "event_name=gen_ai.content.completion\ngen_ai.completion=ok",
			result{"gen_ai.content.completion", "{event_name:gen_ai.content.completion,gen_ai.completion:ok}", "[]", answerOK, ""}},
		"content not captured": {"gen_ai.choice", `{"index":0,"message":{}}`, "", result{"gen_ai.choice", "{index:0,message:{}}", "[]", "[]", ""}},
		"details": {details, "", "gen_ai.input.messages=hi\ngen_ai.output.messages=ok",
			result{details, "{gen_ai.input.messages:hi,gen_ai.output.messages:ok}", userHi, answerOK, ""}},
	} {
		t.Run(name, func(t *testing.T) {
			log := &signal.Log{Fields: attributesOf(tc.attributes)}
			conventions.NewMapper().Log(log, tc.event, value.String(tc.body))
			got := result{log.Message, brief(log.Fields), brief(log.Input), brief(log.Output), log.Correlation[signal.UserID]}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRulesReachEveryStructuredBody(t *testing.T) {
	redactor, err := redaction.New(redaction.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for _, body := range []string{
		`{"message":"call failed: {\"password\":\"hunter2\"}"}`,
		`{"msg":"Client(api_key='hunter2')"}`,
		`"{\"password\":\"hunter2\"}"`,
		`"\"[{\\\"password\\\":\\\"hunter2\\\"}]\""`,
		"\uFEFF" + `{"password":"hunter2"}`,
		`{ password: "hunter2" }`,
		`[ { password: 'hunter2' } ]`,
	} {
		log := &signal.Log{}
		conventions.NewMapper().Log(log, "", value.String(body))
		redactor.Batch([]signal.Signal{log})
		if stored := log.Message + jsonOf(log.Fields); strings.Contains(stored, "hunter2") || !strings.Contains(stored, "[redacted]") {
			t.Errorf("%s is stored as %s", body, stored)
		}
	}
}
