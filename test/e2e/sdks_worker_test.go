package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// startWorker returns a function that stops the worker, runs meanwhile, and wants the worker to end well.
func (p sdkProgram) startWorker(t *testing.T, name string, d *daemon, env ...string) func(meanwhile func()) {
	worker := p.command(t, name, d.url, env...)
	var said strings.Builder
	worker.Stdout, worker.Stderr = &said, &said
	must(t, worker.Start())
	return func(meanwhile func()) {
		t.Helper()
		must(t, worker.Process.Signal(syscall.SIGTERM))
		meanwhile()
		if err := worker.Wait(); err != nil {
			t.Fatalf("the worker ended with %v:\n%s", err, &said)
		}
	}
}

func TestEachSDKsWorkerCompletesTheSameWorkflowInTheRunsTrace(t *testing.T) {
	t.Parallel()
	eachSDK(t, func(t *testing.T, _ string, program sdkProgram) {
		d := start(t, "--runs")
		stop := program.startWorker(t, "worker", d) // it names no project, so its spans must follow the run's
		var receipt struct {
			Paid      int
			Reference string
		}
		must(t, json.Unmarshal([]byte(program.run(t, "refund", d.url, "MCPD_PROJECT=shop")), &receipt))
		if receipt.Paid != 40 || receipt.Reference == "" {
			t.Errorf("the run gave %+v", receipt)
		}
		stop(func() {})

		run := d.list("/runs?project=shop")[0]
		var spans []object
		eventually(t, "the run's own span is stored", func() bool {
			spans = d.list(fmt.Sprintf("/spans?project=shop&user_id=ann@example.com&run_id=%s&trace_id=%s", run["id"], run["trace_id"]))
			return len(spans) >= 6
		})
		wantLines(t, outline(spans, spans, "name type parent_span_id"),
			"name=refund type=workflow_run",
			"name=check type=workflow_step parent_span_id=refund",
			"name=approval type=workflow_step parent_span_id=refund",
			"name=pay type=workflow_step parent_span_id=refund",
			"name=find_order type=tool_call parent_span_id=check",
			"name=pay type=tool_call parent_span_id=pay",
		)
	})
}

func TestEachSDKsWorkerRetriesFailsCancelsAndStopsGracefully(t *testing.T) {
	t.Parallel()
	eachSDK(t, func(t *testing.T, _ string, program sdkProgram) {
		d, folder := start(t, "--runs"), t.TempDir()
		stop := program.startWorker(t, "exercised", d)
		runs := map[string]string{}
		for _, task := range []string{"endless", "gated", "flaky", "hopeless", "unstorable"} {
			step := object{"id": "only", "kind": "task", "task": task, "retry": object{"backoff": "10ms"}}
			d.call("POST", "/v1/api/definitions", object{"name": task, "steps": []object{step}}).want(201)
			runs[task] = "/runs/" + d.call("POST", "/v1/api/runs", object{"definition": task, "input": folder}).want(201).json()["id"].(string)
		}
		step := func(task string) object { return objects(d.get(runs[task])["steps"])[0] }
		wantEnd := func(task, want string) {
			t.Helper()
			eventually(t, task+" has ended", func() bool { return step(task)["ended_at"] != nil })
			got := outline([]object{step(task)}, nil, "status attempts output error.message")[0]
			if start, end, _ := strings.Cut(want, "…"); !strings.HasPrefix(got, start) || !strings.HasSuffix(got, end) {
				t.Errorf("%s ended as %q, want %q", task, got, want)
			}
		}
		awaitFile := func(name string) {
			t.Helper()
			eventually(t, "the task has written "+name, func() bool { _, err := os.Stat(filepath.Join(folder, name)); return err == nil })
		}
		awaitHeartbeat := func() {
			t.Helper()
			due := step("gated")["due_at"]
			eventually(t, "the lease is extended", func() bool { return step("gated")["due_at"] != due })
		}

		wantEnd("flaky", "status=succeeded attempts=2 output=2")
		wantEnd("hopeless", "status=failed attempts=1 error.message=…never")
		wantEnd("unstorable", "status=failed attempts=1 error.message=the output cannot be stored")
		awaitFile("began")
		d.call("POST", "/v1/api"+runs["endless"]+"/cancel", nil).want(200)
		awaitFile("cancelled")
		stop(func() {
			awaitHeartbeat()
			writeFile(t, folder, "open", "")
		})
		wantEnd("gated", "status=succeeded attempts=1 output=through")
	})
}

func TestEachSDKTellsATaskWhichOutputsHadNoRoom(t *testing.T) {
	t.Parallel()
	eachSDK(t, func(t *testing.T, _ string, program sdkProgram) {
		d := start(t, "--runs")
		stop := program.startWorker(t, "exercised", d)
		var steps []object
		for n := range 10 { // a lease has room for eight of these outputs
			steps = append(steps, object{"id": fmt.Sprint("s", n), "kind": "task", "task": "bulky"})
		}
		d.call("POST", "/v1/api/definitions", object{"name": "bulky", "steps": steps}).want(201)
		runs := runClient{d, nil}
		id := runs.begin(`{"definition": "bulky"}`)
		runs.awaitStatus(id, "succeeded")
		wantValues(t, runs.get("/runs/"+id), object{"output.#": 1, "output.0": "s0"})
		stop(func() {})
	})
}

func TestEachSDKsWorkerKeepsProjectsApart(t *testing.T) {
	t.Parallel()
	eachSDK(t, func(t *testing.T, _ string, program sdkProgram) {
		d := start(t, "--runs")
		begin := func(project string) (runClient, string) {
			c := runClient{d, []string{"X-Mcpd-Project", project}}
			c.define(`{"name": "first", "steps": [{"id": "only", "kind": "task", "task": "starter"}]}`)
			return c, c.begin(`{"definition": "first", "correlation": {"user_id": "ann"}, "input": ` + oneTask + `}`)
		}
		live, older := begin("live")
		staging, newer := begin("staging")

		stop := program.startWorker(t, "exercised", d, "MCPD_PROJECT=staging")
		staging.awaitStatus(newer, "succeeded")
		stop(func() {})
		wantValues(t, live.get("/runs/"+older), object{"steps.0.attempts": 0})

		stop = program.startWorker(t, "exercised", d) // it serves all projects
		live.awaitStatus(older, "succeeded")
		stop(func() {})
		wantLines(t, outline(d.list("/runs?project=live&user_id=ann"), nil, "definition"), "definition=first", "definition=one")
	})
}

func TestEachSDKsWorkerEndsWithTheReasonWhenItIsRefused(t *testing.T) {
	t.Parallel()
	d := start(t, "--runs", "--worker-key=right")
	eachSDK(t, func(t *testing.T, _ string, program sdkProgram) {
		said, err := program.command(t, "worker", d.url, "MCPD_API_KEY=wrong").CombinedOutput()
		if err == nil || !strings.Contains(string(said), refusalUnknownKey) {
			t.Errorf("it ended with %v:\n%s", err, said)
		}
	})
}
