package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestDemoServesARedactedWeekAndLeavesNothing(t *testing.T) {
	t.Parallel()
	dir, temporary := t.TempDir(), t.TempDir()
	d := launch(t, dir, []string{"TMPDIR=" + temporary}, "demo", "--listen=127.0.0.1:0", "--grpc-listen=off")

	counters := d.call("GET", "/metrics", nil).want(200).body
	if rejected := regexp.MustCompile(`(?m)^.*outcome="rejected".* [1-9].*$`).Find(counters); rejected != nil {
		t.Errorf("signals were rejected: %s", rejected)
	}
	if accepted := regexp.MustCompile(`(?m)^.*outcome="accepted".* [1-9].*$`).FindAll(counters, -1); len(accepted) != 6 {
		t.Errorf("want all six kinds accepted, got %s", accepted)
	}

	var shown []byte
	for _, route := range []string{"/spans?type=tool_call&", "/spans?type=model_generation&", "/logs?", "/feedback?"} {
		shown = append(shown, d.call("GET", "/v1/api"+route+"limit=1000", nil).want(200).body...)
	}
	wantText(t, string(shown), `"api_key":"[redacted]"`, `"email":"de…om"`, `"card_number":"42…42"`, `"phone":"+1…`, `"user_id":"sha256:`)

	stores, err := filepath.Glob(filepath.Join(temporary, "*"))
	if err != nil || len(stores) != 1 {
		t.Fatalf("the temporary folder holds %v, error %v", stores, err)
	}
	store := *d
	store.dir = stores[0]
	written := store.writtenOutsideRuns()
	if !bytes.Contains(written, []byte("Example Outfitters")) {
		t.Error("the search of the store's files is blind")
	}
	for _, raw := range []string{"demo-user-", "@example.com", "demo-key-", "4242424242424242", "202-555"} {
		if bytes.Contains(shown, []byte(raw)) || bytes.Contains(written, []byte(raw)) {
			t.Errorf("%q is shown or stored", raw)
		}
	}

	if status := d.stop(); status != 0 {
		t.Errorf("exit status %d:\n%s", status, d.log())
	}
	for folder, want := range map[string]int{temporary: 0, dir: 1} { // the one is the test's own log
		if left, err := os.ReadDir(folder); err != nil || len(left) != want {
			t.Errorf("left behind: %v, error %v", left, err)
		}
	}
}

func TestDemoHasRunsInEveryStateAndAWorkerForThem(t *testing.T) {
	t.Parallel()
	c := runClient{daemon: launch(t, t.TempDir(), []string{"TMPDIR=" + t.TempDir()}, "demo", "--listen=127.0.0.1:0", "--grpc-listen=off")}
	wantValues(t, c.get("/capabilities"), object{"runs": true})
	first := func(query string) string {
		found := c.list("/runs?" + query)
		if len(found) == 0 {
			t.Fatalf("no run has %s", query)
		}
		return columnOf(found, "id")[0]
	}
	first("status=cancelled")
	fanned := first("status=succeeded&definition=describe-products")
	wantValues(t, c.get("/runs/"+fanned), object{"steps.0.kind": "map", "steps.0.done": 8})
	if trace := c.list("/traces?run_id=" + fanned)[0]; trace["model_calls"] != 8.0 || trace["cost_usd"] == nil || trace["cost_usd"] == 0.0 {
		t.Errorf("the run's trace has no cost: %v", trace)
	}

	waiting, failed := first("waiting_for=approved"), first("status=failed")
	c.post("/runs/"+waiting+"/signals/approved", object{"ok": true}).want(200)
	c.post("/runs/"+failed+"/retry", nil).want(200)
	c.awaitStatus(waiting, "succeeded")
	c.awaitStatus(failed, "succeeded")
}
