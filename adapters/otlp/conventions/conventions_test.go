package conventions_test

import (
	"testing"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
)

const (
	chat     = "gen_ai.operation.name=chat\n"
	userHi   = "[{role:user,parts:[<hi>]}]"
	answerOK = "[{role:assistant,parts:[<ok>]}]"
)

func TestExplicit(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"overrides conventions, whose values stay": {attributes: `
			user.id=other
			gen_ai.operation.name=chat
			mcpd.span.type=retrieval
			mcpd.user_id=al
			mcpd.run_id=r1
			mcpd.release=v2
			mcpd.input={"q":1}
			mcpd.output=none found
			mcpd.tags=a, b
			mcpd.metadata.plan=pro`,
			want: fields{
				"type": "retrieval", "user_id": "al", "run_id": "r1", "release": "v2", "input": "{q:1}", "output": "none found",
				"tags": "a b", "metadata": "{plan:pro}", "kept": "user.id gen_ai.operation.name",
			}},
		"an unknown type stays": {attributes: "mcpd.span.type=other", want: fields{"type": "generic", "kept": "mcpd.span.type"}},
		"fields are no tags":    {attributes: `mcpd.tags=[{"secret":"x"}]`, want: fields{"tags": "", "kept": "mcpd.tags"}},
	})
}

func TestGenAI(t *testing.T) {
	const system = "[{role:system,parts:[<be brief>]},{role:user,parts:[<hi>]}]"
	checkSpans(t, map[string]spanCase{
		"current": {attributes: chat + `
			z.first=1
			gen_ai.provider.name=OpenAI
			gen_ai.request.model=m
			gen_ai.response.model=m-2025
			gen_ai.response.id=r1
			gen_ai.conversation.id=c1
			gen_ai.system_instructions=be brief
			gen_ai.input.messages=[{"role":"user","parts":[{"type":"text","content":"hi"}]}]
			gen_ai.usage.input_tokens=9.0
			gen_ai.usage.output_tokens=unknown
			gen_ai.client.operation.time_to_first_chunk=0.25`,
			want: fields{
				"provider": "openai", "model": "m-2025", "response": "r1", "session_id": "c1", "input": system, "usage": "{9 0 0 0 0}",
				"first token": "250ms", "kept": "gen_ai.operation.name z.first gen_ai.request.model gen_ai.usage.output_tokens",
			}},
		"instructions in both places": {attributes: chat + `
			gen_ai.system_instructions=[{"type":"text","content":"be brief"}]
			gen_ai.input.messages=[{"role":"system","content":"be brief"},{"role":"user","content":"hi"}]`, want: fields{"input": system}},
		"older": {attributes: chat + "gen_ai.system=openai.chat\ngen_ai.prompt=hi\ngen_ai.completion=ok\ngen_ai.usage.completion_tokens=2",
			want: fields{"provider": "openai", "input": userHi, "output": answerOK, "usage": "{0 2 0 0 0}"}},
		"span events": {attributes: chat, events: []signal.Event{
			event("gen_ai.system.message", "content=be brief\ngen_ai.system=openai"),
			event("gen_ai.user.message", `gen_ai.event.content={"content":"hi"}`),
			event("retry", ""),
			event("gen_ai.choice", `message=[{"text":"ok"}]`+"\nfinish_reason=stop\nown=1"),
		}, want: fields{"input": system, "output": "[{role:assistant,parts:[<ok>],finish_reason:stop}]", "events": "retry gen_ai.choice"}},
		"the oldest events": {attributes: "gen_ai.request.model=m", events: []signal.Event{
			event("gen_ai.content.prompt", `gen_ai.prompt=[{"role":"user","content":"hi"}]`), event("gen_ai.content.completion", "gen_ai.completion=ok"),
		}, want: fields{"type": "model_generation", "input": userHi, "output": answerOK, "events": ""}},
		"a tool": {attributes: `
			gen_ai.operation.name=execute_tool
			gen_ai.tool.name=find
			gen_ai.tool.call.arguments={"id":9007199254740993}
			gen_ai.tool.call.result={"score":NaN}`, want: fields{"tool": "find", "input": "{id:9007199254740993}", "output": `{\score\:NaN}`}},
		"a tool's arguments are no prompt": {attributes: chat + "gen_ai.tool.call.arguments={}", want: fields{"input": "null"}},
	})
}

func TestOpenInference(t *testing.T) {
	const llm = "openinference.span.kind=LLM\n"
	checkSpans(t, map[string]spanCase{
		"a call": {attributes: llm + `
			llm.input_messages.0.message.role=user
			llm.input_messages.0.message.contents.1.message_content.type=image
			llm.input_messages.0.message.contents.1.message_content.image.image.url=https://example.com/a.png
			llm.input_messages.0.message.contents.0.message_content.text=hi
			llm.output_messages.0.message.function_call_name=find
			llm.output_messages.0.message.function_call_arguments_json={"a":1}
			llm.invocation_parameters={"model":"m","user":"al"}
			llm.token_count.prompt=10
			llm.token_count.prompt_details.cache_write=4
			llm.cost.total=0.5
			metadata={"thread_id":"t1"}`,
			want: fields{
				"input":  "[{role:user,parts:[<hi>,{type:uri,modality:image,uri:https://example.com/a.png}]}]",
				"output": "[{role:assistant,parts:[{type:tool_call,name:find,arguments:{a:1}}]}]",
				"model":  "m", "user_id": "al", "thread_id": "t1", "usage": "{10 0 0 4 0}", "cost": "0.5",
				"kept": "openinference.span.kind llm.invocation_parameters",
			}},
		"a list cut short yields to the raw request": {attributes: llm + `
			input.value={"messages":[{"role":"user","content":"one"},{"role":"user","content":"two"}]}
			llm.input_messages.0.message.content=one
			llm.input_messages.1.message.role=user`, want: fields{"input": "[{role:user,parts:[<one>]},{role:user,parts:[<two>]}]"}},
		"a retrieval": {attributes: `
			openinference.span.kind=RETRIEVER
			input.value="tea"
			input.mime_type=application/json
			retrieval.documents.0.document.id=d
			retrieval.documents.0.document.content=green`, want: fields{"input": "tea", "output": "[{id:d,content:green}]"}},
		"an embedding": {attributes: "embedding.model_name=e\nembedding.embeddings.0.embedding.text=tea\nllm.token_count.total=3",
			want: fields{"type": "embedding", "model": "e", "input": "[{text:tea}]", "usage": "{3 0 0 0 0}"}},
	})
}

func TestOpenLLMetry(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"indexes": {attributes: `
			llm.request.type=chat
			gen_ai.prompt.999999999999999999999.content=last
			gen_ai.prompt.10.role=assistant
			gen_ai.prompt.10.content=null
			gen_ai.prompt.2.content=[{"type":"text","text":"first"}]
			gen_ai.prompt.2.content.0.text=collides
			gen_ai.prompt.2.user.id=al`,
			want: fields{
				"input": "[{role:user,parts:[<first>]},{role:assistant,parts:[]},{role:user,parts:[<last>]}]",
				"kept":  "llm.request.type gen_ai.prompt.2.content.0.text gen_ai.prompt.2.user.id",
			}},
		"a tool": {attributes: `
			traceloop.span.kind=tool
			traceloop.entity.name=find
			traceloop.entity.input={"args":[1],"kwargs":{"password":"x"}}
			traceloop.entity.output="{\"a\":1}"
			traceloop.association.properties.user_id=al`,
			want: fields{"tool": "find", "input": "{args:[1],kwargs:{password:x}}", "output": "{a:1}", "user_id": "al"}},
	})
}

func TestVercel(t *testing.T) {
	checkSpans(t, map[string]spanCase{"generateText": {attributes: `
		ai.operationId=ai.generateText.doGenerate
		ai.model.id=m
		ai.usage.promptTokens=7
		ai.usage.completionTokens=2
		ai.response.text=ok
		ai.response.toolCalls=[{"toolCallId":"c","toolName":"find","input":"{\"a\":1}"}]
		ai.response.msToFirstChunk=12
		ai.telemetry.metadata.user-id=al
		ai.settings.context.conversation_id=s`,
		want: fields{
			"model": "m", "usage": "{7 2 0 0 0}", "first token": "12ms", "user_id": "al", "session_id": "s", "kept": "ai.operationId",
			"output": "[{role:assistant,parts:[<ok>,{type:tool_call,id:c,name:find,arguments:{a:1}}]}]",
		}}})
}

func TestLangfuse(t *testing.T) {
	checkSpans(t, map[string]spanCase{"a failed generation": {attributes: `
		langfuse.observation.type=generation
		langfuse.observation.input=hi
		langfuse.observation.cost_details={"input":0.25,"output":0.5}
		langfuse.observation.completion_start_time="1970-01-01T00:00:02Z"
		langfuse.observation.level=ERROR
		langfuse.observation.status_message=refused
		langfuse.user.id=al
		langfuse.session.id=s
		langfuse.release=v1
		langfuse.trace.tags=["a"]`,
		want: fields{
			"input": userHi, "cost": "0.75", "first token": "2s", "error": "{ refused }",
			"user_id": "al", "session_id": "s", "release": "v1", "tags": "a",
		}}})
}

func TestGenkit(t *testing.T) {
	checkSpans(t, map[string]spanCase{"a failed call": {
		attributes: "genkit:metadata:subtype=model\ngenkit:name=googleai/gemini-2.5-flash\ngenkit:state=error",
		want:       fields{"provider": "gcp.gemini", "model": "gemini-2.5-flash", "failed": "true"},
	}})
}

func TestMLflow(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"everything in quotes": {attributes: `
			mlflow.spanType="CHAT_MODEL"
			mlflow.llm.model="m"
			mlflow.llm.provider="anthropic"
			mlflow.spanInputs={"input":"hi","instructions":"<openai.Omit object at 0x7f>","user":"<openai.Omit object at 0x7f>"}
			mlflow.spanOutputs="ok"
			session.id="s"`,
			want: fields{"model": "m", "provider": "anthropic", "input": userHi, "output": answerOK, "user_id": "", "session_id": "s"}},
		"bare names mean nothing elsewhere": {attributes: chat + "model=m\nid=1\nobject=x", want: fields{"model": "", "response": ""}},
	})
}

func TestLangSmith(t *testing.T) {
	checkSpans(t, map[string]spanCase{"a call": {attributes: `
		langsmith.span.kind=llm
		gen_ai.system=langchain
		langsmith.span.tags=seq:step:1, beta
		langsmith.metadata.user_id=al`, want: fields{"provider": "", "tags": "beta", "user_id": "al", "metadata": "{user_id:al}"}}})
}

func TestMastra(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"a step lends its answer": {attributes: "mastra.span.type=model_step\n" + `mastra.model_step.output={"text":"ok","toolCalls":[]}`,
			want: fields{"lends": "true", "output": answerOK}},
		"the loop does not": {attributes: "mastra.span.type=model_generation\n" + `mastra.model_generation.output={"text":"ok"}` + "\nmastra.metadata.runId=r",
			want: fields{"lends": "false", "output": "{text:ok}", "run_id": "r"}},
	})
}

func TestLiteLLM(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"a call": {attributes: chat + `
			llm.user=al
			gen_ai.cost.total_cost=0.5
			gen_ai.output.messages=[{"role":"assistant","parts":[{"type":"text","content":"ok"}]}]
			gen_ai.completion.0.function_call.name=find`,
			want: fields{"user_id": "al", "cost": "0.5", "output": "[{role:assistant,parts:[<ok>,{type:tool_call,name:find}]}]", "kept": "gen_ai.operation.name"}},
		"the raw request": {attributes: "llm.openai.model=m\nllm.openai.user=al", want: fields{"type": "generic", "user_id": "al"}},
	})
}

func TestOpenLIT(t *testing.T) {
	checkSpans(t, map[string]spanCase{"a call": {attributes: chat + "gen_ai.usage.cost=0.5\ngen_ai.user.id=al", want: fields{"cost": "0.5", "user_id": "al"}}})
}

func TestPydanticAI(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"an agent": {attributes: `
			pydantic_ai.all_messages=[{"role":"user","parts":[{"type":"text","content":"hi"}]}]
			final_result=ok
			gen_ai.aggregated_usage.input_tokens=9
			logfire.msg=shop run`,
			want: fields{"type": "agent_run", "input": userHi, "output": "ok", "kept": "gen_ai.aggregated_usage.input_tokens logfire.msg"}},
		"an older call": {attributes: chat + "logfire.msg=chat\n" +
			`events=[{"event.name":"gen_ai.user.message","role":"user","content":"hi"},{"event.name":"gen_ai.choice","index":0,"message":{"content":"ok"}}]`,
			want: fields{"input": userHi, "output": answerOK}},
	})
}

func TestFailure(t *testing.T) {
	thrown := []signal.Event{event("exception", "exception.type=T\nexception.message=m\nexception.stacktrace=s")}
	checkSpans(t, map[string]spanCase{
		"status":              {status: conventions.Status{Error: true, Message: "m"}, want: fields{"failed": "true", "error": "{ m }"}},
		"an exception":        {events: thrown, want: fields{"failed": "true", "error": "{T m s}", "events": "exception"}},
		"a handled exception": {events: thrown, status: conventions.Status{OK: true}, want: fields{"failed": "false", "error": ""}},
		"an error's type":     {attributes: "error.type=429", want: fields{"error": "{429  }", "kept": ""}},
		"a message alone":     {attributes: "langfuse.observation.status_message=slow", want: fields{"failed": "false", "kept": "langfuse.observation.status_message"}},
	})
}
