package expression

import (
	"fmt"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/mcpd/mcpd/domain/value"
)

// bytesPerOperation prices the reading of a text.
const bytesPerOperation = 100

var errTooCostly = fmt.Errorf("it costs over the limit of %d operations", MaxCost)

// costBySize prices the calls that CEL counts as one operation, or by a list's length whatever it holds.
// Without it, thirty additions could double a text to a gigabyte.
type costBySize struct{}

func (costBySize) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	const perOperation = 10
	switch function {
	case operators.Add:
		if _, accumulating := args[0].(traits.MutableLister); !accumulating {
			return new(1 + length(result)/perOperation)
		}
	case operators.Equals, operators.NotEquals, operators.In:
		return new(comparisonCost(function, args[0], args[1]))
	case overloads.Matches: // matchCall.pay gives the price as the argument
		return new(uint64(args[0].(types.Uint)))
	case overloads.Contains: // CEL prices it by both lengths
	default:
		for _, arg := range args {
			if n := textLength(arg); n > bytesPerOperation {
				return new(n / bytesPerOperation)
			}
		}
	}
	return nil
}

// guardComparisons refuses a comparison that is over the limit by itself. CEL charges for a call only after it,
// and thirty cheap steps can build a list that holds one value a billion times.
func guardComparisons(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := node.(interpreter.InterpretableCall)
	if !ok || comparisons[call.Function()] == nil {
		return node, nil
	}
	function := call.Function()
	return interpreter.NewCall(call.ID(), function, call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		if comparisonCost(function, args[0], args[1]) > MaxCost {
			return types.WrapErr(errTooCostly)
		}
		return comparisons[function](args[0], args[1])
	}), nil
}

var comparisons = map[string]func(left, right ref.Val) ref.Val{
	operators.Equals:    types.Equal,
	operators.NotEquals: func(left, right ref.Val) ref.Val { return types.Bool(types.Equal(left, right) != types.True) },
	operators.In: func(left, right ref.Val) ref.Val {
		if container, ok := right.(traits.Container); ok {
			return container.Contains(left)
		}
		return types.NewErr("what follows in must be a list or an object")
	},
}

// comparisonCost stops counting just past the limit.
func comparisonCost(function string, left, right ref.Val) (cost uint64) {
	_, inList := right.(traits.Lister)
	switch {
	case function == operators.In && inList:
		weigh(right, &cost)
	case function != operators.In && left.Type() == right.Type() && length(left) == length(right):
		weigh(left, &cost)
	default:
		cost = 1 + min(textLength(left), textLength(right))/bytesPerOperation
	}
	return cost
}

func weigh(v ref.Val, cost *uint64) {
	switch v := v.(type) {
	case object:
		weighJSON(v.source, cost)
	case list:
		weighJSON(v.source, cost)
	case traits.Iterable:
		*cost++
		members, _ := v.(traits.Mapper)
		for each := v.Iterator(); *cost <= MaxCost && each.HasNext() == types.True; {
			part := each.Next()
			if weigh(part, cost); members != nil {
				weigh(members.Get(part), cost)
			}
		}
	default:
		*cost += 1 + textLength(v)/bytesPerOperation
	}
}

// weighJSON spares a payload its conversion to CEL.
func weighJSON(v value.Value, cost *uint64) {
	*cost += 1 + uint64(len(value.Text(v)))/bytesPerOperation
	switch v := v.(type) {
	case value.Array:
		for _, item := range v {
			weighJSON(item, cost)
		}
	case value.Object:
		for _, member := range v {
			*cost += 1 + uint64(len(member.Key))/bytesPerOperation
			weighJSON(member.Value, cost)
		}
	}
}

func textLength(v ref.Val) uint64 {
	switch v := v.(type) {
	case types.String:
		return uint64(len(v))
	case types.Bytes:
		return uint64(len(v))
	case bigNumber:
		return uint64(len(v))
	}
	return 0
}

func length(v ref.Val) uint64 {
	if _, ok := v.(traits.Iterable); !ok {
		return textLength(v)
	}
	size, _ := v.(traits.Sizer).Size().(types.Int)
	return uint64(size)
}
