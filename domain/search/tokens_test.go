package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/search"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func indexed(text string) []string {
	var set search.WordSet
	set.Add(text)
	return slices.Compact(slices.Sorted(slices.Values(strings.Fields(set.Take()))))
}

func TestWordSet(t *testing.T) {
	for text, want := range map[string]string{
		"Hello, gpt-4o_mini!":   "4o gpt hello mini",
		"ＡＢｃ Straße ΣΟΦΌΣ":      "abc strasse σοφόσ",
		"東京都":                   "京 京都 東 東京 都",
		"東a京 東、京":               "a 京 東",
		"ｶﾞｰ":                   "ガ ガー ー",
		"½ ❤\uFE0F a\xffb":      "1 2 a b",
		`a\nb \\u00e9`:          "a b nb u00e9 é",
		`\ud840\udc00`:          "ud840 udc00 𠀀",
		strings.Repeat("a", 70): strings.Repeat("a", 64),
		strings.Repeat("é", 70): strings.Repeat("é", 32),
	} {
		fx.Equal(t, text, strings.Join(indexed(text), " "), want)
	}
}

func TestSpanTextsLeaveOutEnvelopesAndFiles(t *testing.T) {
	span := fx.Span(1, 1, fx.Output(fx.JSON(`{"picture":"data:image/png;base64,AAAA","n":7,"ok":true}`)), fx.Input(fx.JSON(
		`[{"role":"user","parts":[{"type":"text","content":"hi"},{"type":"blob","content":"AAAA"},{"type":"tool_call","id":"c1","name":"fetch"},"bare"]}]`)))
	fx.Equal(t, "texts", search.SpanTexts(nil, span), []string{"step", "hi", "fetch", "bare", "picture", "n", "7", "ok"})
}
