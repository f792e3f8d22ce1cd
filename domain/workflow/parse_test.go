package workflow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const inner = `[{"id": "inner", "kind": "task", "task": "t"}]`

func parse(steps string) (*workflow.Workflow, error) {
	return workflow.Parse(fx.JSON(`{"name": "w", "steps": [` + steps + `]}`))
}

func TestARefusalNamesTheStepAndTheField(t *testing.T) {
	reading := func(expression string) string { return `"kind": "task", "task": "t", "input": "` + expression + `"` }
	for fields, want := range map[string]string{
		`"kind": "job"`:                                         "kind must be task, sleep",
		`"kind": "task"`:                                        "task is missing",
		`"kind": "task", "task": "a b"`:                         "task must be 1 to 128",
		`"kind": "task", "task": "t", "retries": 3`:             `"retries" is not a field here`,
		`"kind": "task", "task": "t", "retry": 3`:               "retry must be an object",
		`"kind": "task", "task": "t", "retry": {"attempts": 0}`: "retry.attempts must be a whole number from 1",
		`"kind": "task", "task": "t", "retry": {"backoff": "1m", "max_backoff": "1s"}`: "retry.max_backoff must be a duration",
		`"kind": "task", "task": "t", "timeout": 30`:                                   "timeout must be a duration",
		`"kind": "task", "task": "t", "input": {"a": 1}`:                               "input must be a CEL expression",
		`"kind": "task", "task": "t", "rethrow": true`:                                 "rethrow needs on_error",
		reading("input."):                                          "input is not a valid expression",
		reading("inptu.a"):                                         "input is not a valid expression: undeclared reference to 'inptu'",
		reading("'a'.matches('(')"):                                "input is not a valid expression",
		reading("item"):                                            `input reads "item", but item exists only in the steps of a map`,
		reading("index"):                                           `input reads "index", but index exists only`,
		reading("error.code"):                                      `input reads "error.code", but error exists only in on_error steps`,
		reading("steps['none']"):                                   `input reads "steps.none", but no step has the id "none"`,
		reading("steps.bad"):                                       `input reads "steps.bad", but the step "bad" cannot have finished`,
		reading("steps.each_item"):                                 `input reads "steps.each_item", but the step "each_item" is inside the map "each"`,
		`"kind": "sleep"`:                                          "duration or until must be given",
		`"kind": "sleep", "duration": "-1s"`:                       "duration must be a duration",
		`"kind": "sleep", "duration": "9999d"`:                     "duration must be a duration",
		`"kind": "sleep", "until": "1 + 1"`:                        "until is not a valid expression: it must give a time",
		`"kind": "wait"`:                                           "signal is missing",
		`"kind": "wait", "signal": "s", "on_timeout": []`:          "on_timeout needs a timeout",
		`"kind": "set", "values": {}`:                              "values must have from 1",
		`"kind": "set", "values": {"a": 1}`:                        "values.a must be a CEL expression",
		`"kind": "branch", "cases": [{"steps": ` + inner + `}]`:    "cases[0].when is missing",
		`"kind": "branch", "cases": [{"when": "1", "steps": []}]`:  "cases[0].when is not a valid expression: it must give true or false",
		`"kind": "loop", "steps": ` + inner:                        "max is missing",
		`"kind": "loop", "max": 2, "steps": [{"kind": "task"}]`:    "steps[0].id is missing",
		`"kind": "parallel", "branches": {"a": []}`:                "branches.a must hold a step",
		`"kind": "map", "items": "'text'", "steps": ` + inner:      "items is not a valid expression: it must give a list",
		`"kind": "child", "definition": "other", "version": "two"`: "version must be a whole number",
	} {
		_, err := parse(`{"id": "each", "kind": "map", "items": "[]", "steps": [{"id": "each_item", "kind": "task", "task": "t"}]}, {"id": "bad", ` + fields + `}`)
		if !fault.Is(err, fault.Invalid) || !strings.HasPrefix(err.Error(), `step "bad": `+want) {
			t.Errorf("%s: %v, want %s", fields, err, want)
		}
	}
}

func TestTheLimitsOfADefinition(t *testing.T) {
	many := func(n int) string {
		steps := make([]string, n)
		for i := range steps {
			steps[i] = fmt.Sprintf(`{"id": "s%d", "kind": "task", "task": "t"}`, i)
		}
		return strings.Join(steps, ",")
	}
	nested := func(depth int) string {
		steps := many(1)
		for i := range depth - 1 {
			steps = fmt.Sprintf(`{"id": "l%d", "kind": "loop", "max": 1, "steps": [%s]}`, i, steps)
		}
		return steps
	}
	for _, c := range []struct{ steps, want string }{
		{many(workflow.MaxSteps), "<nil>"}, {many(workflow.MaxSteps + 1), "number over 500"},
		{nested(workflow.MaxNesting), "<nil>"}, {nested(workflow.MaxNesting + 1), "nested over 16 deep"},
		{many(1) + "," + many(1), `step "s0": id is that of an earlier step too`}, {`{"id": "a", "id": "b"}`, `steps[0]."id" is given twice`},
		{"", "steps must hold a step"}, {many(10_000), "over 256 KiB"},
	} {
		if _, err := parse(c.steps); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.60s: %v, want %s", c.steps, err, c.want)
		}
	}
}

// everyField has each kind, with each of its fields.
const everyField = `{"name": "w", "description": "d", "output": "steps.m", "steps": [
	{"id": "t", "kind": "task", "task": "t", "queue": "q", "input": "input", "timeout": "1s", "retry": {"attempts": 2, "backoff": "1s", "max_backoff": "2s"},
		"on_error": [{"id": "s", "kind": "set", "values": {"a": "error.code"}}], "rethrow": true},
	{"id": "w", "kind": "wait", "signal": "go", "timeout": "3d", "on_timeout": [{"id": "z", "kind": "sleep", "until": "2030-01-01T00:00:00Z"}]},
	{"id": "b", "kind": "branch", "cases": [{"when": "true", "steps": [{"id": "y", "kind": "sleep", "duration": "1s"}]}], "else": [
		{"id": "l", "kind": "loop", "max": 2, "while": "index < 1", "steps": [{"id": "c", "kind": "child", "definition": "o", "version": 1, "input": "index"}]}]},
	{"id": "p", "kind": "parallel", "branches": {"a": [
		{"id": "m", "kind": "map", "items": "input.map(item, item)", "concurrency": 2, "steps": [{"id": "i", "kind": "task", "task": "t", "input": "item"}]}]}}]}`

func spoil(dice fx.Dice, v value.Value) value.Value {
	if dice.OneIn(40) {
		return fx.JSON(fx.Pick(dice, "null", "true", "-1", "1e99", `""`, `"t"`, `"steps.i"`, "[]", "[null]", "{}", `{"a": null}`, inner))
	}
	switch v := v.(type) {
	case value.Array:
		return value.Array(fx.Map(v, func(item value.Value) value.Value { return spoil(dice, item) }))
	case value.Object:
		return value.Object(fx.Map(v, func(m value.Member) value.Member { return value.Member{Key: m.Key, Value: spoil(dice, m.Value)} }))
	}
	return v
}

func TestASpoiltDefinitionIsRefusedOrWhole(t *testing.T) {
	_, err := workflow.Parse(fx.JSON(everyField))
	fx.NoError(t, err)
	fx.Seeds(t, 1, func(t *testing.T, dice fx.Dice) {
		for range 1500 {
			document := spoil(dice, fx.JSON(everyField))
			w, err := workflow.Parse(document)
			if err != nil {
				fx.Equal(t, "the code of "+err.Error(), fault.From(err).Code, fault.Invalid)
				continue
			}
			for _, s := range w.All() {
				repeats := s.Kind == workflow.Map || s.Kind == workflow.Loop
				if repeats && len(s.Phase(workflow.BodyPhase)) != 1 || s.Kind == workflow.Map && s.Items == nil || s.Kind == workflow.Task && s.Task == "" {
					t.Fatalf("the step %s is incomplete: %s", s.ID, w.Text)
				}
			}
		}
	})
}

func TestAPauseDoublesUpToItsLongest(t *testing.T) {
	retry := workflow.Retry{Backoff: time.Second, MaxBackoff: 5 * time.Second}
	fx.Equal(t, "pauses", fx.Map([]int{1, 2, 3, 4, 1000}, func(failures int) float64 { return retry.Pause(failures, 0.5).Seconds() }), []float64{1, 2, 4, 5, 5})
	fx.Equal(t, "jitter", []int64{retry.Pause(1, 0).Milliseconds(), retry.Pause(1, 1).Milliseconds()}, []int64{800, 1200})
}
