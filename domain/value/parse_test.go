package value_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestParseKeepsWhatWasWritten(t *testing.T) {
	for text, want := range map[string]string{
		` { "z" : 1 , "a" : [ ] , "z" : { } } `: `{"z":1,"a":[],"z":{}}`,
		`[18446744073709551616,1.50,-0,1E400]`:  `[18446744073709551616,1.50,-0,1E400]`,
		`"\u00e9\ud83d\ude00\n\/<"`:             `"é😀\n/<"`,
		"[\"\\ud800\",\"\xff\"]":                "[\"\uFFFD\",\"\uFFFD\"]",
	} {
		fx.Equal(t, text, string(value.Append(nil, fx.JSON(text))), want)
	}
}

func TestParseSaysWhereItStops(t *testing.T) {
	for text, want := range map[string]value.SyntaxError{
		``: {CutOff: true}, `{"a":[1,`: {Offset: 8, CutOff: true}, `"secret`: {Offset: 7, CutOff: true},
		`[1,secret]`: {Offset: 3}, `{"a" 1}`: {Offset: 5}, `{} {}`: {Offset: 2},
	} {
		_, err := value.Parse(text)
		got, _ := errors.AsType[*value.SyntaxError](err)
		fx.Equal(t, text, got, &want)
	}
}

func TestParsesShareABudget(t *testing.T) {
	budget := value.Budget(5)
	_, err := value.ParseWithin(`[1,{"a":2}]`, &budget)
	fx.NoError(t, err)
	fx.Equal(t, "budget", budget, 1)
	if _, err := value.ParseWithin(`[1]`, &budget); !errors.Is(err, value.ErrTooManyValues) {
		t.Errorf("error %v, want too many values", err)
	}
}

func drawTree(d fx.Dice, depth int) any {
	text := func() string { return fx.Pick(d, "", "a", `"\`, "\x00\n", "<é>", "😀\u2028") + fx.Pick(d, "", "b") }
	list, members := []any{}, map[string]any{}
	for range d.IntN(depth + 1) {
		child := drawTree(d, depth-1)
		list, members[text()] = append(list, child), child
	}
	return fx.Pick[any](d, nil, d.OneIn(2), d.Int64(), d.NormFloat64()*1e21, text(), list, list, members, members)
}

func decodeStandard(t *testing.T, text []byte) (tree any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	fx.NoError(t, decoder.Decode(&tree))
	return tree
}

func TestParseAndAppendAgreeWithTheStandardLibrary(t *testing.T) {
	fx.Seeds(t, 1000, func(t *testing.T, d fx.Dice) {
		text, err := json.Marshal(drawTree(d, 4))
		fx.NoError(t, err)
		if d.OneIn(2) {
			const noise = `{}[],:"\ 0-e.`
			text[d.IntN(len(text))] = noise[d.IntN(len(noise))]
		}
		parsed, err := value.Parse(text)
		if (err == nil) != json.Valid(text) {
			t.Fatalf("%q: error %v", text, err)
		}
		if err == nil && utf8.Valid(text) { // the two count the bytes of a broken character differently
			fx.Equal(t, string(text), decodeStandard(t, value.Append(nil, parsed)), decodeStandard(t, text))
		}
	})
}
