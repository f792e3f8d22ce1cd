package runs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/contract/runstore"
)

const aTask = `{"id": "work", "kind": "task", "task": "work"}`

// begin starts a run of some steps on the fake.
func begin(t *testing.T, steps, input string) (c *runstore.Client, id string) {
	c = runstore.NewClient(t, &memory.RunStore{})
	c.Define("w", steps)
	return c, c.Start("w", input)
}

func wantFailure(t *testing.T, c *runstore.Client, id, code, part string) {
	t.Helper()
	if r := c.Get(id).Run; r.Status != run.Failed || r.Error.Code != code || !strings.Contains(r.Error.Message, part) {
		t.Errorf("the run is %s with %+v, want %s and %q", r.Status, r.Error, code, part)
	}
}

func TestATaskGetsThreeAttemptsWithGrowingPauses(t *testing.T) {
	c, id := begin(t, aTask, "1")
	for _, pause := range []time.Duration{time.Second, 2 * time.Second} {
		c.Do(run.Fail{LeaseID: c.Claim().LeaseID(), Message: "no", Retryable: true})
		c.Pass(pause*8/10 - 1)
		fx.Equal(t, "tasks before the pause is over", len(c.Do(c.NewClaim(1)).Grants), 0)
		c.Pass(pause*4/10 + 1)
	}
	c.Do(run.Fail{LeaseID: c.Claim().LeaseID(), Message: "the third", Retryable: true})
	wantFailure(t, c, id, run.TaskFailed, "the third")
}

func TestHeartbeatsExtendALeaseButNotPastTheTimeout(t *testing.T) {
	c, id := begin(t, `{"id": "work", "kind": "task", "task": "work", "timeout": "100s", "retry": {"attempts": 1}}`, "1")
	lease := c.Claim().LeaseID()
	c.Pass(30 * time.Second)
	started := c.Now
	fx.Equal(t, "after the start", c.Do(run.Heartbeat{LeaseID: lease, Starting: true}).Hold.Until, started.Add(runstore.Lease))
	c.Pass(50 * time.Second)
	fx.Equal(t, "after a repeat", c.Do(run.Heartbeat{LeaseID: lease, Starting: true}).Hold.Until, started.Add(100*time.Second))
	c.Pass(50 * time.Second)
	wantFailure(t, c, id, run.TimedOut, "1m40s")
	c.Refuses(fault.Conflict, run.Heartbeat{LeaseID: lease})
}

func TestATaskThatKillsEveryWorkerFailsInTheEnd(t *testing.T) {
	c, id := begin(t, aTask, "1")
	for range run.MaxExpiries {
		c.Claim()
		c.Pass(runstore.Lease)
	}
	wantFailure(t, c, id, run.LeaseExpired, "25 leases")
}

func TestCancellingGoesDownToWorkersAndUpAsAFailure(t *testing.T) {
	c, _ := begin(t, aTask, "1")
	c.Claim()
	c.Define("parent", `{"id": "sub", "kind": "child", "definition": "w"}`)
	parent := c.Start("parent", "1")
	held := c.Claim()
	c.Do(run.Cancel{RunID: parent})
	fx.Equal(t, "the child", c.Get(held.RunID).Run.Status, run.Cancelled)
	fx.Equal(t, "the worker is told", c.Do(run.Heartbeat{LeaseID: held.LeaseID()}).Hold.Cancelled, true)
	c.Refuses(fault.Conflict, run.Complete{LeaseID: held.LeaseID()})

	parent = c.Start("parent", "1")
	c.Do(run.Cancel{RunID: c.Claim().RunID})
	wantFailure(t, c, parent, run.ChildFailed, "was cancelled")
	c.Do(run.Retry{RunID: parent})
	c.Complete(c.Claim(), "7")
	fx.Equal(t, "the output after a retry", string(c.Get(parent).Run.Output.JSON), "7")
}

func TestAMapKeepsToItsConcurrencyAndItsItemsApart(t *testing.T) {
	c, id := begin(t, `{"id": "outer", "kind": "set", "values": {"a": "1"}}, {"id": "each", "kind": "map", "items": "input", "concurrency": 2, "steps": [
		{"id": "first", "kind": "task", "task": "first", "input": "item"}, {"id": "second", "kind": "task", "task": "second"}]}`, `["x", "y", "z"]`)
	firsts := c.Do(c.NewClaim(10)).Grants
	fx.Equal(t, "keys", fx.Map(firsts, run.Grant.IdempotencyKey), []string{id + ":first.0", id + ":first.1"})
	c.Complete(firsts[1], `"Y"`)
	second := c.Claim()
	c.Complete(firsts[0], `"X"`)
	fx.Equal(t, "what the second item sees", runstore.Text(second.Outputs), `{"outer":{"a":1},"first":"Y"}`)
	fx.Equal(t, "items begun early", len(c.Do(c.NewClaim(10, "first")).Grants), 0)
	c.Complete(second, "1")
	fx.Equal(t, "the next item", runstore.Text(c.Claim("first").Input), `"z"`)
}

// countingSteps counts the steps that a command reads.
type countingSteps struct {
	run.Stored
	read *int
}

func (c countingSteps) Steps(runID string, keys []string) ([]*run.Step, error) {
	*c.read += len(keys)
	return c.Stored.Steps(runID, keys)
}

func TestTheWorkOfAMapIsLinearInItsSize(t *testing.T) {
	rowsFor := func(items int) (rows int) {
		c, id := begin(t, `{"id": "each", "kind": "map", "items": "input", "concurrency": 10, "steps": [`+aTask+`]}`, runstore.Numbers(items))
		do := func(command run.Command) run.Outcome {
			outcome, err := c.Store.UpdateRuns(t.Context(), func(stored run.Stored) (run.Outcome, error) {
				return run.Apply(countingSteps{stored, &rows}, tenancy.Everything(), c.Now, command)
			})
			fx.NoError(t, err)
			rows += len(outcome.Steps) + len(outcome.NewSteps) + len(outcome.Blobs)
			return outcome
		}
		for range items / 10 {
			for _, g := range do(c.NewClaim(10)).Grants {
				do(run.Complete{LeaseID: g.LeaseID()})
			}
		}
		fx.Equal(t, "status", c.Get(id).Run.Status, run.Succeeded)
		return rows
	}
	if small, large := rowsFor(100), rowsFor(1000); large > 11*small {
		t.Errorf("100 items read and write %d rows, and 1000 items %d", small, large)
	}
}

func TestARunThatOutgrowsItsHistoryFailsAndHoldsUpNoOther(t *testing.T) {
	c, id := begin(t, `{"id": "a", "kind": "loop", "max": 10000, "steps": [{"id": "b", "kind": "loop", "max": 10000, "steps": [
		{"id": "spin", "kind": "sleep", "duration": "0s"}]}]}`, "1")
	if r := c.Get(id).Run; r.Status != run.Running || r.Events > run.MaxEvents/10 {
		t.Errorf("one command took the run to %s, with %d events", r.Status, r.Events)
	}
	c.Pass(0)
	wantFailure(t, c, id, run.OverLimit, "50000 events")
	c.Refuses(fault.TooLarge, run.Retry{RunID: id})
}

func TestWhatGoesWrongAtRunTimeFailsTheRunWithItsCause(t *testing.T) {
	large := `"` + strings.Repeat("x", run.MaxPayload/2) + `"`
	for _, c := range []struct{ fields, output, code, says string }{
		{`"kind": "task", "task": "t", "input": "steps.work.missing"`, "{}", run.BadExpression, "input (steps.work.missing): no such key: missing"},
		{`"kind": "branch", "cases": [{"when": "steps.work", "steps": [%s]}]`, `"yes"`, run.BadExpression, `it must give true or false, and gave "yes"`},
		{`"kind": "loop", "max": 1, "while": "steps.work", "steps": [%s]`, "null", run.BadExpression, "while (steps.work): it must give true or false"},
		{`"kind": "sleep", "until": "steps.work"`, `"soon"`, run.BadExpression, "RFC 3339"},
		{`"kind": "map", "items": "steps.work", "steps": [%s]`, "{}", run.BadExpression, "it must give a list, and gave an object"},
		{`"kind": "map", "items": "steps.work", "steps": [%s]`, runstore.Numbers(10_001), run.OverLimit, "got 10001"},
		{`"kind": "map", "items": "[1, 2]", "steps": [%s]`, large, run.OverLimit, "the step's output is over 2 MiB"},
		{`"kind": "set", "values": {"a": "steps.work", "b": "steps.work"}`, large, run.OverLimit, "the state is over 2 MiB"},
		{`"kind": "child", "definition": "none"`, "1", run.ChildFailed, `"none" is not registered`},
	} {
		fields := strings.Replace(c.fields, "%s", `{"id": "copy", "kind": "set", "values": {"a": "steps.work"}}`, 1)
		client, id := begin(t, aTask+`, {"id": "next", `+fields+`}`, "1")
		client.Complete(client.Claim(), c.output)
		wantFailure(t, client, id, c.code, c.says)
	}
}

func TestACauseSaysWhatLedToAStepAndHowItStands(t *testing.T) {
	c, id := begin(t, `{"id": "work", "kind": "task", "task": "work", "on_error": [{"id": "ask", "kind": "wait", "signal": "go"}]},
		{"id": "size", "kind": "branch", "cases": [{"when": "steps.work.n > 1", "steps": [{"id": "nap", "kind": "sleep", "duration": "1h"}]}]}`, "1")
	want := func(key, summary, events string) *run.Cause {
		t.Helper()
		cause, err := c.Reader().Cause(t.Context(), tenancy.Everything(), id, key)
		fx.NoError(t, err)
		fx.Equal(t, "summary", cause.Summary(), summary)
		fx.Equal(t, "events", fmt.Sprint(fx.Map(cause.Events, func(e run.Event) string { return e.Step + ":" + string(e.Type) })), events)
		return cause
	}
	want("work", "It is the run's first step. It waits for a worker to claim the task work from the queue default.", "[:run_started work:step_started]")
	c.Do(run.Fail{LeaseID: c.Claim().LeaseID(), Message: "no"})
	want("ask", "It was reached because work failed. It waits for the signal go.", "[:run_started work:step_started work:step_caught ask:step_started]")
	c.Do(run.Signal{RunID: id, Name: "go", Payload: fx.JSON(`{"n": 2}`), By: run.Actor{Principal: "boss"}})
	asked := want("ask", "It was reached because work failed. It succeeded.", "[:run_started work:step_started work:step_caught ask:step_started :signal_received ask:step_succeeded]")
	fx.Equal(t, "the sender", asked.Events[4].By.Principal, "boss")
	napping := want("nap", "It was reached because the branch size chose its case. It sleeps until 2026-03-01T11:00:00Z.", "[:run_started work:step_succeeded size:step_started nap:step_started]")
	fx.Equal(t, "values", fmt.Sprint(napping.Around[0].Readings), "[{cases[0].when steps.work.n 2} {cases[0].when steps.work.n > 1 true}]")
}

func TestALeaseHoldsTheLatestOutputsThatFitAndNamesTheOthers(t *testing.T) {
	steps := []string{`{"id": "small", "kind": "set", "values": {"a": "1"}}`}
	for i := range 10 {
		steps = append(steps, fmt.Sprintf(`{"id": "s%d", "kind": "task", "task": "work"}`, i))
	}
	c, _ := begin(t, strings.Join(append(steps, aTask), ","), "1")
	claim := c.NewClaim(1)
	claim.OmitOutputs = true
	for range 10 {
		c.Complete(c.Do(claim).Grants[0], `"`+strings.Repeat("x", 2_000_000)+`"`)
	}
	last := c.Claim()
	fx.Equal(t, "held", fx.Map(last.Outputs, func(m value.Member) string { return m.Key }), strings.Fields("small s2 s3 s4 s5 s6 s7 s8 s9"))
	fx.Equal(t, "omitted", last.Omitted, []string{"s0", "s1"})
}
