package conventions

import (
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// side is a span's input or its output, with the slots that can fill it.
type side struct {
	role                                          string // of a message that names none
	explicit, messages, indexed, tool, any, items slot
	note                                          func(*facts, value.Value)
}

var (
	inputSide  = side{roleUser, explicitInput, inputMessages, indexedInput, toolInput, anyInput, indexedTexts, (*facts).noteRequest}
	outputSide = side{roleAssistant, explicitOutput, outputMessages, indexedOutput, toolOutput, anyOutput, indexedDocuments, (*facts).noteResponse}
)

// payload returns one side of a span that is not a generation: any JSON.
func (r *reading) payload(s *side) value.Value {
	for _, from := range [...]slot{s.explicit, s.tool, s.any} {
		if from == s.tool && r.span.Type != signal.ToolCall {
			continue
		}
		for _, c := range r.slots[from] {
			if v := r.payloadOf(c, s); v != nil {
				return v
			}
		}
	}
	if items, used := r.unflatten(s.items); len(items) > 0 {
		r.consumeAll(used)
		return items
	}
	return r.conversation(s)
}

func (r *reading) payloadOf(c candidate, s *side) value.Value {
	v := r.value(c)
	if v == nil || v == (value.Null{}) {
		return nil
	}
	switch r.span.Type {
	case signal.Embedding:
		s.note(&r.facts, v)
	case signal.ToolCall:
		if result := toolMessageContent(v); result != nil && s == &outputSide && c.slot != s.explicit {
			return r.structure(result) // the attribute stays, for the rest of the message
		}
		v = r.structure(v)
	default:
	}
	r.consume(c)
	return v
}

func (r *reading) consumeAll(attributes []int) {
	for _, index := range attributes {
		r.consumed[index] = true
	}
}

// version is one of the copies of a conversation that a span carries.
type version struct {
	transcript
	attributes []int // those that it replaces
	fromEvents bool
	indexed    bool
}

// conversation returns one side of a span as messages, or nil.
func (r *reading) conversation(s *side) value.Value {
	var best version
	for _, from := range [...]slot{s.explicit, s.messages} {
		for _, c := range r.slots[from] {
			best.consider(r.versionOf(c, s))
		}
	}
	if r.has(s.indexed) {
		r.considerIndexed(&best, s)
	}
	if len(r.span.Events) > 0 {
		best.consider(version{transcript: r.eventTranscript(s), fromEvents: true})
	}
	for _, c := range r.slots[s.any] {
		best.consider(r.versionOf(c, s))
	}

	r.consumeAll(best.attributes)
	if best.fromEvents {
		r.dropContentEvents(s)
	}
	messages := best.messages
	if s == &inputSide && (len(messages) > 0 || r.span.Type == signal.ModelGeneration) {
		messages = r.withSpanInstructions(messages)
	}
	if len(messages) == 0 {
		return nil
	}
	return messages
}

// consider keeps the earlier version unless the later says more. An attribute limit can cut an indexed one short.
func (v *version) consider(later version) {
	switch {
	case len(later.messages) == 0:
	case len(v.messages) == 0, later.quality() > v.quality(),
		v.indexed && later.understood && countParts(later.messages) > countParts(v.messages):
		*v = later
	}
}

func (r *reading) versionOf(c candidate, s *side) (v version) {
	if c.slot == inputMessages {
		v.transcript = r.history(c)
	} else {
		content := r.value(c)
		s.note(&r.facts, content)
		v.transcript = r.transcribe(content, s.role)
	}
	if !v.partial && !c.keep {
		v.attributes = []int{c.index}
	}
	return v
}

func (r *reading) considerIndexed(best *version, s *side) {
	items, used := r.unflatten(s.indexed)
	for i, item := range items {
		items[i] = r.expandFlatMessage(item, s.role)
	}
	indexed := version{transcript: r.transcribe(items, s.role), attributes: used, indexed: true}

	// LiteLLM leaves the tools that the model asks for out of its answer, and gives only them here.
	if len(best.messages) == 1 && len(indexed.messages) == 1 {
		answer, calls := partsOf(best.messages[0]), partsOf(indexed.messages[0])
		if !slices.ContainsFunc(answer, isToolCall) && allAre(calls, isToolCall) {
			best.messages = value.Array{withMember(best.messages[0], "parts", slices.Concat(answer, calls))}
			best.attributes = append(best.attributes, used...)
			return
		}
	}
	best.consider(indexed)
}

func (r *reading) withSpanInstructions(messages value.Array) value.Array {
	for _, c := range r.slots[instructions] {
		if given := r.value(c); !isEmpty(given) {
			if parts, _ := given.(value.Array); value.Text(given) != "" || allAre(parts, isPlainText) {
				r.consume(c)
			}
			return r.withInstructions(given, messages)
		}
	}
	return messages
}
