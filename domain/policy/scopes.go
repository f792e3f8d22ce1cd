package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

// ScopeMapping ties groups to things in a system.
type ScopeMapping struct {
	Groups    map[string][]string          // a group's grants, each type/value
	Arguments map[string]map[string]string // by tool and argument: the type that its values are of
}

// Check refuses a mapping in which a grant could be read in two ways.
func (m ScopeMapping) Check() error {
	for _, grants := range m.Groups {
		for _, grant := range grants {
			if kind, name, _ := strings.Cut(grant, "/"); kind == "" || name == "" {
				return refusal.New(refusal.InvalidRequest, "each grant in groups must be type/value, such as project/ABC")
			}
		}
	}
	for _, arguments := range m.Arguments {
		for _, kind := range arguments {
			if kind == "" || strings.Contains(kind, "/") {
				return refusal.New(refusal.InvalidRequest, "each type in arguments must be a name with no slash, such as project")
			}
		}
	}
	return nil
}

// Admits reports whether every value of a tool's mapped arguments is granted to one of the groups.
func (m ScopeMapping) Admits(name string, arguments value.Object, groups []string) bool {
	for argument, kind := range m.Arguments[name] {
		given := arguments.Get(argument)
		values, isList := given.(value.Array)
		if !isList {
			values = value.Array{given}
		}
		// To many servers an empty list means everything, and another spelling the same argument.
		if len(values) == 0 || slices.ContainsFunc(arguments, func(a value.Member) bool { return a.Key != argument && tool.Fold(a.Key) == tool.Fold(argument) }) {
			return false
		}
		for _, v := range values {
			text, isText := v.(value.String)
			if !isText || !slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(m.Groups[group], kind+"/"+string(text)) }) {
				return false
			}
		}
	}
	return true
}

// Value is the mapping as the API and a manifest server get it.
func (m ScopeMapping) Value() value.Object {
	groups, arguments := value.Object{}, value.Object{}
	for _, group := range slices.Sorted(maps.Keys(m.Groups)) {
		groups = append(groups, value.Member{Key: group, Value: mcp.List(m.Groups[group])})
	}
	for _, name := range slices.Sorted(maps.Keys(m.Arguments)) {
		kinds := value.Object{}
		for _, argument := range slices.Sorted(maps.Keys(m.Arguments[name])) {
			kinds = kinds.With(argument, value.String(m.Arguments[name][argument]))
		}
		arguments = append(arguments, value.Member{Key: name, Value: kinds})
	}
	return value.Object{{Key: "groups", Value: groups}, {Key: "arguments", Value: arguments}}
}
