package mcp_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/mcpd/mcpd/domain/mcp"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var messages = map[string]int{
	`{"jsonrpc":"2.0","id":1,"method":"ping","params":null,"Method":"other"}`:        0,
	`{"jsonrpc":"2.0","id":"a","error":{"code":1}}`:                                  0,
	`{"jsonrpc":"2.0","method":"m","params":{"n":12345678901234567890.10}}`:          0,
	`{"jsonrpc":"2.0","id":1,"method":"m","params":{"a":[{"k":1,"\u006b":2}]}}`:      mcp.CodeInvalidRequest,
	`{"jsonrpc":"2.0","id":null,"method":"m"}`:                                       mcp.CodeInvalidRequest,
	`{"jsonrpc":"2.0","id":1,"method":"m","result":{}}`:                              mcp.CodeInvalidRequest,
	`{"jsonrpc":"2.0","id":1,"method":"m","params":[]}`:                              mcp.CodeInvalidRequest,
	`{"id":1,"method":"m"}`:                                                          mcp.CodeInvalidRequest,
	`{"jsonrpc":"2.0","id":1,"method":"m\ud800"}`:                                    mcp.CodeParse,
	`{"jsonrpc":"2.0","id":1,"method":"ping"} {"jsonrpc":"2.0","id":2,"method":"m"}`: mcp.CodeParse,
}

func TestParse(t *testing.T) {
	for text, want := range messages {
		code := 0
		if _, err := mcp.Parse([]byte(text)); err != nil {
			code = mcp.AsError(err).Code
		}
		fx.Equal(t, text, code, want)
	}
}

// FuzzParse checks that a parser which ignores case reads, from the rebuilt message, the method that was checked.
func FuzzParse(f *testing.F) {
	for text := range messages {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := mcp.Parse(text)
		if err != nil {
			return
		}
		var other struct{ Method string }
		rebuilt := m.Append(nil)
		again, err := mcp.Parse(rebuilt)
		if err != nil || !bytes.Equal(again.Append(nil), rebuilt) || json.Unmarshal(rebuilt, &other) != nil || other.Method != m.Method {
			t.Errorf("%q became %q: %v", text, rebuilt, err)
		}
	})
}

func TestConcealSeesThroughEscapes(t *testing.T) {
	m, err := mcp.Parse([]byte(`{"jsonrpc":"2.0","id":1,"result":{"\u0037734":["a 77\u00334 b",177341,773]}}`))
	fx.NoError(t, err)
	fx.Equal(t, "message", string(m.Conceal("", "7734").Append(nil)), `{"jsonrpc":"2.0","id":1,"result":{"[redacted]":["a [redacted] b","1[redacted]1",773]}}`)
}

func TestParseTraceparent(t *testing.T) {
	const trace, span = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	for text, want := range map[string]bool{
		"00-" + trace + "-" + span + "-00":                    true,
		"01-" + trace + "-" + span + "-01-more":               true,
		"00-" + trace + "-" + span + "-01-more":               false,
		"ff-" + trace + "-" + span + "-01":                    false,
		"00-" + trace + "-0000000000000000-01":                false,
		"00-0AF7651916CD43DD8448EB211C80319C-" + span + "-01": false,
		"": false,
	} {
		traceID, spanID, ok := mcp.ParseTraceparent(text)
		fx.Equal(t, text, []bool{ok, traceID+spanID == trace+span}, []bool{want, want})
	}
}
