package conventions

import "github.com/mcpd/mcpd/domain/signal"

// genAI is OpenTelemetry's GenAI conventions, current and older, with the variants of their names that senders use.
var genAI = convention{keys: []key{
	{name: "gen_ai.operation.name", slot: kind, types: operationType},
	{name: "gen_ai.response.model", slot: responseModel},
	{name: "gen_ai.request.model", slot: requestModel},
	{name: "gen_ai.response.id", slot: responseID},
	{name: "gen_ai.provider.name", slot: provider},
	{name: "gen_ai.system", slot: provider},
	{name: "gen_ai.request.user", slot: requestUser},
	{name: "gen_ai.openai.request.user", slot: requestUser},

	{name: "gen_ai.system_instructions", slot: instructions, form: structured},
	{name: "gen_ai.input.messages", slot: inputMessages, form: structured},
	{name: "gen_ai.output.messages", slot: outputMessages, form: structured},
	{name: "gen_ai.prompt", slot: anyInput, form: structured},
	{name: "gen_ai.completion", slot: anyOutput, form: structured},
	{name: "gen_ai.retrieval.query.text", slot: anyInput},
	{name: "gen_ai.retrieval.documents", slot: anyOutput, form: structured},
	{name: "gen_ai.tool.name", slot: toolName},
	{name: "gen_ai.tool.call.arguments", slot: toolInput, form: encoded},
	{name: "gen_ai.tool.call.result", slot: toolOutput, form: encoded},

	{name: "gen_ai.usage.input_tokens", slot: inputTokens},
	{name: "gen_ai.usage.prompt_tokens", slot: inputTokens},
	{name: "gen_ai.usage.output_tokens", slot: outputTokens},
	{name: "gen_ai.usage.completion_tokens", slot: outputTokens},
	{name: "gen_ai.usage.total_tokens", slot: totalTokens},
	{name: "gen_ai.usage.cache_read.input_tokens", slot: cacheReadTokens},
	{name: "gen_ai.usage.cache_read_input_tokens", slot: cacheReadTokens},
	{name: "gen_ai.usage.cached_input_tokens", slot: cacheReadTokens},
	{name: "gen_ai.usage.input_tokens.cached", slot: cacheReadTokens},
	{name: "gen_ai.usage.cache_creation.input_tokens", slot: cacheWriteTokens},
	{name: "gen_ai.usage.cache_creation_input_tokens", slot: cacheWriteTokens},
	{name: "gen_ai.usage.cache_write.input_tokens", slot: cacheWriteTokens},
	{name: "gen_ai.usage.cache_write_input_tokens", slot: cacheWriteTokens},
	{name: "gen_ai.usage.reasoning_tokens", slot: reasoningTokens},
	{name: "gen_ai.usage.reasoning.output_tokens", slot: reasoningTokens},
	{name: "gen_ai.usage.output_tokens.reasoning", slot: reasoningTokens},

	{name: "gen_ai.response.time_to_first_chunk", slot: firstTokenSeconds},
	{name: "gen_ai.client.operation.time_to_first_chunk", slot: firstTokenSeconds},
}}

// operationType also knows the names of API methods, which senders give as their own operations.
var operationType = labels(map[string]signal.SpanType{
	"chat": signal.ModelGeneration, "text_completion": signal.ModelGeneration, "generate_content": signal.ModelGeneration,
	"completion": signal.ModelGeneration, "acompletion": signal.ModelGeneration, "atext_completion": signal.ModelGeneration,
	"responses": signal.ModelGeneration, "aresponses": signal.ModelGeneration, "anthropic_messages": signal.ModelGeneration,
	"chat.completions": signal.ModelGeneration, "chat_completion": signal.ModelGeneration,
	"embeddings": signal.Embedding, "embedding": signal.Embedding, "aembedding": signal.Embedding, "embed": signal.Embedding,
	"execute_tool": signal.ToolCall,
	"invoke_agent": signal.AgentRun, "create_agent": signal.Generic,
	"retrieval": signal.Retrieval, "retrieve": signal.Retrieval, "rerank": signal.Retrieval, "vectordb": signal.Retrieval,
	"invoke_workflow": signal.WorkflowRun, "workflow": signal.WorkflowRun,
	"agent_step": signal.WorkflowStep, "execute_task": signal.WorkflowStep, "chain": chain,
	"guardrail": signal.Guardrail, "apply_guardrail": signal.Guardrail,
})
