package expression_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/expression"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// evaluate gives the result as JSON, or the error's text.
func evaluate(t *testing.T, text, input string) string {
	t.Helper()
	e, err := expression.Compile(text, expression.Anything)
	fx.NoError(t, err)
	result, _, err := e.Eval(map[string]value.Value{expression.Input: fx.JSON(input)})
	if err != nil {
		return err.Error()
	}
	return string(value.Append(nil, result))
}

func TestResults(t *testing.T) {
	const input = `{"big": 123456789012345678901234567890, "id": 9007199254740993, "price": 1.10, "o": {"z": 1.0, "a": [1e2]}, "none": null}`
	for text, want := range map[string]string{
		"input.o":                             `{"z":1.0,"a":[1e2]}`,
		"{'b': input.big, 'a': input.id + 1}": `{"a":9007199254740994,"b":123456789012345678901234567890}`,
		"[input.price > 1, input.big == input.big, input.none == null, has(input.other)]": "[true,true,true,false]",
		"1.0 + 1.0": "2.0",
		"timestamp('2026-03-01T10:00:00+01:00') + duration('1h')":                                                             `"2026-03-01T10:00:00Z"`,
		"[input.o == {'a': [100], 'z': 1}, input.o != {}, input.o != null, 100 in input.o.a, 'z' in input.o, 'y' in input.o]": "[true,true,true,true,true,false]",
		"1 in input.id":    "what follows in must be a list or an object",
		"input.other == 1": "no such key: other",
		"input.other":      "no such key: other",
		"1.0 / 0.0":        "its result is not a finite number",
		"{1: 2}":           "the keys of a JSON object must be strings",
	} {
		fx.Equal(t, text, evaluate(t, text, input), want)
	}
}

func TestCostIsBoundedYetAllowsAFullList(t *testing.T) {
	list := "[" + strings.Repeat(`{"id":1},`, 9999) + `{"id":1}]`
	fx.Equal(t, "reshaping", evaluate(t, "input.filter(d, d.id > 0).map(d, {'doc': d.id}).size()", list), "10000")
	for _, text := range []string{
		"input.map(a, input.map(b, 1)).size()",
		"input.all(a, !(2 in input))",
		"[0, 1, 2, 3, 4, 5, 6].all(a, [0, 1, 2, 3, 4, 5, 6].all(b, input == input))",
		"[dyn(1)]" + strings.Repeat(".map(v, [v, v])", 40) + ".all(v, v == v)",
		"[dyn('x')]" + strings.Repeat(".map(s, s + s)", 20) + ".all(s, input.all(a, size(s) > 0))",
		"[dyn('x')]" + strings.Repeat(".map(s, s + s)", 40),
		"[dyn([1])]" + strings.Repeat(".map(l, l + l)", 40),
		"[dyn(1)]" + strings.Repeat(".map(v, [v, v])", 40),
	} {
		if got := evaluate(t, text, list); !strings.Contains(got, " over ") {
			t.Errorf("%.40s gave %.100s", text, got)
		}
	}
}

func TestReadsAreFoundButNotAMacrosOwnNames(t *testing.T) {
	e, err := expression.Compile("input.list.map(item, item.id + steps['a-b'].n + state[input.key])", expression.List)
	fx.NoError(t, err)
	fx.Equal(t, "reads", fmt.Sprint(e.Reads), "[input.list steps.a-b.n state input.key]")
}
