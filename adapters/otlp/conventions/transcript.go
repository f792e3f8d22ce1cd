package conventions

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// transcript is content read as messages.
type transcript struct {
	messages   value.Array
	understood bool // it was messages, not text or data that had to be wrapped in one
	partial    bool // it held more than messages, such as the tools on offer
}

func (t *transcript) quality() int {
	switch {
	case countParts(t.messages) == 0:
		return 0
	case !t.understood:
		return 1
	}
	return 2
}

// transcribe reads text, messages, or a provider's whole request or response. role is for what names none.
func (m *Mapper) transcribe(v value.Value, role string) transcript {
	if isEmpty(v) {
		return transcript{}
	}
	if object, ok := v.(value.Object); ok {
		if t, ok := m.openEnvelope(object, role); ok {
			return t
		}
	}
	if list := m.listMessages(v, role); list.understood {
		return list
	}
	return transcript{messages: value.Array{signal.Message(role, opaquePart(v))}}
}

var (
	requestContent  = []string{"messages", "contents", "input", "prompt", "prompts"}
	responseContent = []string{"choices", "candidates", "generations", "message", "output", "messages", "completion"}
)

// openEnvelope finds the messages in a request or a response.
func (m *Mapper) openEnvelope(envelope value.Object, role string) (t transcript, ok bool) {
	if envelope.Get("role") != nil {
		if !hasAny(envelope, "usage", "model") {
			return t, false
		}
		// Anthropic's response is a message with more beside it.
		answer := value.Object{}.With("role", envelope.Get("role")).With("content", envelope.Get("content")).With("finish_reason", envelope.Get("stop_reason"))
		if !hasAny(envelope, "parts", "tool_calls") {
			envelope = answer
		}
		return transcript{messages: value.Array{m.message(envelope, role)}, understood: true, partial: true}, true
	}

	names := requestContent
	if role == roleAssistant {
		names = responseContent
	}
	content := first(envelope, names...)
	if content == nil || isChoice(envelope) && !hasAny(envelope, "usage", "raw", "model") {
		return t, false
	}
	if isText(content) && role == roleAssistant && len(envelope) > 1 && !hasAny(envelope, "model", "usage") {
		return t, false // more likely the model's own structured answer
	}
	if t = m.listMessages(content, role); len(t.messages) == 0 || !t.understood && !isText(content) {
		return t, false
	}
	t.understood, t.partial = true, t.partial || len(envelope) > 1
	if role == roleAssistant {
		t.messages = withFinishReason(t.messages, envelope)
	} else if system := instructionsIn(envelope); system != nil {
		t.messages = m.withInstructions(system, t.messages)
	}
	return t, true
}

func isText(v value.Value) bool {
	_, ok := head(v).(value.String)
	return ok
}

func instructionsIn(request value.Object) value.Value {
	config, _ := request.Get("config").(value.Object)
	for _, holder := range []value.Object{request, config} {
		given := first(holder, "system", "instructions", "systemInstruction", "system_instruction")
		if text, isString := given.(value.String); isString {
			if _, ok := asLabel(text); !ok && len(text) < 100 {
				continue
			}
		}
		if given != nil {
			return given
		}
	}
	return nil
}

func withFinishReason(messages value.Array, holder value.Object) value.Array {
	reason := firstLabel(holder, finishReasonNames...)
	if len(messages) != 1 || reason == "" || value.At(messages[0], "finish_reason") != nil {
		return messages
	}
	return value.Array{withMember(messages[0], "finish_reason", value.String(reason))}
}

// withInstructions puts a system prompt first, unless the messages already have it.
func (m *Mapper) withInstructions(given value.Value, messages value.Array) value.Array {
	var parts value.Array
	for _, message := range m.listMessages(given, roleSystem).messages {
		parts = append(parts, partsOf(message)...)
	}
	present := make(map[string]bool)
	for _, message := range messages {
		if value.Text(value.At(message, "role")) == roleSystem {
			for _, part := range partsOf(message) {
				present[textOfPart(part)] = true
			}
		}
	}
	parts = slices.DeleteFunc(parts, func(part value.Value) bool {
		text := textOfPart(part)
		return text != "" && present[text]
	})
	if len(parts) == 0 {
		return messages
	}
	return slices.Concat(value.Array{signal.Message(roleSystem, parts...)}, messages)
}

func textOfPart(part value.Value) string {
	return strings.TrimSpace(value.Text(value.At(part, "content")))
}

// listing gathers messages. Parts that stand loose in the list, as in OpenAI's Responses API, join their neighbours.
type listing struct {
	*Mapper
	transcript
	role      string
	loose     value.Array
	looseRole string
}

func (m *Mapper) listMessages(v value.Value, role string) transcript {
	l := listing{Mapper: m, role: role}
	if list, ok := v.(value.Array); ok {
		l.messages = make(value.Array, 0, len(list))
	}
	l.add(v)
	l.closeLoose()
	return l.transcript
}

func (l *listing) add(v value.Value) {
	switch item := v.(type) {
	case value.Array:
		if len(item) == 2 && roles[value.Text(item[0])] != "" { // LangChain's pair of a role and its content
			l.addMessage(l.message(value.Object{{Key: "role", Value: item[0]}, {Key: "content", Value: item[1]}}, l.role))
			return
		}
		for _, inner := range item {
			l.add(inner)
		}
	case value.Object:
		switch {
		case isCanonical(item):
			l.addMessage(v)
		case isChoice(item):
			l.addMessage(l.choice(item, l.role))
		case isMessage(item):
			l.addMessage(l.message(item, l.role))
		default:
			l.understood = l.understood || isKnownPart(v)
			l.addLoose(l.part(v))
		}
	default:
		l.addLoose(l.part(v))
	}
}

func (l *listing) addMessage(message value.Value) {
	l.closeLoose()
	l.messages, l.understood = append(l.messages, message), true
}

func (l *listing) addLoose(part value.Value) {
	if part == nil {
		return
	}
	role := l.role
	switch typeOf(part) {
	case toolCallType, reasoningType:
		role = roleAssistant
	case toolResponseType:
		role = roleTool
	}
	if role != l.looseRole {
		l.closeLoose()
	}
	l.loose, l.looseRole = append(l.loose, part), role
}

func (l *listing) closeLoose() {
	if len(l.loose) > 0 {
		l.messages, l.loose = append(l.messages, signal.Message(l.looseRole, l.loose...)), nil
	}
}
