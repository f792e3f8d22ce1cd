// Package expression evaluates CEL over JSON values, within a limit on its cost.
package expression

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"

	"github.com/mcpd/mcpd/domain/value"
)

// The variables.
const (
	Input = "input"
	State = "state"
	Steps = "steps"
	Item  = "item"
	Index = "index"
	Error = "error"
)

const (
	// MaxCost is about as many operations, which is enough to reshape a list of 10,000 objects.
	MaxCost   = 1_000_000
	maxLength = 8192
	// MaxResult is in bytes of JSON.
	MaxResult = 2 << 20
)

// ErrTooLarge says that a result is over MaxResult. What it only passes on is not built anew, and is the caller's to measure.
var ErrTooLarge = fmt.Errorf("its result is over %d MiB", MaxResult>>20)

var variables = []string{Input, State, Steps, Item, Index, Error}

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(maxLength)}
	for _, name := range variables {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(options...)
})

// Want is the type that an expression must have.
type Want struct {
	name  string
	kinds []types.Kind
}

// The types that steps ask for.
var (
	Anything = Want{}
	Truth    = Want{"true or false", []types.Kind{types.BoolKind}}
	List     = Want{"a list", []types.Kind{types.ListKind}}
	Time     = Want{"a time", []types.Kind{types.TimestampKind, types.StringKind}}
)

// Expression is compiled, and safe to share.
type Expression struct {
	Text    string
	Reads   []Path
	program cel.Program
}

// Compile checks all that can be known without the values.
func Compile(text string, want Want) (*Expression, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("%s (at character %d)", first.Message, max(first.Location.Column(), 0)+1)
	}
	if got := checked.OutputType(); want.kinds != nil && got.Kind() != types.DynKind && !slices.Contains(want.kinds, got.Kind()) {
		return nil, fmt.Errorf("it must give %s, and gives %s", want.name, got)
	}
	program, err := env.Program(checked, cel.CostLimit(MaxCost), cel.CostTracking(costBySize{}),
		cel.CustomDecoratorV2(guardComparisons), cel.CustomDecoratorV2(guardMatches))
	if err != nil {
		return nil, err
	}
	return &Expression{Text: text, Reads: pathsIn(checked), program: program}, nil
}

// Eval needs a value for each variable in Reads. It also says what the evaluation cost, with the conversions from and to JSON.
func (e *Expression) Eval(values map[string]value.Value) (result value.Value, cost int, err error) {
	adapter, bindings := &adapter{}, map[string]any{patternsName: patterns{}}
	for name, v := range values {
		bindings[name] = adapter.NativeToValue(v)
	}
	out, details, err := e.program.Eval(bindings)
	if _, stopped := errors.AsType[interpreter.EvalCancelledError](err); stopped {
		return nil, MaxCost, errTooCostly
	}
	if spent := details.ActualCost(); spent != nil {
		cost = int(*spent) + adapter.converted/bytesPerOperation
	}
	if err != nil {
		return nil, cost, err
	}
	room := MaxResult
	result, err = toJSON(out, &room)
	return result, cost + (MaxResult-max(room, 0))/bytesPerOperation, err
}
