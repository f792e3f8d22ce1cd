package signal

import "github.com/mcpd/mcpd/domain/value"

// Whatever the sender's convention, a model call's input and output are lists
// of messages in the shape of the OpenTelemetry GenAI conventions:
//
//	[{"role": "user", "parts": [{"type": "text", "content": "Hello"}]}]
//
// A message may have further keys, such as finish_reason, and a part may be of a sender's own type.

// Message builds one message.
func Message(role string, parts ...value.Value) value.Object {
	return value.Object{{Key: "role", Value: value.String(role)}, {Key: "parts", Value: value.Array(parts)}}
}

// TextPart builds a part that holds text.
func TextPart(content string) value.Object {
	return value.Object{{Key: "type", Value: value.String("text")}, {Key: "content", Value: value.String(content)}}
}

// ToolCallPart builds a part in which the model asks for a tool.
func ToolCallPart(id, name string, arguments value.Value) value.Object {
	part := value.Object{{Key: "type", Value: value.String("tool_call")}}
	return part.With("id", value.String(id)).With("name", value.String(name)).With("arguments", arguments)
}

// ToolResponsePart builds a part that gives the model a tool's result.
func ToolResponsePart(id string, response value.Value) value.Object {
	part := value.Object{{Key: "type", Value: value.String("tool_call_response")}}
	return part.With("id", value.String(id)).With("response", response)
}
