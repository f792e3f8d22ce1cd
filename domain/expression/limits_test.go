package expression_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/expression"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// measure gives an evaluation's cost, and the MiB that it allocated.
func measure(t *testing.T, text, input string) (cost int, allocated uint64, err error) {
	t.Helper()
	e, err := expression.Compile(text, expression.Anything)
	fx.NoError(t, err)
	values := map[string]value.Value{expression.Input: fx.JSON(input)}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, cost, err = e.Eval(values)
	runtime.ReadMemStats(&after)
	return cost, (after.TotalAlloc - before.TotalAlloc) >> 20, err
}

func listOf(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func TestAResultIsBoundedInBytesBeforeItIsBuilt(t *testing.T) {
	input := fmt.Sprintf(`{"s": %q, "n": %s, "l": %s}`, strings.Repeat("s", 100_000), strings.Repeat("9", 100_000), listOf(300, "1"))
	for _, text := range []string{
		"[bytes(input.s)].map(b, input.l.map(a, b))",
		"input.l.map(a, input.s)",
		"input.l.map(a, input.n)",
		"input.l.map(a, {input.s: 1})",
		"[input.l.map(a, timestamp(0))].map(l, input.l.map(a, [l, l]))",
	} {
		if cost, allocated, err := measure(t, text, input); !errors.Is(err, expression.ErrTooLarge) || allocated > 20 || cost < 20_000 {
			t.Errorf("%s cost %d, took %d MiB and gave %v", text, cost, allocated, err)
		}
	}
}

func TestAResultOfTheLargestSizeIsAllowed(t *testing.T) {
	input := `"` + strings.Repeat("s", expression.MaxResult-len(`{"k":[1,""]}`)) + `"`
	fx.Equal(t, "size", len(evaluate(t, "{'k': [1, input]}", input)), expression.MaxResult)
}

func TestWhatIsLongIsConvertedOnceAndCharged(t *testing.T) {
	digits := strings.Repeat("9", 100_000)
	for _, member := range []string{`"n": ` + digits, `"n": 0.` + digits, `"n": 1, "` + digits + `": 1`} {
		cost, allocated, err := measure(t, "input.l.all(a, input.n != 0)", fmt.Sprintf(`{%s, "l": %s}`, member, listOf(100, "1")))
		if err != nil || allocated > 2 || cost < 1000 || cost > 3000 {
			t.Errorf("%.12s cost %d, took %d MiB and gave %v", member, cost, allocated, err)
		}
	}
	input := fmt.Sprintf(`{"n": %s, "m": %[1]s, "third": 0.%s, "l": %s}`, digits, strings.Repeat("3", 2000), listOf(1100, "1"))
	fx.Equal(t, "values", evaluate(t, "[input.n == input.m, input.third < 0.34, input.third > 0.33]", input), "[true,true,true]")
	fx.Equal(t, "comparing", evaluate(t, "input.l.all(a, input.n == input.m)", input), tooCostly)
}

const tooCostly = "it costs over the limit of 1000000 operations"

func TestMatchesPaysBeforeItWorks(t *testing.T) {
	input := fmt.Sprintf(`{"s": %q, "p": "[a-z]{1000}x", "huge": %q, "classes": %q, "folded": %q, "l": %s}`, strings.Repeat("-", 100_000),
		strings.Repeat("a{1000}", 600), strings.Repeat(`\pL`, 5000), "(?i)"+strings.Repeat(`[a-\x{100}]`, 200), listOf(100, `"`+strings.Repeat("-", 2000)+`"`))
	for _, text := range []string{
		"input.s.matches('[a-z]{1000}x')",
		"matches(input.s, '[a-z]{1000}x')",
		"input.s.matches(input.p)",
		"input.s.matches('^.*[a-z]{1000}x')",
		"input.s.matches(input.p) || true",
		"input.l.exists(s, s.matches('[a-z]{1000}x'))",
		"''.matches(input.huge)",
		"''.matches('" + strings.Repeat("a{1000}", 600) + "')",
		"''.matches(input.classes)",
		"''.matches(input.folded)",
	} {
		if _, allocated, err := measure(t, text, input); fmt.Sprint(err) != tooCostly || allocated > 5 {
			t.Errorf("%.50s took %d MiB and gave %v", text, allocated, err)
		}
	}
}

func TestMatchesAllowsOrdinaryPatterns(t *testing.T) {
	const address = `^[a-z.]{1,64}@[a-z]{1,255}[.][a-z]{2,63}$`
	input := fmt.Sprintf(`{"s": %q, "p": %q, "bad": "secret(", "l": %s}`, strings.Repeat("a", 2_000_000), address, listOf(10_000, `"ann.the.buyer@example.com"`))
	for text, want := range map[string]string{
		"input.l.all(s, s.matches('" + address + "'))":        "true",
		"input.l.all(s, s.matches(input.p))":                  "true",
		"input.s.matches('error: [0-9]+ files')":              "false",
		"input.s.matches('^.{1,1000}$')":                      "false",
		"['a', 'b'].map(p, matches('a', p))":                  "[true,false]",
		"['', '^', '^^', '^a{0}'].all(p, matches('text', p))": "true",
		"'a'.matches(input.bad)":                              "the pattern is not valid: missing closing )",
		"input.l.matches('a')":                                "no such overload",
		"input.other.matches('a')":                            "no such key: other",
		"'a'.matches(dyn(1))":                                 "no such overload",
	} {
		fx.Equal(t, text, evaluate(t, text, input), want)
	}
	if _, err := expression.Compile("input.matches('(')", expression.Truth); err == nil {
		t.Error("an invalid literal pattern compiled")
	}
}
