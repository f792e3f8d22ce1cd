package conventions_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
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
		"text":           {"", "[main] ready", "user.id=al", result{"[main] ready", "{user.id:al}", "[]", "[]", "al"}},
		"text of event":  {"start", "ready", "", result{"ready", "{event.name:start}", "[]", "[]", ""}},
		"an object":      {"", `{"msg":"paid","a":1,"user_id":7}`, "a=2", result{"paid", "{a:1,user_id:7,attributes.a:2}", "[]", "[]", "7"}},
		"a named object": {"pay", `{"message":"paid"}`, "", result{"pay", "{message:paid}", "[]", "[]", ""}},
		"a list":         {"", `[1,2]`, "", result{"", "{body:[1,2]}", "[]", "[]", ""}},
		"cut-off JSON":   {"", `{"password":"x`, "", result{"", `{body:{\password\:\x}`, "[]", "[]", ""}},
		"JSON in msg":    {"", `{"msg":"{'password': 'x'}"}`, "", result{"", "{msg:{'password': 'x'}}", "[]", "[]", ""}},
		"a text prompt":  {"gen_ai.user.message", "hi", "", result{"gen_ai.user.message", "{body:hi}", userHi, "[]", ""}},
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
