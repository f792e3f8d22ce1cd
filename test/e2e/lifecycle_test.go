package e2e

import (
	"bytes"
	"testing"
)

func TestWhatWasStoredSurvivesARestart(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(object{"spans": []any{span(1, 1, object{"input": "a teapot"})}})
	if status := d.stop(); status != 0 {
		t.Fatalf("exit status %d after SIGTERM:\n%s", status, d.log())
	}
	if !bytes.Contains(d.written(), []byte("a teapot")) {
		t.Error("the input is not in the files")
	}
	if found := startIn(t, d.dir, nil).list("/traces?q=teapot"); len(found) != 1 {
		t.Errorf("found %v, want the one trace", found)
	}
}
