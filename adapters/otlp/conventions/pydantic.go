package conventions

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// pydanticAI is what Pydantic AI and Logfire add to GenAI. Older versions give an agent's span no
// operation, so what only that span has must label it: its totals would make it look like a call.
// logfire.msg stays an attribute: it has arguments written into it, and a span's name is not redacted.
var pydanticAI = convention{
	keys: []key{
		{name: "pydantic_ai.all_messages", slot: kind, types: alwaysAgent},
		{name: "all_messages_events", slot: kind, types: alwaysAgent},
		{name: "gen_ai.aggregated_usage.input_tokens", slot: kind, types: alwaysAgent},
		{name: "gen_ai.usage.details.cache_read_tokens", slot: cacheReadTokens},
		{name: "gen_ai.usage.details.cache_write_tokens", slot: cacheWriteTokens},
		{name: "gen_ai.usage.details.reasoning_tokens", slot: reasoningTokens},
		{name: "tool_arguments", slot: toolInput, form: encoded},
		{name: "tool_response", slot: toolOutput, form: encoded},
		{name: "operation.cost", slot: cost},
		{name: "logfire.tags", slot: tagList, form: structured},
		{name: "logfire.msg", slot: marker},
		{name: "logfire.json_schema", slot: marker},
		{name: "final_result", slot: marker},
	},
	before: func(r *reading) {
		r.offer(
			key{name: "final_result", slot: anyOutput, form: structured},
			key{name: "pydantic_ai.all_messages", slot: inputMessages, form: structured},
			key{name: "request_data", slot: anyInput, form: structured},
			key{name: "response_data", slot: anyOutput, form: structured},
		)
		if r.span.Attributes.Get("final_result") != nil && hasAny(r.span.Attributes, "agent_name", "gen_ai.agent.name") {
			r.offer(key{name: "final_result", slot: kind, types: alwaysAgent})
		}
	},
	after: addPydanticEvents,
}

func alwaysAgent(string) signal.SpanType { return signal.AgentRun }

// addPydanticEvents reads the older form of a call's content: GenAI events as JSON in one attribute.
func addPydanticEvents(r *reading) {
	c, ok := r.find(key{name: "events", form: structured})
	if !ok || r.span.Type != signal.ModelGeneration || r.span.Input != nil || r.span.Output != nil {
		return
	}
	events, _ := r.value(c).(value.Array)
	var input, output value.Array
	for _, item := range events {
		event, _ := item.(value.Object)
		name := value.Text(event.Get("event.name"))
		input = append(input, r.eventMessages(&inputSide, name, nil, event)...)
		output = append(output, r.eventMessages(&outputSide, name, nil, event)...)
	}
	if len(input) > 0 {
		r.span.Input = input
	}
	if len(output) > 0 {
		r.span.Output = output
	}
}
