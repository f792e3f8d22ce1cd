package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

func TestASecretComesBackFromTheRunAndIsRedactedInItsTrace(t *testing.T) {
	t.Parallel()
	// Neither sampling nor the limit may drop a run's spans.
	c := startWithRuns(t, "--log-level=debug", "--sample-rate=0.000001", "--ingest-limit=1")
	c.define(oneTask)
	input := `{"api_key":"planted-input","order":123456789012345678901234567890,"price":1.10,"note":"é\u0000"}`
	id := c.begin(`{"definition": "one", "correlation": {"user_id": "planted-person"}, "input": ` + input + `}`)

	claim := c.post("/steps/claim", nil).want(200)
	wantText(t, string(claim.body), `"input":`+input, `"user_id":"planted-person"`)
	c.answer(objects(claim.json()["leases"])[0], "complete", object{"output": object{"password": "planted-output"}}).want(200)
	wantText(t, string(c.call("GET", "/v1/api/runs/"+id, nil).want(200).body), `"input":`+input, `"output":{"password":"planted-output"}`, `"user_id":"planted-person"`)

	spans := objects(c.awaitTrace(id)["spans"])
	fx.Equal(t, "types", columnOf(spans, "type"), []string{"workflow_run", "workflow_step"})
	for _, s := range spans {
		wantValues(t, s, object{"input.api_key": "[redacted]", "output.password": "[redacted]", "input.price": 1.1, "user_id": digest(erasureKey, "planted-person")})
	}
	if written := c.writtenOutsideRuns(); bytes.Contains(written, []byte("planted")) || !bytes.Contains(written, []byte("123456789012345678901234567890")) {
		t.Error("a secret is stored outside the run store, or the search is blind")
	}
}

// A large payload is parsed once, and that copy is given both to the redactor and to later steps.
func TestALargeSecretReachesLaterStepsWholeAndNoTracedFailureQuotesIt(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(`{"name": "lookup", "steps": [{"id": "find", "kind": "set", "values": {"a": "state[input.password]"}}]}`,
		`{"name": "three", "steps": [{"id": "a", "kind": "task", "task": "work"}, {"id": "b", "kind": "task", "task": "work"},
			{"id": "c", "kind": "child", "definition": "lookup"}]}`)
	id := c.begin(object{"definition": "three", "input": object{"password": "planted", "text": strings.Repeat("kept ", 1000)}})
	c.answer(c.lease(), "complete", nil).want(200)
	eventually(t, "the first step is traced", func() bool { return len(c.list("/spans?trace_id="+id)) > 0 })
	second := c.lease()
	wantValues(t, second, object{"input.password": "planted"})
	c.answer(second, "complete", nil).want(200)

	const place = "the child run of lookup failed: values.a (state[input.password])"
	wantValues(t, c.get("/runs/"+id), object{"error.message": place + ": no such key: planted"})
	wantValues(t, c.awaitTrace(id), object{"spans.0.error.message": place + " failed; the run has the cause"})
	if written := c.writtenOutsideRuns(); bytes.Contains(written, []byte("planted")) || !bytes.Contains(written, []byte("kept")) {
		t.Error("a secret is stored outside the run store, or the search is blind")
	}
}

// holdUpSpans makes the trace store refuse spans, so that those of runs wait in their outbox.
func (c runClient) holdUpSpans() (release func()) {
	db := openDatabase(c.t, filepath.Join(c.dir, "mcpd.db"))
	_, err := db.Exec("CREATE TRIGGER held BEFORE INSERT ON spans BEGIN SELECT RAISE(ABORT, 'held up'); END")
	must(c.t, err)
	return func() {
		_, err := db.Exec("DROP TRIGGER held")
		must(c.t, err)
	}
}

func TestErasingAPersonWhileSpansWaitInTheOutboxLeavesNone(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(oneTask, `{"name": "two", "steps": [{"id": "work", "kind": "task", "task": "work"}, {"id": "hold", "kind": "wait", "signal": "go"}]}`)
	unfinished := c.begin(object{"definition": "two", "input": "planted", "correlation": object{"user_id": "ann"}})
	lease := c.lease()
	c.ingest(object{"spans": []object{span(1, 1, object{"trace_id": unfinished, "input": "planted by the worker, who names nobody"})}})

	release := c.holdUpSpans()
	c.answer(lease, "complete", object{"output": "planted"}).want(200)
	finished := c.finish("ann", strings.Repeat("planted ", 200), "planted")
	other := c.finish("bob", "kept", "kept")
	fx.Equal(t, "spans in the outbox", fx.CountRows(t, openDatabase(t, filepath.Join(c.dir, "mcpd.runs.db")), "run_outbox"), 5)

	wantValues(t, c.get("/subjects/ann?counts_only=true"), object{"runs_erased": 1, "runs_in_flight": 1})
	wantText(t, strings.Join(columnOf(c.streamedLines(subjectRoute("ann")), "signal"), " "), "run run_step run_event")
	report := c.eraseSubject("ann")
	wantValues(t, report, object{"runs_erased": 1, "runs_in_flight": 1, "spans": 1})
	wantText(t, fmt.Sprint(report["note"]), unfinished)
	c.call("GET", "/v1/api/runs/"+finished, nil).want(404)
	release()

	// The outbox is delivered in order, so nothing of ann's can come after a later run's spans.
	c.post("/runs/"+unfinished+"/signals/go", nil).want(200)
	last := c.finish("bob", "kept", "kept")
	c.awaitTrace(last)
	fx.Equal(t, "traces", columnOf(c.list("/traces"), "trace_id"), []string{last, other})

	wantValues(t, c.eraseSubject(digest(erasureKey, "ann")), object{"runs_erased": 1, "runs_in_flight": 0})
	wantValues(t, c.post("/scrub", nil).want(200).json(), object{"complete": true})
	if written := c.written(); bytes.Contains(written, []byte("planted")) || !bytes.Contains(written, []byte("kept")) {
		t.Error("the person's bytes are still in the files, or the search is blind")
	}
}

func TestOneReplicaErasesTheRunsOfAnother(t *testing.T) {
	t.Parallel()
	url := databases.Postgres(t)
	flags := []string{"--postgres-url=" + url, "--runs-postgres-url=" + url}
	one, other := startWithRuns(t, flags...), startWithRuns(t, flags...)
	wantOnlyFiles(t, one.dir, "daemon.log")
	one.define(oneTask)
	one.finish("ann", "planted", "planted")
	wantValues(t, other.eraseSubject("ann"), object{"runs_erased": 1})
	last := one.finish("bob", "kept", "kept")
	other.awaitTrace(last)
	fx.Equal(t, "traces", columnOf(one.list("/traces"), "trace_id"), []string{last})

	one.post("/scrub", nil).want(200)
	if files := (server{"postgres", url}).tableFiles(t); bytes.Contains(files, []byte("planted")) || !bytes.Contains(files, []byte("kept")) {
		t.Error("the person's bytes are still in the tables' files, or the search is blind")
	}
}

func TestRetentionRemovesOnlyFinishedRuns(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t, "--retention-days=0.000001", "--retention-interval=1s")
	c.define(oneTask)
	unfinished := c.begin(object{"definition": "one"})
	c.lease()
	finished := c.finish("ann", 1, 2)
	eventually(t, "the finished run is gone", func() bool { return c.call("GET", "/v1/api/runs/"+finished, nil).status == 404 })
	fx.Equal(t, "runs", columnOf(c.list("/runs"), "id"), []string{unfinished})
	fx.Equal(t, "definitions", columnOf(c.list("/definitions"), "name"), []string{"one"})
}

func TestRunsThatAreTurnedOffAreStillErased(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(oneTask)
	c.finish("ann", 1, 2)
	fx.Equal(t, "exit status", c.stop(), 0)

	d := startErasing(t, c.dir)
	wantValues(t, d.get("/capabilities"), object{"runs": false})
	wantText(t, string(d.call("GET", "/v1/api/runs", nil).want(501).body), "--runs")
	wantText(t, d.log(), "stand still without --runs")
	wantValues(t, d.eraseSubject("ann"), object{"runs_erased": 1, "spans": 2})
}

func TestABackupHoldsTheRuns(t *testing.T) {
	t.Parallel()
	c, copied := startWithRuns(t), t.TempDir()
	c.define(oneTask)
	id := c.begin(object{"definition": "one", "input": "kept"})
	run(t, c.dir, nil, "backup", copied).wantExit(t, 0)

	restored := runClient{daemon: startErasing(t, copied, "--runs")}
	restored.answer(restored.lease(), "complete", object{"output": "done"}).want(200)
	wantValues(t, restored.get("/runs/"+id), object{"status": "succeeded", "input": "kept", "output": "done"})
}

func TestALocalRunFileBesideASharedTraceStoreGetsAWarning(t *testing.T) {
	t.Parallel()
	wantText(t, startWithRuns(t, "--postgres-url="+databases.Postgres(t)).log(), "set --runs-postgres-url")
}
