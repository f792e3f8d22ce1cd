package conventions

import (
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// detailsEvent holds a call's whole input and output, under the names that a span would use.
const detailsEvent = "gen_ai.client.inference.operation.details"

// messageEvent is a span event or log record that holds messages of one side.
type messageEvent struct {
	side *side
	role string
}

var messageEvents = map[string]messageEvent{
	"gen_ai.system.message":     {&inputSide, roleSystem},
	"gen_ai.user.message":       {&inputSide, roleUser},
	"gen_ai.assistant.message":  {&inputSide, roleAssistant},
	"gen_ai.tool.message":       {&inputSide, roleTool},
	"gen_ai.content.prompt":     {&inputSide, roleUser},
	"gen_ai.choice":             {&outputSide, roleAssistant},
	"gen_ai.content.completion": {&outputSide, roleAssistant},
}

var (
	// An event has no body, so its content is in one attribute or spread over several.
	wholeContentNames  = []string{"gen_ai.event.content", "gen_ai.prompt", "gen_ai.completion"}
	spreadContentNames = []string{"role", "content", "message", "tool_calls", "id", "tool_call_id", "name", "finish_reason"}
	// These say nothing that the messages or the span do not.
	eventLabelNames = []string{"event.name", "index", "gen_ai.system", "gen_ai.provider.name"}
)

func isContentEvent(name string) bool { return name == detailsEvent || messageEvents[name].side != nil }

// eventMessages returns what a span event or a log record holds of one side of a call.
func (m *Mapper) eventMessages(s *side, name string, body value.Value, attributes value.Object) value.Array {
	if name == detailsEvent {
		inBody, _ := body.(value.Object)
		return m.detailedMessages(s, slices.Concat(attributes, inBody))
	}
	event := messageEvents[name]
	if event.side != s {
		return nil
	}
	content := body
	if _, isObject := body.(value.Object); !isObject || isEmpty(body) {
		if given := first(attributes, wholeContentNames...); given != nil {
			content = m.structure(given)
		} else if hasAny(attributes, "content", "message", "tool_calls") {
			content = slices.DeleteFunc(slices.Clone(attributes), func(a value.Member) bool { return !slices.Contains(spreadContentNames, a.Key) })
		}
	}
	if object, ok := content.(value.Object); ok && first(object, "content", "message", "tool_calls", "function_call", "parts", "text") == nil && hasAny(object, "id", "index", "role") {
		return nil // content capture is off
	}
	messages := m.transcribe(m.expandFlatMessage(content, event.role), event.role).messages
	if countParts(messages) == 0 {
		return nil
	}
	return messages
}

func (m *Mapper) detailedMessages(s *side, attributes value.Object) value.Array {
	if s == &outputSide {
		return m.transcribe(m.structure(attributes.Get("gen_ai.output.messages")), s.role).messages
	}
	messages := m.transcribe(m.structure(attributes.Get("gen_ai.input.messages")), s.role).messages
	return m.withInstructions(m.structure(attributes.Get("gen_ai.system_instructions")), messages)
}

func (r *reading) eventTranscript(s *side) transcript {
	t := transcript{understood: true}
	for _, event := range r.span.Events {
		t.messages = append(t.messages, r.eventMessages(s, event.Name, nil, event.Attributes)...)
	}
	return t
}

// dropContentEvents removes the events that became one side's messages and held nothing else.
func (r *reading) dropContentEvents(s *side) {
	r.span.Events = slices.DeleteFunc(r.span.Events, func(event signal.Event) bool {
		content := spreadContentNames
		if first(event.Attributes, wholeContentNames...) != nil {
			content = wholeContentNames
		}
		return messageEvents[event.Name].side == s && !slices.ContainsFunc(event.Attributes, func(a value.Member) bool {
			return !slices.Contains(content, a.Key) && !slices.Contains(eventLabelNames, a.Key)
		})
	})
}
