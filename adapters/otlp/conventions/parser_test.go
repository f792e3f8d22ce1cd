package conventions

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpd/mcpd/domain/value"
)

func FuzzParserAgreesWithValueParse(f *testing.F) {
	for _, seed := range []string{
		` {"a": [1, -0.5e+3, true, false, null, {}, []], "a": "\\\"\n\u00e9\ud83d\ude00 \ud83d\\"} `,
		`[1,]`, `[,1]`, `{"a":1,}`, `{"a"}`, `{1:1}`, `[01]`, `[1.]`, `[1e]`, `[-]`, `[NaN]`, `[1] x`, `"\x"`, `"\u12"`, `"\"`, `[tru]`, ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		budget := value.Budget(len(text) + 1)
		got := new(parser).document(text, &budget)
		want, err := value.Parse(text)
		lenient := err != nil && strings.ContainsFunc(text, func(r rune) bool { return r < ' ' })
		if lenient || !utf8.ValidString(text) || strings.Count(text, "[")+strings.Count(text, "{") > maxJSONDepth {
			return
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}
