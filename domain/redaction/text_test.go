package redaction_test

import (
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/value"
)

const maxText = 128 << 10

func TestLengthBound(t *testing.T) {
	full := strings.Repeat("a", maxText)
	cases{
		"at the bound":            {full},
		"over the bound":          {full + "bcd", full + "… [3 bytes truncated]"},
		"at a character boundary": {full[1:] + "é", full[1:] + "… [2 bytes truncated]"},
		"rules run first":         {`{"token":"` + full + `","a":1}`, `{"token":"[redacted]","a":1}`},
		"a digest is not split":   {full[20:] + ` {"user_id":"ann"}`, full[20:] + ` {"user_id":"… [33 bytes truncated]`},
		"a forged note":           {full + "bc… [5 bytes truncated]", full + "… [7 bytes truncated]"},
		"a note hides nothing":    {`token='abc'… [5 bytes truncated]`, `token='[redacted]'… [5 bytes truncated]`},
	}.asTexts(t, standard)
	if long := (value.Array{value.String(full), value.String(full)}); encode(standard.Value(long)) != encode(long) {
		t.Error("a list is not bounded string by string")
	}
}

func TestEveryCutIsStable(t *testing.T) {
	tail := quote(`{"user_id":"ann","token":1,"email":"alice@example.com","user":7,"a":"to bob@example.com"} password=abc`)
	for _, r := range []*redaction.Redactor{standard, detecting} {
		for room := 0; room < 2*len(tail); room += 3 {
			once := redactText(r, strings.Repeat(" ", maxText-room)+tail)
			if twice := redactText(r, once); twice != once || len(once) < maxText-2*len(tail) {
				t.Fatalf("%q became %q", strings.TrimSpace(once), strings.TrimSpace(twice))
			}
		}
	}
}

func TestDepthBound(t *testing.T) {
	nest := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	cases{
		"at the bound":    {nest(32, "1")},
		"below the bound": {nest(33, `1,{"a":2}`), nest(33, `"[too deeply nested]","[too deeply nested]"`)},
	}.run(t, func(t *testing.T, document string) string { return encode(standard.Value(parse(t, document))) })
	cases{
		"beneath a matched key in a string": {`{"token":` + nest(99, "1") + `,"a":1}`, `{"token":` + nest(32, `"[too deeply nested]"`) + `,"a":1}`},
		"names are found at any depth":      {nest(99, `{"token":1}`), nest(99, `{"token":"[redacted]"}`)},
	}.asTexts(t, standard)
}
