// Package tool pins a tool's definition by its hash, and keeps what an administrator approved of it.
package tool

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
)

const maxDefinitionBytes = 256 << 10

// CodeArgument is the argument that carries a confirmation code to the gateway, and no further.
const CodeArgument = "confirmation_code"

// Definition is a tool as its server lists it.
type Definition struct {
	Name    string
	Hash    string
	Object  value.Object // nil if it is too large to keep
	Problem string       // why it cannot be approved, if so
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// Digest is sha256: and the SHA-256 of the bytes in hex, as definitions, policies and certificates are approved by.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Define hashes a listed tool in the form of RFC 8785, and checks it.
func Define(listed value.Value) Definition {
	const longestKept = 200
	d := Definition{Object: mcp.Object(listed), Name: mcp.Text(value.At(listed, "name"))}
	text := jsontext.Value(value.Append(nil, listed))
	size, err := len(text), text.Canonicalize()
	d.Hash = Digest(text)
	switch _, headersOK := mcp.ParamHeaders(d.schema()); {
	case size > maxDefinitionBytes:
		d.Object, d.Problem = nil, "its definition is over 256 KiB"
	case !validName.MatchString(d.Name):
		d.Problem = "its name must be 1 to 128 of A-Z, a-z, 0-9, _, . and -"
	case err != nil:
		d.Problem = "its definition repeats a key"
	case d.schema() == nil:
		d.Problem = "it has no inputSchema"
	case !headersOK:
		d.Problem = "an x-mcp-header in its schema is repeated, or is not a header's name"
	}
	if len(d.Name) > longestKept {
		d.Name = string([]rune(d.Name[:longestKept])) + "…"
	}
	return d
}

func (d Definition) schema() value.Object { return mcp.Object(d.Object.Get("inputSchema")) }

// Declares reports whether the schema has a property of the name.
func (d Definition) Declares(argument string) bool {
	return mcp.Object(d.schema().Get("properties")).Get(argument) != nil
}

// ParamHeaders are the arguments that a stateless call repeats in headers.
func (d Definition) ParamHeaders() []mcp.ParamHeader {
	marked, _ := mcp.ParamHeaders(d.schema())
	return marked
}

// HintedRisk is the risk that the server's annotations claim. A tool that claims nothing is destructive.
func (d Definition) HintedRisk() Risk {
	switch hints := mcp.Object(d.Object.Get("annotations")); {
	case hints.Get("readOnlyHint") == value.Bool(true):
		return ReadOnly
	case hints.Get("destructiveHint") == value.Bool(false):
		return Update
	}
	return Destructive
}

var codeSchema = value.Object{
	{Key: "type", Value: value.String("string")},
	{Key: "description", Value: value.String("Leave this out at first. When the call answers confirmation_required, ask the user for the code from their Authenticator, and repeat the same call with it.")},
}

// Listed is the definition as a client sees it: under the given name, and with room for a code if it needs one.
func (d Definition) Listed(name string, risk Risk) value.Object {
	listed := mcp.Set(d.Object, "name", value.String(name))
	if risk != Destructive {
		return listed
	}
	properties := mcp.Set(mcp.Object(d.schema().Get("properties")), CodeArgument, codeSchema)
	return mcp.Set(listed, "inputSchema", mcp.Set(d.schema(), "properties", properties))
}
