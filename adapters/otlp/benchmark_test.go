package otlp_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/adapters/otlp"
)

// agentTraffic returns an export of agent runs in current GenAI, of about 2.9 KB a span.
// Each has a retrieval, three model calls that resend the history, three tool calls and a root.
func agentTraffic(runs int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	prose := func(words int) string {
		var text strings.Builder
		for range words {
			text.WriteString(strconv.FormatUint(random.Uint64N(1<<27), 36) + " ")
		}
		return text.String()
	}
	message := func(role, part string) string { return `{"role":"` + role + `","parts":[` + part + `]}` }
	text := func(content string) string { return `{"type":"text","content":"` + content + `"}` }

	export, system := ptrace.NewTraces(), message("system", text(prose(270)))
	spans := export.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for run := range runs {
		add := func(operation string, attributes ...any) {
			span := spans.AppendEmpty()
			span.SetTraceID(pcommon.TraceID{1, byte(run >> 8), byte(run)})
			span.SetSpanID(pcommon.SpanID{1, byte(spans.Len())})
			span.SetName(operation)
			span.SetStartTimestamp(1)
			span.Attributes().PutStr("gen_ai.operation.name", operation)
			for i := 0; i < len(attributes); i += 2 {
				_ = span.Attributes().PutEmpty(fmt.Sprint(attributes[i])).FromRaw(attributes[i+1]) // all are of types that it takes
			}
		}
		question, found := prose(35), prose(210)
		add("retrieval", "gen_ai.retrieval.query.text", question, "gen_ai.retrieval.documents", `[{"id":"doc-1","score":0.5,"content":"`+found+`"}]`)
		history := system + "," + message("user", text(question)+","+text(found))
		chat := func(parts ...string) string {
			answer := message("assistant", strings.Join(parts, ","))
			add("chat", "gen_ai.provider.name", "openai", "gen_ai.request.model", "gpt-4o", "gen_ai.request.temperature", 0.2,
				"gen_ai.request.max_tokens", 4096, "gen_ai.response.model", "gpt-4o", "gen_ai.response.id", prose(3),
				"gen_ai.usage.input_tokens", 900, "gen_ai.usage.output_tokens", 80, "gen_ai.response.finish_reasons", []any{"stop"},
				"gen_ai.input.messages", "["+history+"]", "gen_ai.output.messages", "["+answer+"]")
			history += "," + answer
			return "[" + answer + "]"
		}
		for _, tools := range []int{2, 1} {
			var arguments, calls []string
			for i := range tools {
				arguments = append(arguments, `{"query":"`+prose(8)+`","limit":5}`)
				calls = append(calls, `{"type":"tool_call","id":"call_1","name":"search","arguments":`+arguments[i]+`}`)
			}
			chat(calls...)
			for _, given := range arguments {
				item := func() string { return `{"id":7,"title":"` + prose(3) + `","amount":1.25,"note":"` + prose(30) + `"}` }
				result := `{"count":2,"items":[` + item() + "," + item() + `]}`
				add("execute_tool", "gen_ai.tool.name", "search", "gen_ai.tool.type", "function", "gen_ai.tool.call.id", "call_1",
					"gen_ai.tool.call.arguments", given, "gen_ai.tool.call.result", result)
				history += "," + message("tool", `{"type":"tool_call_response","id":"call_1","response":`+strconv.Quote(result)+`}`)
			}
		}
		answer := chat(text(prose(130)))
		add("invoke_agent", "gen_ai.agent.name", "support", "user.id", "user-1", "session.id", "chat-1",
			"gen_ai.input.messages", "["+message("user", text(question))+"]", "gen_ai.output.messages", answer)
	}
	return must(new(ptrace.ProtoMarshaler).MarshalTraces(export))
}

func BenchmarkDecode(b *testing.B) {
	protobuf := agentTraffic(64)
	export := must(new(ptrace.ProtoUnmarshaler).UnmarshalTraces(protobuf))
	run := func(encoding otlp.Encoding, body []byte) func(*testing.B) {
		return func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				decode(b, otlp.Traces, encoding, body)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*export.SpanCount()), "µs/span")
			b.ReportMetric(float64(len(body)/export.SpanCount()), "B/span")
		}
	}
	b.Run("protobuf", run(otlp.Protobuf, protobuf))
	b.Run("json", run(otlp.JSON, must(new(ptrace.JSONMarshaler).MarshalTraces(export))))
}
