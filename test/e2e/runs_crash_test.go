package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

const (
	crashRuns, crashKills = 200, 20
	crashTasks            = 4 // in each run

	crashChild  = `{"name": "child", "steps": [{"id": "inner", "kind": "task", "task": "work"}]}`
	crashParent = `{"name": "parent", "steps": [
		{"id": "first", "kind": "task", "task": "flaky", "retry": {"backoff": "5ms"}},
		{"id": "nap", "kind": "sleep", "duration": "20ms"},
		{"id": "each", "kind": "map", "items": "[input + 1, input + 2]", "steps": [{"id": "item", "kind": "task", "task": "work", "input": "item"}]},
		{"id": "sub", "kind": "child", "definition": "child"},
		{"id": "end", "kind": "wait", "signal": "end"}],
	"output": "[steps.first.n, steps.each[0].n, steps.each[1].n, steps.sub.n]"}`
)

func TestRunsSurviveKill9(t *testing.T) {
	t.Parallel()
	crashUnderRuns(t, 1, "--runs")
}

func TestRunsSurviveKill9OfTwoReplicasOnPostgres(t *testing.T) {
	t.Parallel()
	url := databases.Postgres(t)
	crashUnderRuns(t, 2, "--postgres-url="+url, "--runs-postgres-url="+url)
}

// crashUnderRuns kills by the work's progress, not by the clock. No run can end before the last kill, since it waits for a signal.
func crashUnderRuns(t *testing.T, replicas int, flags ...string) {
	crew := &crashCrew{t: t, daemons: make([]atomic.Pointer[daemon], replicas), strike: make(chan struct{})}
	for i := range replicas {
		crew.daemons[i].Store(start(t, flags...))
	}
	client := func(n int) runClient { return runClient{daemon: crew.daemons[n%replicas].Load()} }
	client(0).define(crashChild, crashParent)
	ids := make([]string, crashRuns)
	for n := range ids {
		ids[n] = client(n).begin(object{"definition": "parent", "input": 10 * n})
	}

	ctx, dismiss := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	defer workers.Wait()
	defer dismiss()
	for range 8 {
		workers.Go(func() { crew.work(ctx) })
	}
	for kill := range crashKills {
		select {
		case <-crew.strike:
		case <-time.After(patience):
			t.Fatalf("the work stopped after %d kills:\n%s", kill, client(kill).log())
		}
		victim := client(kill).daemon
		victim.kill()
		crew.daemons[kill%replicas].Store(startIn(t, victim.dir, nil, flags...))
	}
	for n, id := range ids {
		client(n).post("/runs/"+id+"/signals/end", nil).want(200)
	}
	for n, id := range ids {
		wantValues(t, client(n).awaitStatus(id, "succeeded"), object{"output": []int{10 * n, 10*n + 1, 10*n + 2, 10 * n}})
	}
	eventually(t, "each result is acknowledged", func() bool { return crew.done.Load() >= crashRuns*crashTasks })
	for n, id := range ids {
		trace := client(n).awaitTrace(id)
		var got []string
		for _, s := range objects(trace["spans"]) {
			attributes, _ := s["attributes"].(object)
			got = append(got, fmt.Sprint(attributes["mcpd.run.id"], " ", attributes["mcpd.run.step"], " ", attributes["mcpd.run.attempt"]))
		}
		fx.Equal(t, "spans", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(crew.attemptsOf(client(n), id))))
		fx.Equal(t, "the trace's count", client(n).list("/traces?run_id=" + id)[0]["span_count"], any(float64(len(got))))
	}
}

// crashCrew is workers that go on through any outage, and remember what was acknowledged.
type crashCrew struct {
	t        *testing.T
	daemons  []atomic.Pointer[daemon]
	strike   chan struct{} // it is time for a kill
	turn     atomic.Int64
	done     atomic.Int64
	accepted sync.Map // by idempotency key, the attempt whose result was acknowledged
}

func (c *crashCrew) work(ctx context.Context) {
	for ctx.Err() == nil {
		var claimed struct{ Leases []object }
		_ = json.Unmarshal(c.insist(ctx, "/steps/claim", object{"wait_ms": 200, "lease_ms": 3000}).body, &claimed) // there is no body once ctx ends
		for _, lease := range claimed.Leases {
			path := fmt.Sprint("/leases/", lease["lease_id"])
			if lease["task"] == "flaky" && lease["attempt"] == 1.0 {
				c.insist(ctx, path+"/fail", object{"error": "not yet"})
			} else if c.insist(ctx, path+"/complete", object{"output": object{"n": lease["input"], "attempt": lease["attempt"]}}).status == 200 {
				c.count(ctx, lease)
			}
		}
	}
}

func (c *crashCrew) count(ctx context.Context, lease object) {
	if earlier, twice := c.accepted.LoadOrStore(lease["idempotency_key"], lease["attempt"]); twice {
		c.t.Errorf("%v was accepted for the attempts %v and %v", lease["idempotency_key"], earlier, lease["attempt"])
	}
	const between = crashRuns * crashTasks / (crashKills + 1)
	if n := c.done.Add(1); n%between == 0 && n <= between*crashKills {
		select {
		case c.strike <- struct{}{}:
		case <-ctx.Done():
		}
	}
}

// insist sends a request to each daemon in turn, until one answers it.
func (c *crashCrew) insist(ctx context.Context, path string, body object) answer {
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		a, err := c.daemons[int(c.turn.Add(1))%len(c.daemons)].Load().try("POST", "/v1/api"+path, body)
		if err == nil && (a.status == 200 || a.status == 409) {
			return a
		}
		if err == nil && a.status != 503 {
			c.t.Errorf("%s: %d %s", path, a.status, a.body)
		}
	}
	return answer{}
}

// attemptsOf names each span that a run and its child should have. It checks that each result is recorded once, as it was acknowledged.
func (c *crashCrew) attemptsOf(client runClient, id string) []string {
	spans, successes := []string{id + " <nil> <nil>"}, map[any]int{}
	for _, event := range client.list("/runs/" + id + "/events?limit=1000") {
		if event["type"] == "step_succeeded" {
			successes[event["step"]]++
		}
	}
	for _, step := range objects(client.get("/runs/" + id)["steps"]) {
		key := fmt.Sprint(step["key"])
		fx.Equal(c.t, "successes of "+key, successes[key], 1)
		if step["kind"] == "task" {
			acknowledged, _ := c.accepted.Load(id + ":" + key)
			wantValues(c.t, step, object{"output.attempt": acknowledged, "attempts": acknowledged})
		}
		for attempt := range int(step["attempts"].(float64)) {
			spans = append(spans, fmt.Sprint(id, " ", key, " ", attempt+1))
		}
		if child, ok := step["child_run_id"].(string); ok {
			spans = append(spans, c.attemptsOf(client, child)...)
		}
	}
	return spans
}
