package spec_test

import "testing"

func TestPromisedScopesAndActionsOfRuns(t *testing.T) {
	declared := map[string]string{}
	for _, op := range operations(t) {
		declared[op.Method+" "+op.Path] = op.Scope + " " + op.Audit
	}
	for route, want := range map[string]string{
		"POST /v1/api/definitions":                     "execute none",
		"POST /v1/api/runs":                            "execute none",
		"GET /v1/api/runs":                             "read list_runs",
		"GET /v1/api/runs/{run_id}":                    "read get_run",
		"GET /v1/api/runs/{run_id}/events":             "read list_run_events",
		"GET /v1/api/runs/{run_id}/steps/{step}/cause": "read get_step_cause",
		"POST /v1/api/runs/{run_id}/signals/{name}":    "execute signal_run",
		"POST /v1/api/runs/{run_id}/cancel":            "execute cancel_run",
		"POST /v1/api/runs/{run_id}/retry":             "execute retry_run",
		"POST /v1/api/steps/claim":                     "worker none",
		"POST /v1/api/leases/{lease_id}/complete":      "worker none",
	} {
		if declared[route] != want {
			t.Errorf("%s declares %q, want %q", route, declared[route], want)
		}
	}
}
