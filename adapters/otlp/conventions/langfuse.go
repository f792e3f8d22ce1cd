package conventions

import (
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// langfuse is the Langfuse SDKs. Their types "span" and "event" are defaults, and leave the decision to other labels.
var langfuse = convention{
	keys: []key{
		{name: "langfuse.observation.type", slot: kind, types: labels(map[string]signal.SpanType{
			"generation": signal.ModelGeneration, "embedding": signal.Embedding, "tool": signal.ToolCall, "agent": signal.AgentRun,
			"chain": chain, "retriever": signal.Retrieval, "guardrail": signal.Guardrail, "evaluator": signal.Generic,
		})},
		{name: "langfuse.observation.model.name", slot: requestModel},
		{name: "langfuse.observation.model.parameters", slot: requestParameters, form: structured},
		{name: "langfuse.observation.input", slot: anyInput, form: structured},
		{name: "langfuse.observation.output", slot: anyOutput, form: structured},
		{name: "langfuse.observation.usage_details", slot: usageReport, form: structured, convert: langfuseUsage},
		{name: "langfuse.observation.cost_details", slot: cost, form: structured, convert: langfuseCost, keep: true},
		{name: "langfuse.observation.completion_start_time", slot: firstTokenTime, form: encoded},
		{name: "langfuse.observation.level", slot: level},
		{name: "langfuse.observation.status_message", slot: errorMessage},
		{name: "langfuse.observation.metadata", slot: metadataObject, form: structured},
		{name: "langfuse.trace.metadata", slot: metadataObject, form: structured},
		{name: "langfuse.trace.input", slot: marker},
		{name: "langfuse.trace.output", slot: marker},
		{name: "langfuse.trace.tags", slot: tagList, form: structured},
		{name: "langfuse.user.id", slot: userID},
		{name: "langfuse.session.id", slot: sessionID},
		{name: "langfuse.environment", slot: environment},
		{name: "langfuse.release", slot: release},
	},
	metadata: []string{"langfuse.observation.metadata.", "langfuse.trace.metadata."},
	before: func(r *reading) {
		if strings.Trim(r.span.ParentSpanID, "0") == "" { // any span may carry these, but they describe the root
			r.offer(key{name: "langfuse.trace.input", slot: anyInput, form: structured}, key{name: "langfuse.trace.output", slot: anyOutput, form: structured})
		}
	},
}

// langfuseUsage adds up Langfuse's counts, in which "input" is only what no other count with that word holds.
// A provider's own usage object passes through.
func langfuseUsage(v value.Value) value.Value {
	details, _ := v.(value.Object)
	if !hasAny(details, "input", "output") {
		return v
	}
	var sum signal.Usage
	for _, detail := range details {
		count, _ := asCount(detail.Value)
		has := func(word string) bool { return strings.Contains(detail.Key, word) }
		switch {
		case has("cache") && (has("creation") || has("write")):
			sum.Input, sum.CacheWrite = sum.Input+count, sum.CacheWrite+count
		case has("cache"):
			sum.Input, sum.CachedInput = sum.Input+count, sum.CachedInput+count
		case has("reasoning"):
			sum.Output, sum.Reasoning = sum.Output+count, sum.Reasoning+count
		case has("input"):
			sum.Input += count
		case has("output"):
			sum.Output += count
		}
	}
	if input, output := countIn(details, "input"), countIn(details, "output"); input+output == countIn(details, "total") {
		sum.Input, sum.Output = input, output // the total shows that this sender's other counts are parts of these
	}
	return value.Object{}.With("input_tokens", value.Int(sum.Input)).With("output_tokens", value.Int(sum.Output)).
		With("cached_tokens", value.Int(sum.CachedInput)).With("cache_write_tokens", value.Int(sum.CacheWrite)).
		With("reasoning_tokens", value.Int(sum.Reasoning))
}

func langfuseCost(v value.Value) value.Value {
	details, _ := v.(value.Object)
	if total := first(details, "total", "totalCost", "total_cost"); total != nil || len(details) == 0 {
		return total
	}
	var sum float64
	for _, detail := range details {
		usd, _ := value.AsFloat(detail.Value)
		sum += usd
	}
	return value.Float(sum)
}
