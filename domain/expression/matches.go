package expression

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"strings"

	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// patternsName binds the patterns that one evaluation has compiled. No expression can spell it.
const patternsName = "#patterns"

type patterns map[types.String]*pattern

type pattern struct {
	*regexp.Regexp
	tree *syntax.Regexp
}

// guardMatches makes matches pay before it works. CEL charges afterwards, and by the length of
// the pattern, though [a-z]{1000} is a thousand instructions to try at each byte of the text.
// It stands in for cel.OptimizeRegex, which would replace the guarded call with one of its own.
func guardMatches(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := node.(interpreter.InterpretableCall)
	if !ok || call.Function() != overloads.Matches {
		return node, nil
	}
	guarded := &matchCall{InterpretableCall: call}
	if literal, ok := call.Args()[1].(interpreter.InterpretableConst); ok {
		// A larger one is left to each evaluation, which pays for it.
		const mostKept = 20_000
		source, _ := literal.Value().(types.String)
		tree, err := syntax.Parse(string(source), syntax.Perl)
		if err == nil && instructions(tree, math.MaxInt) <= mostKept {
			guarded.literal = &pattern{tree: tree}
			guarded.literal.Regexp, err = regexp.Compile(string(source))
		}
		return guarded, err
	}
	return guarded, nil
}

type matchCall struct {
	interpreter.InterpretableCall
	literal *pattern
}

func (c *matchCall) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, c.Exec)
}

func (c *matchCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	var args [2]types.String
	for i, arg := range c.Args() {
		v := arg.Exec(frame)
		text, ok := v.(types.String)
		if !ok {
			return types.MaybeNoSuchOverloadErr(v)
		}
		args[i] = text
	}
	text, p := string(args[0]), c.literal
	if p == nil {
		var err error
		if p, err = c.compile(frame, args[1]); err != nil {
			if invalid, ok := errors.AsType[*syntax.Error](err); ok { // its own text quotes the pattern
				err = fmt.Errorf("the pattern is not valid: %s", invalid.Code)
			}
			return types.WrapErr(err)
		}
	}
	c.pay(frame, 1+uint64(len(text)+1)*p.width(len(text))/bytesPerOperation)
	return types.Bool(p.MatchString(text))
}

// pay ends the evaluation if that takes it over the limit.
func (c *matchCall) pay(frame *interpreter.ExecutionFrame, cost uint64) {
	frame.CostTracker().EvalUnary(frame, c.ID(), c, types.Uint(cost), nil)
}

func (c *matchCall) compile(frame *interpreter.ExecutionFrame, source types.String) (*pattern, error) {
	bound, _ := frame.ResolveName(patternsName)
	compiled := bound.(patterns)
	c.pay(frame, uint64(len(source))/bytesPerOperation)
	if p := compiled[source]; p != nil {
		return p, nil
	}
	c.pay(frame, parsingCost(string(source)))
	tree, err := syntax.Parse(string(source), syntax.Perl)
	if err != nil {
		return nil, err
	}
	c.pay(frame, instructions(tree, math.MaxInt))
	re, err := regexp.Compile(string(source))
	if err != nil {
		return nil, err
	}
	compiled[source] = &pattern{re, tree}
	return compiled[source], nil
}

var wideRange = regexp.MustCompile(`-(\\x\{|[^[:ascii:]])`)

// parsingCost allows for Unicode classes, which are copied, and for ranges, whose case (?i) folds a character at a time.
func parsingCost(source string) uint64 {
	const perClass, perRange = 200, 5000
	cost := len(source) + perClass*(strings.Count(source, `\p`)+strings.Count(source, `\P`))
	if strings.Contains(source, "(?") {
		cost += perRange * len(wideRange.FindAllStringIndex(source, MaxCost/perRange))
	}
	return uint64(cost)
}

// width is the most instructions that can be tried at one byte of a text of n.
func (p *pattern) width(n int) uint64 {
	all := instructions(p.tree, n)
	// The repeat in ^[a-z]{1,255} begins at one place only, so it is in one copy at a time.
	if parts := p.tree.Sub; p.tree.Op == syntax.OpConcat && parts[0].Op == syntax.OpBeginText && repeatsOnePart(parts[1]) {
		return all - instructions(parts[1], n) + instructions(parts[1], 0)
	}
	return all
}

// instructions counts those of the compiled program that a text of n bytes can reach, without compiling it.
func instructions(re *syntax.Regexp, n int) uint64 {
	var inside uint64
	for _, sub := range re.Sub {
		inside += instructions(sub, n)
	}
	switch re.Op {
	case syntax.OpLiteral:
		return uint64(len(re.Rune))
	case syntax.OpRepeat:
		copies := max(re.Min, re.Max)
		if repeatsOnePart(re) {
			copies = min(copies, n)
		}
		return uint64(copies+1) * (inside + 1)
	case syntax.OpAlternate:
		return inside + uint64(len(re.Sub))
	case syntax.OpCapture, syntax.OpStar:
		return inside + 2
	}
	return inside + 1
}

// repeatsOnePart reports whether re is a counted repeat whose copies each take the same, and some, text.
func repeatsOnePart(re *syntax.Regexp) bool {
	if re.Op != syntax.OpRepeat {
		return false
	}
	op := re.Sub[0].Op
	return op == syntax.OpLiteral || op == syntax.OpCharClass || op == syntax.OpAnyChar || op == syntax.OpAnyCharNotNL
}
