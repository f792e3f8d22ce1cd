// Package spec holds the OpenAPI document that is the source of mcpd's API:
// its routes, their parameters, and the scope and audit action of each.
package spec

//go:generate go run ./generate

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
)

// JSON is the document.
//
//go:embed mcpd.spec.json
var JSON []byte

// None is the scope of a route that needs no key, and the audit action of one that records nothing.
const None = "none"

// Operation is one route.
type Operation struct {
	Method     string      `json:"-"`
	Path       string      `json:"-"`
	ID         string      `json:"operationId"`
	Tags       []string    `json:"tags"`
	Parameters []Parameter `json:"parameters"`
	Scope      string      `json:"x-scope"`
	Audit      string      `json:"x-audit"`
	AuditWhen  []string    `json:"x-audit-when"`  // if set, only a request with one of these parameters is recorded
	AnyProject bool        `json:"x-any-project"` // it works in no one project
	Owner      string      `json:"x-owner"`       // what its id stands for; it works in the project that has that
	AlsoScope  string      `json:"x-also-scope"`  // a second scope that the key must hold in the project
	Protocol   string      `json:"x-protocol"`    // "otlp" for a route that fails as OTLP says
}

// Parameter is a parameter in the path or the query.
type Parameter struct {
	Ref         string `json:"$ref"`
	Name        string `json:"name"`
	In          string `json:"in"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
	Schema      struct {
		Type    string   `json:"type"`
		Format  string   `json:"format"`
		Enum    []string `json:"enum"`
		Minimum *float64 `json:"minimum"`
		Maximum *float64 `json:"maximum"`
		Default any      `json:"default"`
	} `json:"schema"`
}

// Operations lists the routes by path and method, with their parameters written out.
func Operations() ([]Operation, error) {
	var document struct {
		Paths      map[string]map[string]Operation
		Components struct{ Parameters map[string]Parameter }
	}
	if err := json.Unmarshal(JSON, &document); err != nil {
		return nil, err
	}
	var operations []Operation
	for path, methods := range document.Paths {
		for method, op := range methods {
			op.Method, op.Path = strings.ToUpper(method), path
			for i, parameter := range op.Parameters {
				if name, shared := strings.CutPrefix(parameter.Ref, "#/components/parameters/"); shared {
					op.Parameters[i] = document.Components.Parameters[name]
				}
			}
			operations = append(operations, op)
		}
	}
	slices.SortFunc(operations, func(a, b Operation) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method)) })
	return operations, nil
}
