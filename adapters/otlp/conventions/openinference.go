package conventions

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// openInference is Arize's conventions. A model call has its messages twice: indexed, and in the raw request and response.
var openInference = convention{
	keys: []key{
		{name: "openinference.span.kind", slot: kind, types: labels(map[string]signal.SpanType{
			"llm": signal.ModelGeneration, "embedding": signal.Embedding, "tool": signal.ToolCall, "agent": signal.AgentRun,
			"chain": chain, "retriever": signal.Retrieval, "reranker": signal.Retrieval, "guardrail": signal.Guardrail,
			"evaluator": signal.Generic, "prompt": signal.Generic,
		})},
		{name: "llm.model_name", slot: requestModel},
		{name: "embedding.model_name", slot: embeddingModel},
		{name: "llm.provider", slot: provider},
		{name: "llm.system", slot: provider},
		{name: "llm.invocation_parameters", slot: requestParameters, form: structured},
		{name: "embedding.invocation_parameters", slot: requestParameters, form: structured},
		{name: "input.value", slot: anyInput, form: structured},
		{name: "output.value", slot: anyOutput, form: structured},
		{name: "llm.prompts", slot: anyInput},
		{name: "reranker.query", slot: anyInput},
		{name: "tool.name", slot: toolName},
		{name: "llm.token_count.prompt", slot: inputTokens},
		{name: "llm.token_count.completion", slot: outputTokens},
		{name: "llm.token_count.total", slot: totalTokens},
		{name: "llm.token_count.prompt_details.cache_read", slot: cacheReadTokens},
		{name: "llm.token_count.prompt_details.cache_write", slot: cacheWriteTokens},
		{name: "llm.token_count.completion_details.reasoning", slot: reasoningTokens},
		{name: "llm.cost.total", slot: cost},
		{name: "tag.tags", slot: tagList, form: structured},
		{name: "metadata", slot: metadataObject, form: structured},
	},
	lists: []key{
		{name: "llm.input_messages.", slot: indexedInput},
		{name: "llm.output_messages.", slot: indexedOutput},
		{name: "embedding.embeddings.", slot: indexedTexts},
		{name: "retrieval.documents.", slot: indexedDocuments},
		{name: "reranker.output_documents.", slot: indexedDocuments},
	},
	before: func(r *reading) {
		const declaredJSON = value.String("application/json")
		if r.span.Attributes.Get("input.mime_type") == declaredJSON {
			r.readAsEncoded(anyInput, "input.value")
		}
		if r.span.Attributes.Get("output.mime_type") == declaredJSON {
			r.readAsEncoded(anyOutput, "output.value")
		}
	},
}
