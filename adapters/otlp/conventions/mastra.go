package conventions

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// mastra is what Mastra adds to GenAI. Its model_generation is the whole tool loop, and has no entry
// here: the GenAI operation says "chat" only in versions that record no call beneath it.
var mastra = convention{
	keys: []key{
		{name: "mastra.span.type", slot: kind, types: labels(map[string]signal.SpanType{
			"model_inference": signal.ModelGeneration, "model_step": signal.WorkflowStep, "model_chunk": signal.Generic,
			"agent_run": signal.AgentRun, "tool_call": signal.ToolCall, "mcp_tool_call": signal.ToolCall,
			"workflow_run": signal.WorkflowRun, "workflow_step": signal.WorkflowStep, "rag_embedding": signal.Embedding,
		})},
		{name: "mastra.completion_start_time", slot: firstTokenTime},
		{name: "mastra.tags", slot: tagList, form: structured},
	},
	metadata: []string{"mastra.metadata."},
	before: func(r *reading) {
		prefix := "mastra." + mastraType(r)
		r.offer(key{name: prefix + ".input", slot: anyInput, form: structured}, key{name: prefix + ".output", slot: anyOutput, form: structured})
	},
	after: lendMastraAnswer,
}

func mastraType(r *reading) string { return value.Text(r.span.Attributes.Get("mastra.span.type")) }

// lendMastraAnswer makes a step's output the answer of the call beneath it, whose own span has none.
func lendMastraAnswer(r *reading) {
	if mastraType(r) != "model_step" {
		return
	}
	if answer := r.transcribe(r.span.Output, roleAssistant); countParts(answer.messages) > 0 && !answer.partial {
		r.span.Output, r.span.LendsOutput = answer.messages, true
	}
}
