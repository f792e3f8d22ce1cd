package conventions

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// mlflow is MLflow Tracing, which writes every value as JSON.
var mlflow = convention{
	keys: []key{
		{name: "mlflow.spanType", slot: kind, form: encoded, types: labels(map[string]signal.SpanType{
			"chat_model": signal.ModelGeneration, "llm": signal.ModelGeneration, "embedding": signal.Embedding,
			"tool": signal.ToolCall, "agent": signal.AgentRun, "chain": chain, "workflow": signal.WorkflowRun, "task": signal.WorkflowStep,
			"retriever": signal.Retrieval, "reranker": signal.Retrieval, "guardrail": signal.Guardrail,
		})},
		{name: "mlflow.llm.model", slot: requestModel, form: encoded},
		{name: "mlflow.llm.provider", slot: provider, form: encoded},
		{name: "mlflow.spanInputs", slot: anyInput, form: encoded},
		{name: "mlflow.spanOutputs", slot: anyOutput, form: encoded},
		{name: "mlflow.chat.tokenUsage", slot: usageReport, form: encoded, convert: mlflowUsage},
		{name: "mlflow.llm.cost", slot: cost, form: encoded, keep: true, convert: func(v value.Value) value.Value { return value.At(v, "total_cost") }},
	},
	before: func(r *reading) {
		// MLflow also spreads a request's or a response's fields over attributes with no prefix.
		r.offer(key{name: "user", slot: requestUser, form: encoded}, key{name: "usage", slot: usageReport, form: encoded})
		if r.span.Attributes.Get("object") != nil {
			r.offer(key{name: "id", slot: responseID, form: encoded}, key{name: "model", slot: responseModel, form: encoded})
		} else {
			r.offer(key{name: "model", slot: requestModel, form: encoded})
		}
		r.readAsEncoded(userID, "user.id")
		r.readAsEncoded(sessionID, "session.id")
	},
}

// mlflowUsage renames the cache counts. MLflow uses Anthropic's names for every provider,
// so here they do not imply that the input count leaves the cache out.
func mlflowUsage(v value.Value) value.Value {
	usage, _ := v.(value.Object)
	fields := remainderOf(usage)
	read, written := fields.take("cache_read_input_tokens"), fields.take("cache_creation_input_tokens")
	return value.Object(fields).With("cached_tokens", read).With("cache_write_tokens", written)
}
