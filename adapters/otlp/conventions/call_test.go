package conventions_test

import "testing"

func TestWhatACostDependsOn(t *testing.T) {
	checkSpans(t, map[string]spanCase{
		"a placeholder for the response's model": {
			attributes: "gen_ai.operation.name=chat\ngen_ai.request.model=gpt-4o\ngen_ai.response.model=unknown",
			want:       fields{"model": "gpt-4o"},
		},
		"a tool's own cost":     {attributes: "mcpd.span.type=tool_call\nmcpd.cost_usd=0.25", want: fields{"cost": "0.25", "kept": ""}},
		"a library's on a tool": {attributes: "mcpd.span.type=tool_call\nllm.cost.total=0.25", want: fields{"cost": "", "kept": "llm.cost.total"}},
		"a wrapper has no cost": {attributes: "mcpd.span.type=agent_run\nmcpd.cost_usd=0.25", want: fields{"cost": "", "kept": "mcpd.cost_usd"}},
	})
}
