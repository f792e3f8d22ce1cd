package conventions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	roleSystem    = "system"
	roleUser      = "user"
	roleAssistant = "assistant"
	roleTool      = "tool"
)

var roles = map[string]string{
	"system": roleSystem, "developer": roleSystem, "user": roleUser, "human": roleUser,
	"assistant": roleAssistant, "ai": roleAssistant, "model": roleAssistant, "chatbot": roleAssistant,
	"tool": roleTool, "function": roleTool,
}

var finishReasonNames = []string{"finish_reason", "finishReason", "stop_reason", "stopReason"}

// roleNamed also reads class names, such as AIMessageChunk and MessageRole.USER. It returns "" for an unknown role.
func roleNamed(name string) string {
	name = strings.TrimPrefix(strings.ToLower(name), "messagerole.")
	return roles[strings.TrimSuffix(strings.TrimSuffix(name, "chunk"), "message")]
}

func partsOf(message value.Value) value.Array {
	parts, _ := value.At(message, "parts").(value.Array)
	return parts
}

func countParts(messages value.Array) (count int) {
	for _, message := range messages {
		count += len(partsOf(message))
	}
	return count
}

// allAre is false for an empty list.
func allAre(list value.Array, test func(value.Value) bool) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(v value.Value) bool { return !test(v) })
}

// withMember returns a copy of an object with one member set.
func withMember(v value.Value, name string, member value.Value) value.Object {
	object, _ := v.(value.Object)
	index := slices.IndexFunc(object, func(m value.Member) bool { return m.Key == name })
	if index < 0 {
		return append(slices.Clip(object), value.Member{Key: name, Value: member})
	}
	object = slices.Clone(object)
	object[index].Value = member
	return object
}

// isCanonical reports whether a message can pass as it is.
func isCanonical(message value.Object) bool {
	parts, ok := message.Get("parts").(value.Array)
	role, _ := message.Get("role").(value.String)
	if !ok || role == "" || roles[string(role)] != string(role) || hasAny(message, "tool_calls", "function_call", "content") {
		return false
	}
	for _, part := range parts {
		if !isCanonicalPart(part) {
			return false
		}
	}
	return len(parts) == 0 || role == roleAssistant || (role == roleTool) == allAre(parts, isToolResponse)
}

func isMessage(object value.Object) bool {
	switch kind := value.Text(object.Get("type")); {
	case value.Text(object.Get("role")) != "":
		return true
	case kind == "constructor":
		return object.Get("kwargs") != nil && strings.Contains(langChainClass(object), "Message")
	case kind != "" && kind != "message":
		return roleNamed(kind) != "" && hasAny(object, "content", "data")
	}
	return hasAny(object, "content", "contents", "parts", "tool_calls", "toolCalls", "function_call_name") ||
		object.Get("function_call") != nil && len(object) == 1 || hasAny(object, finishReasonNames...)
}

func langChainClass(object value.Object) string {
	path, _ := object.Get("id").(value.Array)
	if len(path) == 0 {
		return ""
	}
	return value.Text(path[len(path)-1])
}

// openLangChain returns the fields of a message and, if it is one of LangChain's, the role that its class stands for.
func openLangChain(message value.Object) (fields remainder, role string) {
	kind := value.Text(message.Get("type"))
	if arguments, ok := message.Get("kwargs").(value.Object); ok && kind == "constructor" && strings.Contains(langChainClass(message), "Message") {
		message, kind = arguments, langChainClass(message)
	} else if data, ok := message.Get("data").(value.Object); ok && len(message) == 2 && kind != "" {
		message = data
	}
	fields, role = remainderOf(message), roleNamed(kind)
	if role != "" || kind == "message" {
		fields.take("type")
	}
	return fields, role
}

// toolMessageContent returns the result within the ToolMessage that LangChain gives as a tool's output, or nil.
func toolMessageContent(v value.Value) value.Value {
	message, _ := v.(value.Object)
	if len(message) == 1 && message[0].Key == "output" {
		message, _ = message[0].Value.(value.Object)
	}
	if !hasAny(message, "tool_call_id", "kwargs") {
		return nil
	}
	fields, role := openLangChain(message)
	if role != roleTool {
		return nil
	}
	return fields.take("content")
}

// isChoice reports whether the object holds one of a model's answers, with the reason why it ended.
func isChoice(object value.Object) bool {
	if object.Get("role") != nil {
		return false
	}
	_, hasMessage := first(object, "message", "delta").(value.Object)
	return hasMessage || value.At(object, "content", "parts") != nil || hasAny(object, "generation_info", "generationInfo") ||
		object.Get("message") != nil && hasAny(object, finishReasonNames...)
}

func (m *Mapper) choice(choice value.Object, role string) value.Object {
	fields := remainderOf(choice)
	inner := fields.take("message", "delta", "content", "text")
	message, ok := inner.(value.Object)
	if !ok {
		message = value.Object{}.With("content", inner)
	}
	fields.takeText("index")
	if fields.open("generation_info", "generationInfo") || value.Text(choice.Get("type")) != "" || message.Get("kwargs") != nil {
		fields.takeText("text") // LangChain's copy of the content
		fields.takeText("type")
	}
	reason := value.String(fields.takeText(finishReasonNames...))
	answer := m.message(message, role)
	if answer.Get("finish_reason") == nil {
		answer = answer.With("finish_reason", reason)
	}
	return fields.onto(answer)
}

// message rebuilds a message of any sender. What it has no place for stays as further keys.
func (m *Mapper) message(message value.Object, role string) value.Object {
	fields, classRole := openLangChain(message)
	given := fields.takeText("role")
	role = cmp.Or(roleNamed(given), classRole, given, role)

	var parts value.Array
	if role == roleTool {
		parts = m.toolResponses(&fields)
	} else {
		for _, name := range []string{"parts", "content", "contents", "text"} {
			parts = m.appendParts(parts, fields.take(name))
		}
		parts = m.appendToolCalls(parts, &fields)
	}
	if role == roleUser && allAre(parts, isToolResponse) { // as Anthropic and Gemini send results
		role = roleTool
	}
	if parts == nil {
		parts = value.Array{}
	}
	reason := value.String(fields.takeText(finishReasonNames...))
	return fields.onto(signal.Message(role, parts...).With("finish_reason", reason))
}

func (m *Mapper) appendParts(parts value.Array, content value.Value) value.Array {
	list, ok := content.(value.Array)
	if !ok {
		list = value.Array{content}
	}
	for _, item := range list {
		if part := m.part(item); part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// appendToolCalls adds the calls that stand beside a message's content, unless the content has them too.
func (m *Mapper) appendToolCalls(parts value.Array, fields *remainder) value.Array {
	var calls value.Array
	for _, given := range []value.Value{fields.take("tool_calls", "toolCalls"), fields.take("function_call")} {
		if list, ok := m.structure(given).(value.Array); ok {
			calls = append(calls, list...)
		} else if !isEmpty(given) {
			calls = append(calls, m.structure(given))
		}
	}
	if name := fields.takeText("function_call_name"); name != "" {
		calls = append(calls, signal.ToolCallPart("", name, fields.take("function_call_arguments_json")))
	}
	if len(calls) == 0 {
		calls, _ = value.At(value.Object(*fields), "additional_kwargs", "tool_calls").(value.Array)
	}

	inContent := make(map[string]bool)
	for _, part := range parts {
		if id := value.Text(value.At(part, "id")); id != "" && isToolCall(part) {
			inContent[id] = true
		}
	}
	for _, call := range calls {
		if object, ok := call.(value.Object); !ok {
			parts = m.appendParts(parts, call)
		} else if part := m.toolCallPart(object); !inContent[value.Text(part.Get("id"))] {
			parts = append(parts, part)
		}
	}
	return parts
}

// toolResponses returns the parts of a tool's message, whose content is often the bare result.
func (m *Mapper) toolResponses(fields *remainder) value.Array {
	content := fields.take("parts", "content", "contents")
	if content == nil {
		return nil
	}
	if list, ok := content.(value.Array); ok && slices.ContainsFunc(list, func(part value.Value) bool { return partKind(part) == toolResponseType }) {
		return m.appendParts(nil, content)
	}
	id := fields.takeText("tool_call_id", "toolCallId", "id")
	return value.Array{withPayload(signal.ToolResponsePart(id, nil), "response", m.toolResult(content))}
}
