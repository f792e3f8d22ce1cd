package conventions

import (
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// vercel is the Vercel AI SDK up to version 6. Version 7 writes GenAI, and only its context under "ai.".
var vercel = convention{
	keys: []key{
		{name: "ai.operationId", slot: kind, types: vercelType},
		{name: "ai.response.model", slot: responseModel},
		{name: "ai.model.id", slot: requestModel},
		{name: "ai.model.provider", slot: provider},
		{name: "ai.response.id", slot: responseID},
		{name: "ai.prompt.messages", slot: inputMessages, form: structured},
		{name: "ai.prompt", slot: anyInput, form: structured},
		{name: "ai.value", slot: anyInput, form: encoded},
		{name: "ai.values", slot: anyInput},
		{name: "ai.toolCall.name", slot: toolName},
		{name: "ai.toolCall.args", slot: toolInput, form: encoded},
		{name: "ai.toolCall.input", slot: toolInput, form: encoded},
		{name: "ai.toolCall.result", slot: toolOutput, form: encoded},
		{name: "ai.toolCall.output", slot: toolOutput, form: encoded},
		{name: "ai.usage.inputTokens", slot: inputTokens},
		{name: "ai.usage.promptTokens", slot: inputTokens},
		{name: "ai.usage.tokens", slot: inputTokens},
		{name: "ai.usage.outputTokens", slot: outputTokens},
		{name: "ai.usage.completionTokens", slot: outputTokens},
		{name: "ai.usage.totalTokens", slot: totalTokens},
		{name: "ai.usage.cachedInputTokens", slot: cacheReadTokens},
		{name: "ai.usage.inputTokenDetails.cacheReadTokens", slot: cacheReadTokens},
		{name: "ai.usage.inputTokenDetails.cacheWriteTokens", slot: cacheWriteTokens},
		{name: "ai.usage.reasoningTokens", slot: reasoningTokens},
		{name: "ai.usage.outputTokenDetails.reasoningTokens", slot: reasoningTokens},
		{name: "ai.response.providerMetadata", slot: usageReport, form: structured, convert: vercelProviderUsage},
		{name: "ai.response.msToFirstChunk", slot: firstTokenMillis},
		{name: "ai.telemetry.metadata.tags", slot: tagList, form: structured},
	},
	metadata: []string{"ai.telemetry.metadata.", "ai.settings.context."},
	before:   noteVercelCache,
	after:    addVercelAnswer,
}

func vercelType(operation string) signal.SpanType {
	switch operation[strings.LastIndexByte(operation, '.')+1:] {
	case "doGenerate", "doStream":
		return signal.ModelGeneration
	case "doEmbed":
		return signal.Embedding
	case "doRerank":
		return signal.Retrieval
	case "toolCall":
		return signal.ToolCall
	case "generateText", "streamText", "generateObject", "streamObject":
		return signal.AgentRun
	}
	return signal.Generic
}

// vercelProviderUsage finds the provider's own counts, which are filed under its name.
func vercelProviderUsage(v value.Value) value.Value {
	providers, _ := v.(value.Object)
	if len(providers) == 0 {
		return nil
	}
	metadata, _ := providers[0].Value.(value.Object)
	if usage := first(metadata, "usage", "usageMetadata"); usage != nil {
		return usage
	}
	return metadata
}

// noteVercelCache knows that version 5 passes on Anthropic's input count, which leaves out the cache. Later ones give details.
func noteVercelCache(r *reading) {
	attributes := r.span.Attributes
	r.facts.cacheApart = strings.Contains(value.Text(attributes.Get("ai.model.provider")), "anthropic") &&
		!hasAny(attributes, "ai.usage.inputTokenDetails.noCacheTokens", "ai.usage.inputTokenDetails.cacheReadTokens")
}

// addVercelAnswer joins the attributes over which the answer is spread.
func addVercelAnswer(r *reading) {
	if r.span.Output != nil {
		return
	}
	take := func(names ...string) value.Value {
		for _, name := range names {
			if c, ok := r.find(key{name: name}); ok {
				r.consume(c)
				return r.raw(c)
			}
		}
		return nil
	}
	var content value.Array
	if reasoning := take("ai.response.reasoning"); !isEmpty(reasoning) {
		content = append(content, value.Object{{Key: "type", Value: value.String(reasoningType)}, {Key: "content", Value: reasoning}})
	}
	content = r.appendParts(content, take("ai.response.text", "ai.result.text"))
	content = r.appendParts(content, take("ai.response.object", "ai.result.object"))
	answer := value.Object{}.With("content", content).With("tool_calls", take("ai.response.toolCalls", "ai.result.toolCalls"))
	if len(answer) > 0 {
		answer = answer.With("finish_reason", take("ai.response.finishReason", "ai.finishReason"))
		r.span.Output = value.Array{r.message(answer, roleAssistant)}
	}
}
