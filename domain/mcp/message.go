// Package mcp holds the rules of the Model Context Protocol that the gateway applies to messages.
package mcp

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/value"
)

// The most that a message may hold.
const (
	MaxRequestBytes = 4 << 20
	MaxAnswerBytes  = 16 << 20
	maxValues       = 1_000_000
	maxIDBytes      = 256
)

// Message is a JSON-RPC request, notification or response.
type Message struct {
	ID     value.Value // nil in a notification
	Method string      // "" in a response
	Params value.Object
	Result value.Object // nil unless it is a successful response
	Error  value.Object
}

// IsRequest reports whether the message awaits a response.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID != nil }

// IsResponse reports whether it is a result or an error.
func (m Message) IsResponse() bool { return m.Method == "" && (m.Result != nil || m.Error != nil) }

// IsZero reports whether it is no message at all.
func (m Message) IsZero() bool { return m.Method == "" && !m.IsResponse() }

// Text returns a parameter, or "" if it is not a string.
func (m Message) Text(param string) string { return Text(m.Params.Get(param)) }

// Meta returns a member of the parameters' _meta.
func (m Message) Meta(key string) value.Value { return Object(m.Params.Get("_meta")).Get(key) }

// Append writes the message. Nothing that was not read into its fields comes out again.
func (m Message) Append(dst []byte) []byte {
	dst = append(dst, `{"jsonrpc":"2.0"`...)
	if m.ID != nil || m.Method == "" {
		dst = value.Append(append(dst, `,"id":`...), m.ID)
	}
	switch {
	case m.Method != "":
		dst = value.AppendString(append(dst, `,"method":`...), m.Method)
		if m.Params != nil {
			dst = value.Append(append(dst, `,"params":`...), m.Params)
		}
	case m.Error != nil:
		dst = value.Append(append(dst, `,"error":`...), m.Error)
	default:
		dst = value.Append(append(dst, `,"result":`...), m.Result)
	}
	return append(dst, '}')
}

// ParseDocument reads JSON from a client or a server, within the limit on values.
func ParseDocument(text []byte) (value.Value, error) {
	budget := value.Budget(maxValues)
	return value.ParseWithin(text, &budget)
}

// Parse reads a client's message, and refuses whatever two parsers could read differently.
// With an error it still returns what it could make out.
func Parse(text []byte) (Message, error) {
	document, err := ParseDocument(text)
	if err != nil {
		return Message{}, BadRequest(CodeParse, "%v", err)
	}
	m, err := Read(document)
	switch raw := jsontext.Value(text); {
	case raw.IsValid():
		return m, err
	case raw.IsValid(jsontext.AllowDuplicateNames(true)):
		return m, BadRequest(CodeInvalidRequest, "a JSON key is repeated")
	default:
		return m, BadRequest(CodeParse, "the message holds invalid UTF-8 or half of a surrogate pair")
	}
}

// Read takes a message from parsed JSON.
func Read(document value.Value) (Message, error) {
	envelope, ok := document.(value.Object)
	if !ok {
		return Message{}, BadRequest(CodeInvalidRequest, "send one JSON-RPC message as an object; batches are not supported")
	}
	m := Message{
		ID: envelope.Get("id"), Method: Text(envelope.Get("method")), Params: Object(envelope.Get("params")),
		Result: Object(envelope.Get("result")), Error: Object(envelope.Get("error")),
	}
	switch {
	case m.ID != nil && !isID(m.ID):
		m.ID = nil
		return m, BadRequest(CodeInvalidRequest, "id must be a number, or a string of at most %d bytes", maxIDBytes)
	case envelope.Get("jsonrpc") != value.String("2.0"):
		return m, BadRequest(CodeInvalidRequest, `jsonrpc must be "2.0"`)
	case m.IsZero(), m.Method != "" && (m.Result != nil || m.Error != nil), m.Method == "" && m.ID == nil:
		return m, BadRequest(CodeInvalidRequest, "a message has a method, or else an id with a result or an error")
	case m.Params == nil && !IsAbsent(envelope.Get("params")):
		return m, BadRequest(CodeInvalidRequest, "params must be an object")
	}
	return m, nil
}

func isID(id value.Value) bool {
	switch id.(type) {
	case value.String, value.Number:
		return len(value.Text(id)) <= maxIDBytes
	}
	return false
}

// IDKey is an id as text that keeps 1 and "1" apart.
func IDKey(id value.Value) string { return string(value.Append(nil, id)) }

// JSON-RPC's and MCP's error codes.
const (
	CodeParse             = -32700
	CodeInvalidRequest    = -32600
	CodeMethodNotFound    = -32601
	CodeInvalidParams     = -32602
	CodeInternal          = -32603
	CodeHeaderMismatch    = -32020
	CodeMissingCapability = -32021
	CodeUnknownRevision   = -32022
)

// Error is one of the protocol's own errors.
type Error struct {
	Code    int
	Message string
	Data    value.Value
	Status  int // of HTTP, where the protocol wants another than 200
}

func (e *Error) Error() string { return e.Message }

// BadRequest is an error that goes with status 400.
func BadRequest(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Status: 400}
}

// ErrMethodNotFound answers a method that the gateway does not offer.
var ErrMethodNotFound = &Error{Code: CodeMethodNotFound, Message: "method not found"}

// AsError returns the protocol error within err, or nil.
func AsError(err error) *Error {
	known, _ := errors.AsType[*Error](err)
	return known
}

// Response is the error as the answer to a request.
func (e *Error) Response(id value.Value) Message {
	return Message{ID: id, Error: value.Object{{Key: "code", Value: value.Int(int64(e.Code))}, {Key: "message", Value: value.String(e.Message)}}.With("data", e.Data)}
}

// StatelessStatus is the HTTP status that goes with a response in the stateless revision, or 0 for the usual one.
func (m Message) StatelessStatus() int {
	switch code, _ := value.AsInt(m.Error.Get("code")); code {
	case CodeMethodNotFound:
		return 404
	case CodeHeaderMismatch, CodeMissingCapability, CodeUnknownRevision:
		return 400
	}
	return 0
}
