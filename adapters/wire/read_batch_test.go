package wire

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/lenient"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func nested(depth int, leaf string) string {
	return strings.Repeat("[", depth) + leaf + strings.Repeat("]", depth)
}

func TestReadDocumentMendsOnlyWhatWouldCostTheBatch(t *testing.T) {
	const cut = `"[too deeply nested]"`
	brackets := `"` + strings.Repeat("[", 2*lenient.MaxDepth) + `"`
	for sent, want := range map[string]string{
		`[NaN,Infinity,-Infinity,-1]`:                  `["NaN","Infinity","-Infinity",-1]`,
		`{"NaN":"a \" NaN","b":"\\","c":NaN}`:          `{"NaN":"a \" NaN","b":"\\","c":"NaN"}`,
		nested(1, brackets):                            nested(1, brackets),
		nested(lenient.MaxDepth, "1"):                  nested(lenient.MaxDepth, "1"),
		nested(lenient.MaxDepth, `{"a":NaN},[],2`):     nested(lenient.MaxDepth, cut+","+cut+",2"),
		nested(1, nested(50_000, `"]"`)+`,"after it"`): nested(1, nested(lenient.MaxDepth-1, cut)+`,"after it"`),
	} {
		if got, err := ReadDocument([]byte(sent)); err != nil || string(FromValue(got)) != want {
			t.Errorf("%.60s gave %.60s, error %v", sent, FromValue(got), err)
		}
	}
}

func TestAnErrorIsPlacedInTheBodyAsItWasSent(t *testing.T) {
	for _, start := range []string{`[1,`, "\uFEFF[1,", `[NaN,-Infinity,`, "[" + nested(5000, "1") + ","} {
		for rest, want := range map[string]string{"?,NaN]": "invalid JSON at byte ", "": "cut off at byte "} {
			_, err := ReadDocument([]byte(start + rest))
			if want += fmt.Sprint(len(start)); !fault.Is(err, fault.Invalid) || !strings.HasSuffix(err.Error(), want) {
				t.Errorf("%.20s gave %v, want %s", start, err, want)
			}
		}
	}
}

func TestValuesAreCountedExactly(t *testing.T) {
	for _, item := range []string{`"a":0`, `"a":{}`, `"a":[]`, `"a":NaN`} {
		for extra, want := range []bool{false, true} {
			body := "{" + strings.Repeat(item+",", signal.MaxValues-2+extra) + item + "}"
			mended, err := lenient.Mend([]byte(body))
			if err == nil {
				err = CheckValueCount(mended)
			}
			if fault.Is(err, fault.TooLarge) != want {
				t.Errorf("%d over the limit in %s: %v", extra, item, err)
			}
		}
	}
}

func FuzzReadBatch(f *testing.F) {
	f.Add(`{"spans":[{"name":"a\\","input":NaN,"usage":{"input_tokens":"1"},"events":[{}]},1],"metrics":[{"histogram":{"bounds":[1]}}]}`)
	f.Add(`{"scores":[{"value":-Infinity}],"logs":[{"fields":{"a":"\"NaN`)
	const ids = `"id":"a","timestamp":"2026-03-01T10:00:00Z"`
	f.Add(`{"metrics":[{` + ids + `,"name":"m","kind":"histogram","value":2},{` + ids + `,"name":"m","value":NaN}],"feedback":[{` + ids + `,"value":"up"}]}`)
	f.Add(`{"spans":[{"trace_id":"` + strings.Repeat("a", 32) + `","span_id":"` + strings.Repeat("b", 16) + `","name":"s","started_at":"2026-03-01T10:00:00Z","cost_usd":1}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		if mended, _ := lenient.Mend([]byte(body)); json.Valid([]byte(body)) && len(body) <= lenient.MaxDepth && string(mended) != body {
			t.Fatalf("sound JSON became %s", mended)
		}
		signals, err := ReadBatch([]byte(body))
		if err != nil && !fault.Is(err, fault.Invalid) {
			t.Fatal(err)
		}
		for _, s := range signals {
			if s.Normalize() != nil {
				continue
			}
			shown, err := json.Marshal(FromSignal(s))
			if err != nil {
				t.Fatal(err)
			}
			document, _ := value.Parse(shown)
			if err := ReadSignal(s.Kind(), document).Normalize(); err != nil {
				t.Fatalf("%s cannot be sent again: %v", shown, err)
			}
		}
	})
}
