package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const previewRunes = 200

// Preview is the start of a trace's question and of its answer.
type Preview struct{ Question, Answer string }

// PreviewOf reads served spans: the last thing that the user told the first model
// call, and the last thing that a model said; else the first span's input and output.
func PreviewOf(spans []*signal.Span) Preview {
	var question, answer string
	for _, span := range spans {
		if span.Type == signal.ModelGeneration {
			question = cmp.Or(question, lastSaid(span.Input, "user"))
			answer = cmp.Or(lastSaid(span.Output, "assistant"), answer)
		}
	}
	if len(spans) > 0 {
		question = cmp.Or(question, lastSaid(spans[0].Input, "user"), plain(spans[0].Input))
		answer = cmp.Or(answer, lastSaid(spans[0].Output, "assistant"), plain(spans[0].Output))
	}
	return Preview{Question: shorten(question), Answer: shorten(answer)}
}

func lastSaid(messages value.Value, role string) string {
	if text, ok := messages.(value.String); ok { // a native sender's messages are stored in its own shape
		return string(text)
	}
	list, _ := messages.(value.Array)
	for _, message := range slices.Backward(list) {
		if value.Text(value.At(message, "role")) != role {
			continue
		}
		if text := value.Text(value.At(message, "content")); text != "" {
			return text
		}
		parts, _ := value.At(message, "parts").(value.Array)
		for _, part := range parts {
			if text := value.Text(value.At(part, "content")); text != "" && value.Text(value.At(part, "type")) == "text" {
				return text
			}
		}
	}
	return ""
}

func plain(v value.Value) string {
	switch v.(type) {
	case value.Array, value.Object:
		return string(value.Append(nil, v))
	}
	return value.Text(v)
}

func shorten(text string) string {
	runes := 0
	for i := range text {
		if runes++; runes > previewRunes {
			return strings.TrimSpace(text[:i]) + "…"
		}
	}
	return text
}
