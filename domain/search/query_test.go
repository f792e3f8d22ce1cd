package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/search"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestMatches(t *testing.T) {
	texts := []string{"the cat sat", "on a mat", "東京と京都", `C:\new\table`}
	for query, want := range map[string]bool{
		"MAT cat": true, "cat dog": false, "ca": false, `"cat sat"`: true, `"cat, sat" "a mat"`: true, `"sat cat"`: false, `"sat on"`: false,
		`"sat cat`: true, `"" cat`: true, "東京 京都": true, "東京都": false, "と": true, "new table": true, "...": false,
	} {
		fx.Equal(t, query, fx.Query(query).Matches(texts), want)
	}
}

func TestParseOfBlankTextIsNoQuery(t *testing.T) {
	if q := search.Parse(" \t\u3000"); q != nil {
		t.Errorf("blank text gave %v", q)
	}
}

func TestALongQueryAsksTheIndexForItsLongestWordsAndStillNeedsThemAll(t *testing.T) {
	var text strings.Builder
	for i := range search.MaxWords {
		fmt.Fprintf(&text, "w%d W%d ", i, i)
	}
	fx.Equal(t, "words", len(fx.Query(text.String()).Words()), search.MaxWords)
	long := search.Parse(text.String() + "longest x")
	fx.Equal(t, "words", len(long.Words()), search.MaxWords)
	fx.Equal(t, "first word", long.Words()[0], "longest")
	fx.Equal(t, "needs the payload", long.NeedsPayload(), true)
	fx.Equal(t, "matches without its shortest word", long.Matches([]string{text.String(), "longest"}), false)
}

// checkAgainstIndex holds a query to what stores rely on: an index misses no match, and is enough where there is no phrase.
func checkAgainstIndex(t *testing.T, query, text string) {
	t.Helper()
	q := search.Parse(query)
	if q == nil {
		if strings.TrimSpace(query) != "" {
			t.Fatalf("%q: no query", query)
		}
		return
	}
	held, offered := indexed(text), len(q.Words()) > 0
	for _, word := range q.Words() {
		offered = offered && slices.Contains(held, word)
		if word == "" || !utf8.ValidString(word) || strings.ContainsFunc(word, func(r rune) bool {
			return r < utf8.RuneSelf && (r < 'a' || r > 'z') && (r < '0' || r > '9')
		}) {
			t.Errorf("%q: an index could read the word %q as syntax", query, word)
		}
	}
	if matches := q.Matches([]string{text}); matches && !offered || offered && !matches && !q.NeedsPayload() {
		t.Errorf("%q in %q: matches %v, offered by the index %v", query, text, matches, offered)
	}
	if len(q.Words()) > 0 && !q.Matches([]string{query}) {
		t.Errorf("%q does not find itself", query)
	}
}

func TestTheIndexHoldsTheWordsOfEveryMatch(t *testing.T) {
	fx.Seeds(t, 3000, func(t *testing.T, d fx.Dice) {
		var pieces []string
		for range 1 + d.IntN(10) {
			pieces = append(pieces, fx.Pick(d, "a", "B", "n", "7", " ", " ", `"`, "“", `\`, "u4eac", "東", "京", "ｶ", "ﾞ", "한", "ไ", "é", "\u0301", "ß", "½", "*",
				"\xff", "\x00", strings.Repeat("x", 63)))
		}
		from := d.IntN(len(pieces))
		checkAgainstIndex(t, strings.Join(pieces[from:from+1+d.IntN(len(pieces)-from)], ""), strings.Join(pieces, ""))
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`"東京都" NEAR(gpt-4o*`, `gpt-4o near \u6771京都`)
	f.Add("ｶﾞ\xff“a b", "ガ A\x00B")
	f.Fuzz(checkAgainstIndex)
}
