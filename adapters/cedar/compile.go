// Package cedar compiles and evaluates the gateway's policies.
package cedar

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"

	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

// Compiler implements ports.PolicyCompiler.
type Compiler struct{}

var (
	errorPosition = regexp.MustCompile(`:(\d+):(\d+)`)
	// brackets also matches strings and comments, so that those within them are passed over.
	brackets = regexp.MustCompile(`"(?:\\.|[^"\\])*"|//.*|(?s:/\*.*?\*/)|[()\[\]{}]`)
)

// Compile implements ports.PolicyCompiler.
func (Compiler) Compile(text, overrideID string) (ports.PolicySet, error) {
	if len(text) > policy.MaxTextBytes {
		return nil, invalid(1, 1, "a policy text may hold 1 MiB")
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	if err := checkNesting(text); err != nil {
		return nil, err
	}
	policies, err := cedar.NewPolicyListFromBytes("", []byte(text))
	if err != nil {
		line, column := 1, 1
		if at := errorPosition.FindStringSubmatch(err.Error()); at != nil {
			line, _ = strconv.Atoi(at[1])
			column, _ = strconv.Atoi(at[2])
		}
		return nil, invalid(line, column, strings.ToValidUTF8(err.Error()[:min(len(err.Error()), 300)], ""))
	}
	if overrideID != "" && len(policies) == 0 {
		return nil, invalid(1, 1, "an override needs a forbid policy")
	}
	compiled := set{}
	for i, p := range policies {
		name := "policy" + strconv.Itoa(i)
		if id := p.Annotations()["id"]; id != "" {
			name = string(id)
		}
		if overrideID != "" {
			if name = overrideID + "/" + name; p.Effect() != cedar.Forbid {
				return nil, invalid(p.Position().Line, p.Position().Column, "an override may only forbid")
			}
		}
		tree := (*ast.Policy)(p.AST())
		key := subjectOf(tree)
		compiled[key] = append(compiled[key], rule{name, i, p, entityOf(tree.Action)})
	}
	return compiled, nil
}

// checkNesting keeps a server's manifest from exhausting the parser's stack.
func checkNesting(text string) error {
	const deepest = 100
	depth := 0
	for _, at := range brackets.FindAllStringIndex(text, -1) {
		switch text[at[0]] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if before := text[:at[0]]; depth > deepest {
			return invalid(1+strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n"), "brackets may nest 100 deep")
		}
	}
	return nil
}

func invalid(line, column int, problem string) error {
	return refusal.New(refusal.InvalidPolicy, "line %d, column %d: %s", line, column, problem).
		With("line", value.Int(int64(line))).With("column", value.Int(int64(column)))
}

// subject is whom and what a policy is about. A zero part stands for anyone, or anything.
type subject struct {
	principal, resource cedar.EntityUID
}

func subjectOf(p *ast.Policy) subject {
	s := subject{entityOf(p.Principal), entityOf(p.Resource)}
	if s.resource.Type != toolType && len(p.Conditions) > 0 && p.Conditions[0].Condition == ast.ConditionWhen {
		if name, ok := nameTestedFirst(p.Conditions[0].Body); ok {
			s.resource = cedar.NewEntityUID(byName, name)
		}
	}
	return s
}

func entityOf(scope ast.IsScopeNode) cedar.EntityUID {
	switch scope := scope.(type) {
	case ast.ScopeTypeEq:
		return scope.Entity
	case ast.ScopeTypeIn:
		return scope.Entity
	case ast.ScopeTypeIsIn:
		return scope.Entity
	}
	return cedar.EntityUID{}
}

// nameTestedFirst finds `resource.name == "x"` at the start of a condition. For any other tool, nothing after it is evaluated.
func nameTestedFirst(condition ast.IsNode) (cedar.String, bool) {
	if and, ok := condition.(ast.NodeTypeAnd); ok {
		return nameTestedFirst(and.Left)
	}
	equals, _ := condition.(ast.NodeTypeEquals)
	access, _ := equals.Left.(ast.NodeTypeAccess)
	variable, _ := access.Arg.(ast.NodeTypeVariable)
	literal, _ := equals.Right.(ast.NodeValue)
	name, isText := literal.Value.(cedar.String)
	return name, isText && variable.Name == "resource" && access.Value == "name"
}
