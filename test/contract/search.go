package contract

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// expectFound checks a search on traces, on spans and on a chart.
func (c client) expectFound(t *testing.T, text string, traces, spans []int) {
	t.Helper()
	f := filter.Traces{Text: fx.Query(text)}
	fx.Equal(t, "traces with "+text, c.newest(t, f), traces)
	fx.Equal(t, "spans with "+text, spanNumbers(c.spans(t, filter.Spans{Traces: f})), spans)
	fx.Equal(t, "charted traces with "+text, c.charted(t, f), len(traces))
}

func (c client) expectLogs(t *testing.T, text string, ids ...string) {
	t.Helper()
	fx.Equal(t, "logs with "+text, recordIDs(c.records(t, filter.Records{Kind: signal.KindLog, Text: fx.Query(text)})), ids)
}

// searchedTexts are numbered from 1.
var searchedTexts = []string{
	"The quick brown fox",
	"brown, QUICK bears",
	"東京都の天気は晴れ",
	"京都と東北",
	"Ｆｕｌｌ　ｗｉｄｔｈ ｶﾀｶﾅ Straße ÉCOLE",
	`{"note":"first\nsecond caf\u00e9 \u5927\u962a"}`,
	"model gpt-4o AND a NEAR(miss) *** col:umn",
	"안녕하세요 세계",
	strings.Repeat("filler ", 40) + "needle " + strings.Repeat("x", 200),
}

var searches = map[string][]int{
	"quick": {2, 1}, "BROWN quick": {2, 1}, "quick fox": {1}, "fox bears": nil, "qui": nil, "needle": {9}, strings.Repeat("x", 200): {9},
	`"quick brown"`: {1}, `"brown quick"`: {2}, `“quick brown”`: {1}, `"quick fox"`: nil, `"quick brown" bears`: nil, `"quick fox`: {1},
	"東京": {3}, "京都": {4, 3}, "東京都": {3}, "京": {4, 3}, "晴": {3}, "都東": nil, "東 北": {4}, "하세": {8}, "계": {8},
	"full WIDTH": {5}, "ｑｕｉｃｋ": {2, 1}, "カタカナ": {5}, "strasse": {5}, "école": {5}, "e\u0301cole": {5},
	"second": {6}, "café": {6}, "大阪": {6}, `"first second"`: {6},
	"gpt-4o": {7}, "NEAR(": {7}, "AND": {7}, "col:umn": {7}, "fox OR bears": nil, "quick NOT fox": nil, "-fox": {1}, "qui*": nil, "^fox'": {1},
	"*": nil, `"`: nil, `""`: nil, "?! -- ()": nil, "\x00": nil, "fox\x00\xff": {1},
}

var searchCases = cases{
	"text is found as a person reads it, and nothing in a query is syntax": func(t *testing.T, c client) {
		for i, text := range searchedTexts {
			c.write(t, fx.Span(i+1, i+1, fx.Saying(text)), fx.Log(strconv.Itoa(i+1), 0, 0, 0, text))
		}
		for text, want := range searches {
			c.expectFound(t, text, want, want)
			c.expectLogs(t, text, fx.Map(want, strconv.Itoa)...)
		}
	},

	"a rare word and a very common one must both be in a trace, in any of its pieces or logs": func(t *testing.T, c client) {
		var crowd []signal.Signal
		for n := 10; n < 1000; n++ {
			crowd = append(crowd, fx.Span(n, n, fx.Saying("common")))
		}
		c.write(t, crowd...)
		c.write(t, fx.Span(1, 1, fx.Saying("rare common")), fx.Span(2, 2, fx.Saying("rare")), fx.Span(3, 3, fx.Saying("rare")), fx.Span(4, 4, fx.Saying("rare")))
		c.write(t, fx.Span(2, 5, fx.Saying("common")), fx.Log("a", 3, 0, 0, "common"))
		both := filter.Traces{Text: fx.Query("common rare")}
		fx.Equal(t, "traces", c.newest(t, both), []int{3, 2, 1})
		fx.Equal(t, "charted traces", c.charted(t, both), 3)
		c.expectFound(t, "common absent", nil, nil)
	},

	"names, inputs, outputs and errors are searched": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Named("lookup"), fx.Input(fx.JSON(`{"city":["Lima",4711]}`)), fx.Output(fx.Said("assistant", "@sunny")),
			func(s *signal.Span) {
				s.Error = &signal.Error{Type: "Timeout", Message: "too slow", Stack: "at dial"}
				s.Attributes = fx.Object(`{"note":"aside"}`)
			}))
		c.expectFound(t, "lookup city lima 4711 sunny timeout slow dial", []int{1}, []int{1})
		for _, text := range []string{"aside", "assistant", "content"} {
			c.expectFound(t, text, nil, nil)
		}
	},

	"words may lie anywhere in a trace, but within one span": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{fx.Span(1, 1, fx.Saying("red apple")), fx.Span(1, 2, fx.Saying("pie dish")), fx.Log("a", 1, 0, 0, "oven hot")}
		}, func(t *testing.T, c client) {
			c.expectFound(t, "apple", []int{1}, []int{1})
			c.expectFound(t, "apple pie", []int{1}, nil)
			c.expectFound(t, `dish "oven hot"`, []int{1}, nil)
			c.expectFound(t, `"apple pie"`, nil, nil)
		})
	},

	"a long string is found in each span that repeats it": func(t *testing.T, c client) {
		long := strings.Repeat("policy ", 30)
		c.write(t, fx.Span(1, 1, func(s *signal.Span) { s.Attributes = value.Object{{Key: "copy", Value: value.String(long)}} }))
		c.expectFound(t, "policy", nil, nil)
		c.write(t, fx.Span(1, 2, fx.Saying(long)))
		c.write(t, fx.Span(1, 3, fx.Saying(long)), fx.Span(2, 4, fx.Saying(long)))
		c.expectFound(t, "policy", []int{2, 1}, []int{4, 3, 2})
	},

	"what was replaced is not found": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Saying("draft")), fx.Span(3, 3), fx.Log("a", 3, 0, 0, "draft"), fx.Log("b", 3, 0, 0, "draft"))
		c.write(t, fx.Span(1, 1, fx.Saying("final")), fx.Span(2, 2, fx.Saying("draft")), fx.Span(2, 2, fx.Saying("final")),
			fx.Log("a", 3, 0, 0, "draft"), fx.Log("a", 3, 0, 0, "final"), fx.Log("b", 3, 0, 0, ""))
		c.expectFound(t, "draft", nil, nil)
		c.expectFound(t, "final", []int{3, 2, 1}, []int{2, 1})
		c.expectLogs(t, "draft")
		c.expectLogs(t, "final", "a")
	},

	"a log's fields are searched": func(t *testing.T, c client) {
		c.write(t, &signal.Log{Header: fx.Header("a", 0, 0, 0), Message: "paid", Fields: fx.Object(`{"order":"A17"}`)}, fx.Log("b", 0, 0, 0, "paid"))
		c.expectLogs(t, "paid a17", "a")
	},

	"a query of more words than an index is asked for": func(t *testing.T, c client) {
		var words []string
		for i := range 10 * search.MaxWords {
			words = append(words, fmt.Sprint("w", i))
		}
		all := strings.Join(words, " ")
		c.write(t, fx.Span(1, 1, fx.Saying(all), fx.With(signal.UserID, "ann")), fx.Span(2, 2, fx.Saying(strings.Join(words[1:], " "))))
		c.expectFound(t, all, []int{1}, []int{1})
		fx.Equal(t, "users", groupKeys(c.groups(t, analytics.ByUser, filter.Traces{Text: fx.Query(all)})), []string{"ann"})
	},

	"a rare phrase of common words": func(t *testing.T, c client) {
		var signals []signal.Signal
		for n := 1; n <= 2100; n++ {
			text := "world hello"
			if n%1000 == 1 {
				text = "hello world"
			}
			signals = append(signals, fx.Span(n, n, fx.Saying(text), fx.Timed(time.Duration(n)*time.Second, 0)))
		}
		c.write(t, signals...)
		c.expectFound(t, `"hello world"`, []int{2001, 1001, 1}, []int{2001, 1001, 1})
	},
}
