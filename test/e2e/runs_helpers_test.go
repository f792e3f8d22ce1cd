package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcpd/mcpd/spec"
)

// oneTask is the least of workflows.
const oneTask = `{"name": "one", "steps": [{"id": "work", "kind": "task", "task": "work"}]}`

func isOfRuns(op spec.Operation) bool {
	return slices.Contains(op.Tags, "Runs") || slices.Contains(op.Tags, "Workers")
}

// runClient uses a daemon's durable runs, with the same headers on each request.
type runClient struct {
	*daemon
	headers []string
}

func startWithRuns(t *testing.T, flags ...string) runClient {
	t.Helper()
	return runClient{daemon: startErasing(t, t.TempDir(), append([]string{"--runs"}, flags...)...)}
}

func (c runClient) post(path string, body any, headers ...string) answer {
	c.t.Helper()
	return c.call("POST", "/v1/api"+path, body, slices.Concat(c.headers, headers)...)
}

func (c runClient) define(definitions ...string) {
	c.t.Helper()
	for _, text := range definitions {
		c.post("/definitions", text).want(201)
	}
}

// begin starts a run, and returns its id.
func (c runClient) begin(request any) string {
	c.t.Helper()
	return fmt.Sprint(c.post("/runs", request).want(201).json()["id"])
}

// lease waits for one task.
func (c runClient) lease() object {
	c.t.Helper()
	leases := objects(c.post("/steps/claim", object{"wait_ms": patience.Milliseconds(), "lease_ms": 600_000}).want(200).json()["leases"])
	if len(leases) != 1 {
		c.t.Fatalf("the claim gave %v", leases)
	}
	return leases[0]
}

func (c runClient) answer(lease object, verb string, body any) answer {
	c.t.Helper()
	return c.post(fmt.Sprint("/leases/", lease["lease_id"], "/", verb), body)
}

// finish takes a run of oneTask to its end, and returns its id.
func (c runClient) finish(user string, input, output any) string {
	c.t.Helper()
	id := c.begin(object{"definition": "one", "input": input, "correlation": object{"user_id": user}})
	c.answer(c.lease(), "complete", object{"output": output}).want(200)
	return id
}

func (c runClient) awaitStatus(id, status string) (found object) {
	c.t.Helper()
	eventually(c.t, "the run is "+status, func() bool {
		found = c.get("/runs/"+id, c.headers...)
		return found["status"] == status
	})
	return found
}

// awaitTrace returns a finished run's trace, once the run's own span, which is the last, is in it.
func (c runClient) awaitTrace(id string) object {
	c.t.Helper()
	eventually(c.t, "the run is traced", func() bool {
		return slices.ContainsFunc(c.list("/spans?type=workflow_run&trace_id="+id, c.headers...), func(s object) bool {
			return s["parent_span_id"] == nil || s["parent_span_id"] == ""
		})
	})
	return c.get("/traces/"+id, c.headers...)
}
