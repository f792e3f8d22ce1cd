package expression

import (
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// Path is a variable, and the constant keys by which an expression goes into it.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

func pathsIn(checked *cel.Ast) (paths []Path) {
	for _, node := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.IdentKind)) {
		name, absolute := strings.CutPrefix(node.AsIdent(), ".")
		if !slices.Contains(variables, name) || !absolute && isShadowed(node) {
			continue
		}
		path := Path{name}
		for key, outer, ok := keyOn(node); ok; key, outer, ok = keyOn(outer) {
			path = append(path, key)
		}
		if !slices.ContainsFunc(paths, func(seen Path) bool { return slices.Equal(seen, path) }) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isShadowed reports whether a name is a macro's own, as the second item of list.map(item, item.id).
func isShadowed(name ast.NavigableExpr) bool {
	for inner := name; ; {
		outer, ok := inner.Parent()
		if !ok {
			return false
		}
		if outer.Kind() == ast.ComprehensionKind {
			if loop := outer.AsComprehension(); loop.IterVar() == name.AsIdent() && loop.IterRange().ID() != inner.ID() {
				return true
			}
		}
		inner = outer
	}
}

// keyOn finds the key of node.key or node['key'].
func keyOn(node ast.NavigableExpr) (key string, outer ast.NavigableExpr, ok bool) {
	if outer, ok = node.Parent(); !ok {
		return "", nil, false
	}
	if outer.Kind() == ast.SelectKind {
		return outer.AsSelect().FieldName(), outer, true
	}
	if outer.Kind() == ast.CallKind && outer.AsCall().FunctionName() == operators.Index {
		if args := outer.AsCall().Args(); args[0].ID() == node.ID() && args[1].Kind() == ast.LiteralKind {
			text, isText := args[1].AsLiteral().(types.String)
			return string(text), outer, isText
		}
	}
	return "", nil, false
}
