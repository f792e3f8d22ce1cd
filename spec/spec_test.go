package spec_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/spec"
)

var actionName = regexp.MustCompile(`^[a-z]+(_[a-z]+)*$`)

// keyless is written out, so that a route cannot become public by a slip in the spec alone.
var keyless = []string{"GET /healthz", "GET /readyz", "GET /metrics", "GET /v1/openapi.json"}

// accessFaults lists what is wrong with an operation's scope and audit action.
func accessFaults(op spec.Operation) (faults []string) {
	declares := func(name string) bool {
		return slices.ContainsFunc(op.Parameters, func(p spec.Parameter) bool { return p.Name == name })
	}
	public, audited := slices.Contains(keyless, op.Method+" "+op.Path), op.Audit != spec.None
	for fault, found := range map[string]bool{
		"no scope":                        !public && !slices.Contains(scope.All, scope.Scope(op.Scope)),
		"a probe that needs a key":        public && op.Scope != spec.None,
		"no decision on audit":            !actionName.MatchString(op.Audit),
		"a deletion that is not recorded": op.Method == "DELETE" && (!audited || op.AuditWhen != nil),
		"a condition with no action":      !audited && op.AuditWhen != nil,
		"a condition that cannot hold":    op.AuditWhen != nil && (len(op.AuditWhen) == 0 || slices.ContainsFunc(op.AuditWhen, func(name string) bool { return !declares(name) })),
		"a search that is not recorded":   declares("q") && (!audited || op.AuditWhen != nil && !slices.Contains(op.AuditWhen, "q")),
		"no decision on the project":      !public && declares("project") == op.AnyProject,
	} {
		if found {
			faults = append(faults, fault)
		}
	}
	slices.Sort(faults)
	return faults
}

func operations(t *testing.T) []spec.Operation {
	t.Helper()
	all, err := spec.Operations()
	if err != nil || len(all) == 0 {
		t.Fatalf("%d operations, error %v", len(all), err)
	}
	return all
}

func TestEveryOperationDeclaresItsAccess(t *testing.T) {
	for _, op := range operations(t) {
		for _, fault := range accessFaults(op) {
			t.Errorf("%s %s: %s", op.Method, op.Path, fault)
		}
	}
}

func TestAccessFaultsAreFound(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*spec.Operation)
	}{
		{"", func(*spec.Operation) {}},
		{"no scope", func(op *spec.Operation) { op.Scope = "" }},
		{"no scope", func(op *spec.Operation) { op.Scope = spec.None }},
		{"no scope", func(op *spec.Operation) { op.Scope = "reed" }},
		{"a probe that needs a key", func(op *spec.Operation) { op.Path = "/healthz" }},
		{"no decision on audit", func(op *spec.Operation) { op.Audit = "" }},
		{"a deletion that is not recorded", func(op *spec.Operation) { op.Method = "DELETE" }},
		{"a condition with no action", func(op *spec.Operation) { op.AuditWhen = []string{"project"} }},
		{"a condition that cannot hold", func(op *spec.Operation) { op.Audit, op.AuditWhen = "list_things", []string{"full"} }},
		{"a search that is not recorded", func(op *spec.Operation) { op.Parameters = append(op.Parameters, spec.Parameter{Name: "q"}) }},
		{"no decision on the project", func(op *spec.Operation) { op.Parameters = nil }},
	} {
		op := spec.Operation{Method: "GET", Path: "/v1/api/things", Scope: "read", Audit: spec.None, Parameters: []spec.Parameter{{Name: "project"}}}
		c.spoil(&op)
		if got := strings.Join(accessFaults(op), "; "); got != c.want {
			t.Errorf("%+v: found %q, want %q", op, got, c.want)
		}
	}
}

// The end-to-end tests take the spec at its word, so what clients rely on is pinned here.
func TestPromisedScopesAndActions(t *testing.T) {
	promised := map[string]string{
		"POST /v1/traces":                             "ingest none",
		"POST /v1/logs":                               "ingest none",
		"POST /v1/metrics":                            "ingest none",
		"POST /v1/ingest":                             "ingest none",
		"GET /v1/api/traces":                          "read search_traces q previews",
		"GET /v1/api/traces/{trace_id}":               "read get_trace",
		"GET /v1/api/spans":                           "read list_spans",
		"GET /v1/api/logs":                            "read list_logs",
		"GET /v1/api/scores":                          "read list_scores",
		"POST /v1/api/scores":                         "write none",
		"GET /v1/api/feedback":                        "read list_feedback",
		"POST /v1/api/feedback":                       "write none",
		"GET /v1/api/traces/{trace_id}/aspect-notes":  "read read_trace_aspect_notes",
		"POST /v1/api/traces/{trace_id}/aspect-notes": "write none",
		"DELETE /v1/api/subjects/{user_id}":           "admin erase_subject",
		"GET /v1/api/audit":                           "admin none",
		"GET /v1/api/audit/verify":                    "admin none",
	}
	declared := map[string]string{}
	for _, op := range operations(t) {
		declared[op.Method+" "+op.Path] = strings.Join(append([]string{op.Scope, op.Audit}, op.AuditWhen...), " ")
	}
	for route, want := range promised {
		if declared[route] != want {
			t.Errorf("%s declares %q, want %q", route, declared[route], want)
		}
	}
}
