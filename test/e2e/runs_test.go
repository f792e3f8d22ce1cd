package e2e

import (
	"fmt"
	"strings"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

func TestABadDefinitionIsRefusedWithItsStepAndNotStored(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	for step, want := range map[string]string{
		`{"id": "pay", "kind": "task"}`:                                      `step "pay": task is missing`,
		`{"id": "pay", "kind": "task", "task": "t", "input": "input.a +"}`:   `step "pay": input is not a valid expression`,
		`{"id": "pay", "kind": "task", "task": "t", "input": "steps.chekc"}`: `step "pay": input reads "steps.chekc", but no step has the id`,
	} {
		wantText(t, fmt.Sprint(c.post("/definitions", `{"name": "bad", "steps": [`+step+`]}`).want(400).json()["error"]), want)
	}
	for _, body := range []string{"", "[]", `{"name": `, "name: yaml"} {
		c.post("/definitions", body).want(400)
	}
	fx.Equal(t, "definitions", c.list("/definitions"), nil)
	c.define("\ufeff" + strings.ReplaceAll(oneTask, ", ", ",\r\n"))
}

func TestAnExpressionThatFailsEndsOnlyItsOwnRun(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(`{"name": "share", "steps": [{"id": "count", "kind": "task", "task": "count"},
		{"id": "divide", "kind": "set", "values": {"each": "100 / steps.count"}}]}`)
	unlucky, lucky := c.begin(object{"definition": "share"}), c.begin(object{"definition": "share"})
	c.answer(c.lease(), "complete", object{"output": 0}).want(200) // the worker did nothing wrong
	c.answer(c.lease(), "complete", object{"output": 4}).want(200)

	wantValues(t, c.get("/runs/"+unlucky), object{
		"status": "failed", "error": object{"code": "expression", "step": "divide", "message": "values.each (100 / steps.count): division by zero"},
	})
	wantValues(t, c.get("/runs/"+unlucky+"/steps/divide/cause"), object{"values.0.expression": "steps.count", "values.0.value": "0"})
	cursor := c.get("/runs/" + lucky + "/events?limit=3")["next_cursor"]
	wantValues(t, c.get(fmt.Sprint("/runs/", lucky, "/events?cursor=", cursor)), object{"items.0.seq": 4, "items.0.payload": 4})
	wantValues(t, c.get("/runs/"+lucky), object{"status": "succeeded", "output.each": 25})
	wantValues(t, c.awaitTrace(unlucky), object{"spans.0.status": "error", "spans.0.error.type": "expression"})
}

func TestARunKeepsItsVersionAndItsKey(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(oneTask)
	request := object{"definition": "one", "idempotency_key": "order-1"}
	id := c.begin(request)
	wantValues(t, c.post("/definitions", oneTask).want(200).json(), object{"version": 1})
	wantValues(t, c.post("/definitions", strings.ReplaceAll(oneTask, "work", "other")).want(201).json(), object{"version": 2})

	wantValues(t, c.post("/runs", request).want(200).json(), object{"id": id, "version": 1})
	wantValues(t, c.post("/runs", object{"definition": "one"}, "Idempotency-Key", "order-1").want(200).json(), object{"id": id})
	wantValues(t, c.lease(), object{"task": "work"})
	wantValues(t, c.get("/runs/"+c.begin(object{"definition": "one"})), object{"version": 2})
	wantValues(t, c.get("/definitions/one?version=1"), object{"definition.steps.0.id": "work"})
}

func TestAnExpiredLeaseGoesToAnotherWorker(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(oneTask)
	id := c.begin(object{"definition": "one"})
	stalled := objects(c.post("/steps/claim", object{"lease_ms": 100}).want(200).json()["leases"])[0]
	lease := c.lease()
	wantValues(t, lease, object{"attempt": 2, "idempotency_key": stalled["idempotency_key"]})
	c.answer(stalled, "complete", object{"output": "late"}).want(409)
	c.answer(stalled, "heartbeat", nil).want(409)

	parent := strings.Split(fmt.Sprint(lease["traceparent"]), "-")
	c.ingest(object{"spans": []object{span(1, 1, object{"trace_id": parent[1], "parent_span_id": parent[2], "type": "model_generation", "cost_usd": 0.25})}})
	first := c.answer(lease, "complete", object{"output": "first"}).want(200)
	fx.Equal(t, "the repeat's answer", c.answer(lease, "complete", object{"output": "second"}).want(200).body, first.body)
	wantValues(t, c.get("/runs/"+id), object{"output": "first", "steps.0.span_id": parent[2]})
	c.awaitTrace(id)
	wantValues(t, c.list("/traces")[0], object{"trace_id": id, "name": "one", "span_count": 4, "cost_usd": 0.25})
}

// awaitClaim sends a claim that would wait for a minute, and returns once the daemon has read it.
func (c runClient) awaitClaim() handClient {
	const body = `{"wait_ms": 60000, "lease_ms": 600000}`
	waiting := c.dialByHand().post("/v1/api/steps/claim", "application/json", len(body)).write(body)
	eventually(c.t, "the claim is read", func() bool { return c.scraped("mcpd_body_bytes_in_flight") > 0 })
	return waiting
}

func TestAWaitingClaimEndsWithItsClientOrTheDaemon(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(oneTask)
	must(t, c.awaitClaim().conn.Close())
	c.awaitBytesInFlight(0)
	c.begin(object{"definition": "one"})
	wantValues(t, c.lease(), object{"attempt": 1})

	waiting := c.awaitClaim()
	fx.Equal(t, "exit status", c.stop(), 0)
	wantValues(t, waiting.read().want(200).json(), object{"leases": []any{}})
}

func TestRequestsOfRunsThatAreRefusedSayWhy(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { checkRefusals(t, startWithRuns(t)) })
	t.Run("postgres", func(t *testing.T) { checkRefusals(t, startWithRuns(t, "--runs-postgres-url="+databases.Postgres(t))) })
}

func checkRefusals(t *testing.T, c runClient) {
	c.define(oneTask, `{"name": "fan", "steps": [{"id": "each", "kind": "map", "items": "input", "steps": [{"id": "nap", "kind": "sleep", "duration": "1h"}]}]}`,
		`{"name": "deep", "steps": [{"id": "again", "kind": "child", "definition": "deep"}]}`)
	finished := c.finish("ann", 1, 2)
	id := c.begin(object{"definition": "one"})
	lease, huge := fmt.Sprint("/leases/", c.lease()["lease_id"]), strings.Repeat("x", 2<<20)
	for _, refusal := range []struct {
		path   string
		body   any
		status int
		says   string
	}{
		{"/runs", object{"definition": "none"}, 404, `no workflow named "none"`},
		{"/runs", object{"definition": "a\x00b"}, 404, "no workflow named"},
		{"/leases/" + id + "~%00%ff~1/complete", nil, 404, "no such lease"},
		{"/runs", object{"definition": "one", "version": 9}, 404, "no version 9"},
		{"/runs", object{"definition": "one", "inputs": 1}, 400, "inputs"},
		{"/runs", object{"definition": "one", "correlation": object{"user": "ann"}}, 400, `no field "user"`},
		{"/runs", object{"definition": "one", "idempotency_key": "a\x00b"}, 400, "idempotency_key"},
		{"/runs", object{"definition": "one", "input": huge}, 413, "the input is over 2 MiB"},
		{"/runs", object{"definition": "fan", "input": make([]int, 10_001)}, 413, "up to 10000 items"},
		{"/runs/" + id + "/signals/go", object{"text": huge}, 413, "over 2 MiB"},
		{"/runs/" + id + "/signals/a%20b", nil, 400, "a signal's name"},
		{"/runs/" + id + "/retry", nil, 409, "only a failed run"},
		{"/runs/" + finished + "/signals/go", nil, 409, "has ended"},
		{"/runs/" + finished + "/cancel", nil, 409, "has ended"},
		{"/runs/%00/cancel", nil, 404, "no such run"},
		{"/steps/claim", object{"max": 0}, 400, "max"},
		{"/steps/claim", object{"tasks": "work"}, 400, "tasks"},
		{"/leases/nonsense/complete", nil, 404, "no such lease"},
		{lease + "0/complete", nil, 404, "no such lease"},
		{lease + "/complete", object{"output": huge}, 413, "the output is over 2 MiB"},
		{lease + "/fail", object{}, 400, "error"},
	} {
		if got := c.post(refusal.path, refusal.body); got.status != refusal.status || !strings.Contains(fmt.Sprint(got.json()["error"]), refusal.says) {
			t.Errorf("%s: %d %.300s, want %d and %q", refusal.path, got.status, got.body, refusal.status, refusal.says)
		}
	}
	for _, path := range []string{"/definitions/%00%ff", "/runs/%00%ff", "/runs/" + id + "/steps/%00%ff/cause"} {
		c.call("GET", "/v1/api"+path, nil).want(404)
	}
	fx.Equal(t, "runs of no text", c.list("/runs?definition=%00&waiting_for=%ff&parent_id=%00&user_id=%00&session_id=%00"), nil)
	fx.Equal(t, "runs", columnOf(c.list("/runs"), "id"), []string{id, finished})
	c.post(lease+"/complete", object{"output": huge[2:]}).want(200) // with its quotes, exactly the limit

	wantText(t, fmt.Sprint(c.post("/runs", object{"definition": "deep"}).want(413).json()["error"]), "no deeper than 16")
}
