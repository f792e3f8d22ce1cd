package expression

import (
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// costBySize prices the calls that CEL counts as one operation when it learns their types only at run time.
// Without it, thirty additions could double a text to a gigabyte.
type costBySize struct{}

func (costBySize) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	const perOperation = 10
	switch function {
	case operators.Add:
		if _, accumulating := args[0].(traits.MutableLister); !accumulating {
			return new(1 + length(result)/perOperation)
		}
	case operators.In:
		return new(1 + length(args[1]))
	}
	return nil
}

func length(v ref.Val) uint64 {
	switch v := v.(type) {
	case types.String:
		return uint64(len(v))
	case types.Bytes:
		return uint64(len(v))
	case traits.Lister:
		size, _ := v.Size().(types.Int)
		return uint64(size)
	}
	return 0
}
