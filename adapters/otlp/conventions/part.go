package conventions

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	textType         = "text"
	reasoningType    = "reasoning"
	toolCallType     = "tool_call"
	toolResponseType = "tool_call_response"
	mediaType        = "media" // becomes a blob or a uri
)

// partTypes sorts the types that senders give their parts.
var partTypes = map[string]string{
	"text": textType, "input_text": textType, "output_text": textType,
	"reasoning": reasoningType, "thinking": reasoningType,
	"tool_call": toolCallType, "tool-call": toolCallType, "tool_use": toolCallType,
	"function": toolCallType, "function_call": toolCallType, "custom_tool_call": toolCallType,
	"tool_call_response": toolResponseType, "tool_result": toolResponseType, "tool-result": toolResponseType,
	"function_call_output": toolResponseType, "function_call_result": toolResponseType, "custom_tool_call_output": toolResponseType,
	"image": mediaType, "image_url": mediaType, "input_image": mediaType, "audio": mediaType, "input_audio": mediaType,
	"file": mediaType, "input_file": mediaType, "document": mediaType, "media": mediaType,
}

// Gemini, Genkit and Bedrock give a part no type, but hold it under a name that tells.
var (
	toolCallHolders     = []string{"function", "toolRequest", "functionCall", "function_call", "toolUse"}
	toolResponseHolders = []string{"toolResponse", "functionResponse", "function_response", "toolResult"}
	mediaHolders        = []string{"media", "inlineData", "inline_data", "fileData", "file_data", "image_url", "image"}
)

func typeOf(part value.Value) string {
	name, _ := value.At(part, "type").(value.String)
	return string(name)
}

func isToolCall(part value.Value) bool     { return typeOf(part) == toolCallType }
func isToolResponse(part value.Value) bool { return typeOf(part) == toolResponseType }
func isKnownPart(part value.Value) bool    { return partKind(part) != "" }

func isPlainText(v value.Value) bool {
	part, _ := v.(value.Object)
	return len(part) == 2 && typeOf(v) == textType && value.Text(first(part, "content", "text")) != ""
}

// partKind says which of our types a sender's part stands for, if any.
func partKind(v value.Value) string {
	part, _ := v.(value.Object)
	holds := func(names []string) bool {
		_, ok := first(part, names...).(value.Object)
		return ok
	}
	switch {
	case typeOf(v) != "":
		return partTypes[typeOf(v)]
	case holds(toolCallHolders):
		return toolCallType
	case holds(toolResponseHolders):
		return toolResponseType
	case holds(mediaHolders):
		return mediaType
	case part.Get("thought") == value.Bool(true), len(part) <= 2 && value.Text(part.Get("reasoning")) != "" && (len(part) == 1 || hasAny(part, "metadata")):
		return reasoningType
	case isText(part.Get("text")):
		return textType
	}
	return ""
}

// isCanonicalPart reports whether a part needs no work. One of a sender's own type needs none.
func isCanonicalPart(v value.Value) bool {
	part, _ := v.(value.Object)
	isSettled := func(name string) bool {
		text, isString := part.Get(name).(value.String)
		return part.Get(name) != nil && (!isString || !opensStructure(string(text)))
	}
	switch kind := typeOf(v); kind {
	case textType, reasoningType:
		content, _ := part.Get("content").(value.String)
		return content != ""
	case toolCallType:
		return isSettled("arguments")
	case toolResponseType:
		return isSettled("response")
	default:
		return kind != "" && partTypes[kind] == ""
	}
}

// part returns v as a part, or nil if it says nothing.
func (m *Mapper) part(v value.Value) value.Value {
	object, isObject := v.(value.Object)
	switch {
	case isEmpty(v):
		return nil
	case !isObject:
		return opaquePart(v)
	case isCanonicalPart(v):
		return v
	}
	switch kind := partKind(v); kind {
	case textType, reasoningType:
		return wordsPart(kind, object)
	case toolCallType:
		return m.toolCallPart(object)
	case toolResponseType:
		return m.toolResponsePart(object)
	case mediaType:
		return mediaPart(object)
	}
	return opaquePart(v)
}

// opaquePart holds text, or data that is no message, with its field names intact.
func opaquePart(v value.Value) value.Value {
	if text := value.Text(v); text != "" {
		return signal.TextPart(text)
	}
	return value.Object{{Key: "type", Value: value.String("json")}, {Key: "content", Value: v}}
}

func wordsPart(kind string, part value.Object) value.Value {
	fields := remainderOf(part)
	fields.takeText("type")
	fields.takeText("thought")
	words := value.String(fields.takeText("content", "text", "thinking", "reasoning"))
	rebuilt := fields.onto(value.Object{{Key: "type", Value: value.String(kind)}}.With("content", words))
	if len(rebuilt) == 1 {
		return nil
	}
	return rebuilt
}

func (m *Mapper) toolCallPart(call value.Object) value.Object {
	fields := remainderOf(call)
	fields.open(toolCallHolders...)
	fields.takeText("type")
	id := fields.takeText("call_id", "callId", "toolCallId", "tool_call_id", "toolUseId", "ref", "id")
	name := fields.takeText("name", "toolName")
	arguments := m.structure(fields.take("arguments", "args", "input"))
	return fields.onto(withPayload(signal.ToolCallPart(id, name, nil), "arguments", arguments))
}

func (m *Mapper) toolResponsePart(response value.Object) value.Object {
	fields := remainderOf(response)
	fields.open(toolResponseHolders...)
	fields.takeText("type")
	id := fields.takeText("call_id", "callId", "toolCallId", "tool_call_id", "tool_use_id", "toolUseId", "ref", "id")
	name := value.String(fields.takeText("name", "toolName"))
	result := m.toolResult(fields.take("response", "result", "output", "content"))
	return fields.onto(withPayload(signal.ToolResponsePart(id, nil).With("name", name), "response", result))
}

// toolResult unwraps a result that is a single text part or Vercel's {type, value}, and parses JSON in it.
func (m *Mapper) toolResult(result value.Value) value.Value {
	if list, _ := result.(value.Array); len(list) == 1 && typeOf(list[0]) == textType {
		result = list[0]
	}
	if wrapper, _ := result.(value.Object); len(wrapper) == 2 {
		switch inner := first(wrapper, "value", "text", "content"); {
		case inner == nil:
		case typeOf(result) == textType, typeOf(result) == "json":
			result = inner
		}
	}
	return m.structure(result)
}

// withPayload is Object.With, but an empty list or text is a result too.
func withPayload(part value.Object, name string, payload value.Value) value.Object {
	if payload == nil {
		return part
	}
	return append(part, value.Member{Key: name, Value: payload})
}
