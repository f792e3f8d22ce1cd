package conventions

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// openLLMetry is Traceloop's conventions. Recent versions write model calls as GenAI.
var openLLMetry = convention{
	keys: []key{
		{name: "traceloop.span.kind", slot: kind, types: labels(map[string]signal.SpanType{
			"agent": signal.AgentRun, "tool": signal.ToolCall, "workflow": signal.WorkflowRun, "task": signal.WorkflowStep,
		})},
		{name: "llm.request.type", slot: requestType, types: operationType},
		{name: "traceloop.entity.name", slot: marker},
		{name: "traceloop.entity.input", slot: anyInput, form: encoded, convert: soleArgument},
		{name: "traceloop.entity.output", slot: anyOutput, form: encoded},
		{name: "llm.usage.total_tokens", slot: totalTokens},
		{name: "llm.usage.reasoning_tokens", slot: reasoningTokens},
	},
	lists: []key{
		{name: "gen_ai.prompt.", slot: indexedInput},
		{name: "gen_ai.completion.", slot: indexedOutput},
		{name: "llm.prompts.", slot: indexedInput},
		{name: "llm.completions.", slot: indexedOutput},
	},
	metadata: []string{"traceloop.association.properties."},
	before: func(r *reading) {
		if r.has(kind) { // an entity of any kind has a name, so alone it does not make a tool
			r.offer(key{name: "traceloop.entity.name", slot: toolName})
		}
	},
}

// soleArgument unwraps {args, kwargs} when it holds only named arguments, or only one other.
func soleArgument(v value.Value) value.Value {
	call, _ := v.(value.Object)
	positional, hasPositional := call.Get("args").(value.Array)
	named, hasNamed := call.Get("kwargs").(value.Object)
	switch {
	case len(call) != 2 || !hasPositional || !hasNamed:
	case len(positional) == 0:
		return named
	case len(positional) == 1 && len(named) == 0:
		return positional[0]
	}
	return v
}
