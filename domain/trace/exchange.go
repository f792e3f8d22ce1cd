package trace

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Exchange returns what a trace was asked and what it answered: its root's input and output, else
// those of its first and its last model call, else those of its first span. It reads served spans.
func Exchange(spans []*signal.Span) (input, output value.Value) {
	for _, span := range spans {
		if span.Type == signal.ModelGeneration {
			input, output = either(input, span.Input), either(span.Output, output)
		}
	}
	if len(spans) == 0 {
		return nil, nil
	}
	first := spans[0]
	if first.ParentSpanID == "" && (first.Type == signal.AgentRun || first.Type == signal.WorkflowRun || first.Type == signal.Generic) {
		return either(first.Input, input), either(first.Output, output)
	}
	return either(input, first.Input), either(output, first.Output)
}

func either(preferred, otherwise value.Value) value.Value {
	if preferred == nil || preferred == (value.Null{}) {
		return otherwise
	}
	return preferred
}

// AnswerText is an output as a person reads it: of messages, what the assistant last said; of other structure, its JSON.
func AnswerText(output value.Value) string {
	messages, _ := either(value.At(output, "messages"), output).(value.Array)
	if value.At(output, "role") != nil {
		messages = value.Array{output}
	}
	if !slices.ContainsFunc(messages, func(m value.Value) bool { return roleOf(m) != "" }) {
		return plain(output)
	}
	for _, message := range slices.Backward(messages) {
		if role := roleOf(message); role == "assistant" || role == "ai" || role == "model" {
			if text := textOf(message); text != "" {
				return text
			}
		}
	}
	return ""
}

// roleOf also reads LangChain's messages, which have a type in place of a role.
func roleOf(message value.Value) string {
	if kind := value.Text(value.At(message, "type")); kind == "ai" || kind == "human" {
		return kind
	}
	return value.Text(value.At(message, "role"))
}

func textOf(message value.Value) string {
	content := either(value.At(message, "parts"), value.At(message, "content"))
	parts, isList := content.(value.Array)
	if !isList {
		return plain(content)
	}
	var texts []string
	for _, part := range parts {
		if value.Text(value.At(part, "type")) == "text" {
			texts = append(texts, value.Text(either(value.At(part, "content"), value.At(part, "text"))))
		}
	}
	return strings.Join(texts, "\n")
}
