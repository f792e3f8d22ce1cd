package conventions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	asksForTool = "{role:assistant,parts:[{type:tool_call,id:c,name:find,arguments:{a:1}}]}"
	toolAnswers = "{role:tool,parts:[{type:tool_call_response,id:c,response:{b:2}}]}"
)

// requests all hold the same conversation.
var requests = map[string]string{
	"OpenAI chat": `{"messages":[{"role":"developer","content":"be brief"},{"role":"user","content":"hi"},
		{"role":"assistant","content":null,"tool_calls":[{"id":"c","type":"function","function":{"name":"find","arguments":"{\"a\":1}"}}]},
		{"role":"tool","tool_call_id":"c","content":"{\"b\":2}"}]}`,
	"OpenAI Responses": `{"instructions":"be brief","input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"hi"}]},
		{"type":"function_call","call_id":"c","name":"find","arguments":"{\"a\":1}"},{"type":"function_call_output","call_id":"c","output":"{\"b\":2}"}]}`,
	"Anthropic": `{"system":[{"type":"text","text":"be brief"}],"messages":[{"role":"user","content":"hi"},
		{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"find","input":{"a":1}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"{\"b\":2}"}]}]}]}`,
	"Gemini": `{"systemInstruction":{"parts":[{"text":"be brief"}]},"contents":[{"role":"user","parts":[{"text":"hi"}]},
		{"role":"model","parts":[{"functionCall":{"id":"c","name":"find","args":{"a":1}}}]},
		{"role":"user","parts":[{"functionResponse":{"id":"c","response":{"b":2}}}]}]}`,
	"Bedrock": `{"system":[{"text":"be brief"}],"messages":[{"role":"user","content":[{"text":"hi"}]},
		{"role":"assistant","content":[{"toolUse":{"toolUseId":"c","name":"find","input":{"a":1}}}]},
		{"role":"user","content":[{"toolResult":{"toolUseId":"c","content":{"b":2}}}]}]}`,
	"Vercel": `{"system":"be brief","prompt":[{"role":"user","content":[{"type":"text","text":"hi"}]},
		{"role":"assistant","content":[{"type":"tool-call","toolCallId":"c","toolName":"find","input":{"a":1}}]},
		{"role":"tool","content":[{"type":"tool-result","toolCallId":"c","output":{"type":"json","value":{"b":2}}}]}]}`,
	"LangChain": `{"messages":[[["system","be brief"],{"type":"human","data":{"content":"hi"}},
		{"lc":1,"type":"constructor","id":["messages","AIMessageChunk"],"kwargs":{"content":[{"type":"tool_use","id":"c","name":"find","input":{"a":1}}],
			"tool_calls":[{"name":"find","args":{"a":1},"id":"c","type":"tool_call"}]}},
		{"type":"tool","tool_call_id":"c","content":"{\"b\":2}","additional_kwargs":{}}]]}`,
	"GenAI": `[{"role":"system","parts":[{"type":"text","content":"be brief"}]},{"role":"user","parts":[{"type":"text","content":"hi"}]},
		{"role":"assistant","parts":[{"type":"tool_call","id":"c","name":"find","arguments":"{\"a\":1}"}]},
		{"role":"user","parts":[{"type":"tool_call_response","id":"c","result":{"b":2}}]}]`,
}

func call(m *conventions.Mapper, name, content string) *signal.Span {
	span := &signal.Span{}
	span.Attributes = append(attributesOf(chat), value.Member{Key: name, Value: value.String(content)})
	m.Span(span, conventions.Status{})
	return span
}

func TestRequestsBecomeOneShape(t *testing.T) {
	const want = "[{role:system,parts:[<be brief>]},{role:user,parts:[<hi>]}," + asksForTool + "," + toolAnswers + "]"
	for name, request := range requests {
		if got := brief(call(conventions.NewMapper(), "input.value", request).Input); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestResponsesBecomeOneShape(t *testing.T) {
	const stopped = "[{role:assistant,parts:[<ok>],finish_reason:stop}]"
	for response, want := range map[string]string{
		`{"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"ok"}}]}`:                      stopped,
		`{"choices":[{"finish_reason":"stop","text":"ok"}]}`:                                                                  stopped,
		`{"type":"message","role":"assistant","model":"m","content":[{"type":"text","text":"ok"}],"stop_reason":"stop"}`:      stopped,
		`{"candidates":[{"content":{"role":"model","parts":[{"text":"ok"}]},"finishReason":"stop"}]}`:                         stopped,
		`{"output":{"message":{"role":"assistant","content":[{"text":"ok"}]}},"stopReason":"stop"}`:                           stopped,
		`{"generations":[[{"text":"ok","generation_info":{"finish_reason":"stop"},"message":{"type":"ai","content":"ok"}}]]}`: stopped,
		`{"generations":[[{"text":"ok","generation_info":{"finish_reason":"stop"},"type":"Generation"}]]}`:                    stopped,

		`{"output":[{"type":"reasoning","summary":[]},{"type":"function_call","call_id":"c","name":"find","arguments":"{\"a\":1}"}]}`: "[" + asksForTool + "]",
		`[{"type":"thinking","thinking":"hm","signature":"s"}]`:                                                                       "[{role:assistant,parts:[{type:reasoning,content:hm,signature:s}]}]",
		`{"message":"hello","api_key":"k"}`:                                                                                           "[{role:assistant,parts:[{type:json,content:{message:hello,api_key:k}}]}]",
		`[{"type":"fruit","name":"fig"}]`:                                                                                             "[{role:assistant,parts:[{type:json,content:[{type:fruit,name:fig}]}]}]",
		`[{"role":"assistant","content":"cut`:                                                                                         `[{role:assistant,parts:[<[{\role\:\assistant\,\content\:\cut>]}]`,
	} {
		if got := brief(call(conventions.NewMapper(), "output.value", response).Output); got != want {
			t.Errorf("%s:\n got %s\nwant %s", response, got, want)
		}
	}
}

func TestParts(t *testing.T) {
	const png = "{type:blob,modality:image,mime_type:image/png,content:AAAA}"
	for part, want := range map[string]string{
		`{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}`:              png,
		`{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}}`: png,
		`{"inlineData":{"mimeType":"image/png","data":"AAAA"}}`:                              png,
		`{"type":"file","mediaType":"image/png","data":"AAAA"}`:                              png,
		`{"type":"input_image","image_url":"https://example.com/a","detail":"low"}`:          "{type:uri,modality:image,uri:https://example.com/a,detail:low}",
		`{"type":"own","text":"as it is"}`:                                                   "{type:own,text:as it is}",
		`{"type":"tool_call_response","response":"[]"}`:                                      "{type:tool_call_response,response:[]}",
	} {
		got := brief(call(conventions.NewMapper(), "gen_ai.input.messages", `[{"role":"assistant","content":[`+part+`]}]`).Input)
		if want = "[{role:assistant,parts:[" + want + "]}]"; got != want {
			t.Errorf("%s:\n got %s\nwant %s", part, got, want)
		}
	}
}

func TestJSONBeyondTheBudgetStaysText(t *testing.T) {
	mapper, large := conventions.NewMapper(), "["+strings.Repeat("0,", signal.MaxValues*2/3)+"0]"
	for _, wantText := range []bool{false, true} {
		span := &signal.Span{}
		span.Attributes = attributesOf("input.value=" + large)
		mapper.Span(span, conventions.Status{})
		if isText := value.Text(span.Input) == large; isText != wantText {
			t.Errorf("stayed text: %v, want %v", isText, wantText)
		}
	}
}

func TestManyIndexedAttributes(t *testing.T) {
	const count = 100_000
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "gen_ai.prompt.%d.content=%[1]d\ninput.value=again\n", count-1-i)
	}
	messages, _ := spanCase{attributes: chat + lines.String()}.mapped().Input.(value.Array)
	if len(messages) != count {
		t.Fatalf("%d messages, want %d", len(messages), count)
	}
	for i, message := range messages {
		if got, want := brief(message), fmt.Sprintf("{role:user,parts:[<%d>]}", i); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
