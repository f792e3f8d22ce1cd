package conventions_test

import (
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/signal"
)

func TestLabelDecidesTypeWhateverTheTokens(t *testing.T) {
	for want, byName := range map[signal.SpanType]map[string]string{
		signal.ModelGeneration: {
			"gen_ai.operation.name": "chat text_completion generate_content", "openinference.span.kind": "LLM", "llm.request.type": "chat completion",
			"ai.operationId": "ai.generateText.doGenerate ai.streamObject.doStream", "langfuse.observation.type": "generation",
			"genkit:metadata:subtype": "model", "mlflow.spanType": `"CHAT_MODEL" LLM`, "langsmith.span.kind": "llm", "mastra.span.type": "model_inference",
		},
		signal.Embedding: {
			"gen_ai.operation.name": "embeddings", "openinference.span.kind": "EMBEDDING", "llm.request.type": "embedding",
			"ai.operationId": "ai.embedMany.doEmbed", "langfuse.observation.type": "embedding", "genkit:metadata:subtype": "embedder",
		},
		signal.ToolCall: {
			"gen_ai.operation.name": "execute_tool", "openinference.span.kind": "TOOL", "traceloop.span.kind": "tool", "ai.operationId": "ai.toolCall",
			"langfuse.observation.type": "tool", "mlflow.spanType": `"TOOL"`, "mastra.span.type": "tool_call",
		},
		signal.AgentRun: {
			"gen_ai.operation.name": "invoke_agent", "openinference.span.kind": "AGENT", "traceloop.span.kind": "agent",
			"ai.operationId": "ai.streamText", "langfuse.observation.type": "agent", "pydantic_ai.all_messages": "[]",
		},
		signal.Retrieval:    {"gen_ai.operation.name": "retrieval", "openinference.span.kind": "RETRIEVER RERANKER", "langfuse.observation.type": "retriever"},
		signal.Guardrail:    {"openinference.span.kind": "GUARDRAIL", "langfuse.observation.type": "guardrail", "mcpd.span.type": "guardrail"},
		signal.WorkflowRun:  {"traceloop.span.kind": "workflow", "genkit:metadata:subtype": "flow"},
		signal.WorkflowStep: {"gen_ai.operation.name": "agent_step chain", "traceloop.span.kind": "task", "langfuse.observation.type": "chain", "langsmith.span.kind": "chain"},
		signal.Generic: {
			"gen_ai.operation.name": "model_generation anything", "ai.operationId": "ai.embedMany", "langfuse.observation.type": "span event",
			"genkit:type": "util", "mastra.span.type": "model_generation model_chunk",
		},
	} {
		for name, labels := range byName {
			for label := range strings.FieldsSeq(labels) {
				span := spanCase{attributes: name + "=" + label + "\ngen_ai.request.model=m\ngen_ai.usage.input_tokens=5"}.mapped()
				if span.Type != want || span.Usage.IsZero() == want.IsModelCall() {
					t.Errorf("%s=%s: %s with usage %v, want %s", name, label, span.Type, span.Usage, want)
				}
			}
		}
	}
}

func TestSpanWithNoLabelOrSeveral(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"a model and usage":    {attributes: "gen_ai.request.model=m\ngen_ai.usage.prompt_tokens=1", want: fields{"type": "model_generation"}},
		"a model and messages": {attributes: "llm.model_name=m\nllm.input_messages.0.message.content=hi", want: fields{"type": "model_generation"}},
		"a model alone":        {attributes: "gen_ai.request.model=m", want: fields{"type": "generic", "kept": "gen_ai.request.model"}},
		"usage alone":          {attributes: "gen_ai.usage.input_tokens=1", want: fields{"type": "generic"}},
		"a tool's name":        {attributes: "gen_ai.tool.name=t", want: fields{"type": "tool_call", "tool": "t"}},
		"a chain at the root":  {attributes: "openinference.span.kind=CHAIN", root: true, want: fields{"type": "workflow_run"}},
		"the framework wins":   {attributes: "gen_ai.operation.name=embeddings\nlangsmith.span.kind=retriever", want: fields{"type": "retrieval"}},
		"a default yields":     {attributes: "langfuse.observation.type=span\ngen_ai.operation.name=chat", want: fields{"type": "model_generation"}},
		"tools were offered":   {attributes: "openinference.span.kind=TOOL\nllm.request.type=acompletion", want: fields{"type": "model_generation"}},
		"older Mastra's call":  {attributes: "mastra.span.type=model_generation\ngen_ai.operation.name=chat", want: fields{"type": "model_generation"}},
	})
}
