package conventions

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// genkit is Google's Genkit. A call's usage is inside its output; its "generate" spans repeat it, and are of type util.
var genkit = convention{
	keys: []key{
		{name: "genkit:metadata:subtype", slot: kind, types: genkitType},
		{name: "genkit:type", slot: kind, types: genkitType},
		{name: "genkit:input", slot: anyInput, form: encoded},
		{name: "genkit:output", slot: anyOutput, form: encoded},
		{name: "genkit:state", slot: level},
	},
	after: nameGenkitAction,
}

var genkitType = labels(map[string]signal.SpanType{
	"model": signal.ModelGeneration, "embedder": signal.Embedding, "tool": signal.ToolCall, "tool.v2": signal.ToolCall,
	"flow": signal.WorkflowRun, "flowstep": signal.WorkflowStep, "agent": signal.AgentRun,
	"retriever": signal.Retrieval, "reranker": signal.Retrieval, "util": signal.Generic,
})

// nameGenkitAction reads the action's name: a tool's, or provider/model.
func nameGenkitAction(r *reading) {
	span, name := r.span, value.Text(r.span.Attributes.Get("genkit:name"))
	switch {
	case span.Type == signal.ToolCall:
		span.Tool = cmp.Or(span.Tool, name)
	case span.Type.IsModelCall():
		if plugin, model, ok := strings.Cut(name, "/"); ok {
			span.Provider, name = cmp.Or(span.Provider, providerNamed(plugin)), model
		}
		span.Model = cmp.Or(span.Model, name)
	}
}
