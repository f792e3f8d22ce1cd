package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const crashTraces = 400

// storeToCrash leaves a stopped store of Ann's old traces and one new one of Bob's. Removing her 300th spills
// the open transaction into the write-ahead log and then never ends, so a kill is sure to land within it.
func storeToCrash(t *testing.T) (dir string) {
	t.Helper()
	d := startErasing(t, t.TempDir())
	var lines []object
	for n := 1; n <= crashTraces; n++ {
		lines = append(lines,
			agedLine("span", 10, span(n, 1, object{"user_id": "ann", "input": fmt.Sprint("word", n)})),
			agedLine("span", 10, span(n, 2, object{"parent_span_id": spanID(1), "type": "tool_call"})),
			agedLine("log", 10, object{"trace_id": traceID(n), "message": "old"}),
			agedLine("score", 0, object{"trace_id": traceID(n), "name": "new", "value": 1}))
	}
	d.restoreLines("default", lines...)
	d.storePerson(crashTraces+1, "bob")
	d.stop()
	alterFile(t, d.dir, "mcpd.db", `CREATE TABLE ballast (b BLOB);
		CREATE TRIGGER hang BEFORE DELETE ON traces WHEN old.trace_id = '`+traceID(300)+`' BEGIN
			INSERT INTO ballast SELECT zeroblob(1 << 20) FROM traces LIMIT 40;
			SELECT sum(a.id + b.id + c.id + d.id + e.id) FROM traces a, traces b, traces c, traces d, traces e;
		END`)
	return d.dir
}

func (d *daemon) killWhileItHangs() {
	d.t.Helper()
	eventually(d.t, "the transaction has spilled", func() bool {
		info, err := os.Stat(filepath.Join(d.dir, "mcpd.db-wal"))
		return err == nil && info.Size() > 12<<20
	})
	d.kill()
	alterFile(d.t, d.dir, "mcpd.db", "DROP TRIGGER hang; DROP TABLE ballast")
	wantSoundStore(d.t, d.dir)
}

func TestAnErasureThatIsKilledChangesNothingAndARepeatFinishes(t *testing.T) {
	t.Parallel()
	d := startErasing(t, storeToCrash(t))
	var request sync.WaitGroup
	request.Go(func() {
		if a, err := d.try("DELETE", subjectRoute("ann"), nil); err == nil {
			t.Errorf("the erasure was answered: %s", a.body)
		}
	})
	d.killWhileItHangs()
	request.Wait()
	fx.Equal(t, "traces that are refused", storedRows(t, d.dir, "erased_traces"), 0)

	d = startErasing(t, d.dir)
	wantValues(t, d.eraseSubject("ann"), object{"traces": crashTraces, "spans": 2 * crashTraces, "logs": crashTraces, "scores": crashTraces})
	fx.Equal(t, "signals left", d.heldKinds(), map[string]int{"span": 1})
	wantSoundStore(t, d.dir)
}

func TestASweepThatIsKilledKeepsItsProgressAndTheNextFinishes(t *testing.T) {
	t.Parallel()
	d := startErasing(t, storeToCrash(t), "--retention-days=1")
	d.killWhileItHangs()
	left := storedRows(t, d.dir, "traces") - 1
	if left <= crashTraces-300 || left >= crashTraces {
		t.Fatalf("%d of %d old traces are left, so the sweep was not stopped part-way", left, crashTraces)
	}

	d = startErasing(t, d.dir, "--retention-days=1", "--log-format=json")
	wantValues(t, d.awaitSweep("default", 1), object{"traces": left, "spans": 2 * left})
	wantSoundStore(t, d.dir)
	wantValues(t, d.eraseSubject("ann"), object{"traces": 0, "scores": crashTraces})
	fx.Equal(t, "signals left", d.heldKinds(), map[string]int{"span": 1})
}

func TestAnErasureThatRacesWithIngestLeavesNothing(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir())
	for trace := 1; trace <= 12; trace++ {
		d.storePerson(trace, "ann")
		var sent atomic.Int64
		var erased atomic.Bool
		var senders sync.WaitGroup
		for range 4 {
			senders.Go(func() {
				for last := false; !last; {
					last = erased.Load()
					id := int(sent.Add(1)) + 1
					a, err := d.try("POST", "/v1/ingest", object{
						"spans": []object{span(trace, id, object{"parent_span_id": spanID(1), "type": "tool_call", "input": "racing"})},
						"logs":  []object{{"trace_id": traceID(trace), "message": "racing"}},
					})
					if err != nil || a.status != 200 {
						t.Errorf("status %d, error %v", a.status, err)
						return
					}
				}
			})
		}
		eventually(t, "spans are arriving", func() bool { return sent.Load() > 8 || t.Failed() })
		a, err := d.try("DELETE", subjectRoute("ann"), nil)
		erased.Store(true)
		senders.Wait()
		must(t, err)
		wantValues(t, a.want(200).json(), object{"traces": 1})
	}
	for _, table := range []string{"traces", "spans", "chunks", "records", "subjects", "rollups", "chunk_words", "log_words"} {
		fx.Equal(t, "rows in "+table, storedRows(t, d.dir, table), 0)
	}
}
