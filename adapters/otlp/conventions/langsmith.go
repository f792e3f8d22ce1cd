package conventions

import (
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// langSmith is LangSmith's OpenTelemetry export. Its content is in gen_ai.prompt and gen_ai.completion.
var langSmith = convention{
	keys: []key{
		{name: "langsmith.span.kind", slot: kind, types: labels(map[string]signal.SpanType{
			"llm": signal.ModelGeneration, "embedding": signal.Embedding, "tool": signal.ToolCall, "chain": chain,
			"retriever": signal.Retrieval, "prompt": signal.WorkflowStep, "parser": signal.WorkflowStep,
		})},
		{name: "langsmith.metadata.ls_provider", slot: provider, keep: true},
		{name: "langsmith.metadata.ls_model_name", slot: requestModel, keep: true},
		{name: "langsmith.metadata.usage_metadata", slot: usageReport, form: structured},
		{name: "langsmith.span.tags", slot: tagList, form: structured, convert: langSmithTags, keep: true},
	},
	metadata: []string{"langsmith.metadata."},
}

// langSmithTags leaves out the tags with which LangChain numbers its own steps.
func langSmithTags(v value.Value) value.Value {
	tags, _ := asTags(v)
	var chosen value.Array
	for _, tag := range tags {
		if !strings.Contains(tag, ":step:") && !strings.HasPrefix(tag, "langsmith:") {
			chosen = append(chosen, value.String(tag))
		}
	}
	return chosen
}
