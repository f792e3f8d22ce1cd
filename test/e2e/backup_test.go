package e2e

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func wantBackup(t *testing.T, dir string, args ...string) {
	t.Helper()
	if ended := run(t, dir, nil, append([]string{"backup"}, args...)...); ended.status != 0 {
		t.Errorf("status %d: %s", ended.status, ended.stderr)
	}
}

func TestABackupUnderLoadHoldsAllThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	d, target := startErasing(t, t.TempDir()), filepath.Join(t.TempDir(), "new", "50% of #1?")
	d.storePerson(1, "bob")
	d.eraseSubject("bob")
	var acknowledged sync.Map
	var sent atomic.Int64
	var done atomic.Bool
	var senders sync.WaitGroup
	for range 4 {
		senders.Go(func() {
			for !done.Load() {
				trace := int(sent.Add(1)) + 1
				if a, err := d.try("POST", "/v1/ingest", personBatch(trace, "ann")); err != nil || a.status != 200 {
					t.Errorf("status %d, error %v", a.status, err)
					return
				}
				acknowledged.Store(traceID(trace), true)
			}
		})
	}
	eventually(t, "traces are arriving", func() bool { return sent.Load() > 100 || t.Failed() })
	owed := map[any]bool{}
	for id := range acknowledged.Range {
		owed[id] = true
	}
	wantBackup(t, d.dir, target)
	done.Store(true)
	senders.Wait()

	wantOnlyFiles(t, target, "mcpd.audit.db", "mcpd.db")
	for name, mode := range map[string]os.FileMode{"": 0o700, "mcpd.db": 0o600, "mcpd.audit.db": 0o600} {
		info, err := os.Stat(filepath.Join(target, name))
		must(t, err)
		fx.Equal(t, "mode of "+info.Name(), info.Mode().Perm(), mode)
	}
	folder := filepath.Join(t.TempDir(), "restored")
	must(t, os.Rename(target, folder))
	wantSoundStore(t, folder)
	restored := startErasing(t, folder)
	fx.Equal(t, "audit rows", restored.auditField("", "action"), "erase_subject")
	wantValues(t, restored.get("/audit/verify"), object{"intact": true})
	lines := map[any]int{}
	for _, line := range restored.streamedLines(subjectRoute("ann")) {
		lines[line["trace_id"]]++
		delete(owed, line["trace_id"])
	}
	fx.Equal(t, "acknowledged traces that are missing", owed, nil)
	scores := lines[nil] // they name only a span
	delete(lines, nil)
	fx.Equal(t, "scores", scores, len(lines))
	for _, n := range lines {
		fx.Equal(t, "signals of a request", n, 6)
	}
}

func TestErasuresAreReplayedOnARestoredBackup(t *testing.T) {
	t.Parallel()
	d, target := startErasing(t, t.TempDir()), t.TempDir()
	for i, person := range []string{"ann", "bob", "cy"} {
		d.ingest(personBatch(i+1, person))
	}
	wantBackup(t, d.dir, target)
	d.eraseSubject("ann")
	d.call("DELETE", "/v1/api/traces/"+traceID(2), nil).want(200)
	export := filepath.Join(t.TempDir(), "default.jsonl")
	fx.Equal(t, "status of the export", run(t, d.dir, nil, "export", "--all", "--endpoint="+d.url, "-o", export).status, 0)

	restored := startErasing(t, target)
	fx.Equal(t, "traces restored", len(restored.list("/traces")), 3)
	ended := run(t, target, nil, "erase", "--endpoint="+restored.url, "--replay", export)
	fx.Equal(t, "status of the replay: "+ended.stderr, ended.status, 0)
	fx.Equal(t, "signals", restored.streamedLines("/v1/api/export"), d.streamedLines("/v1/api/export"))
}

func TestABackupFindsAStoppedStoreByFlagVariableOrConfig(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir(), "--data=traces.sqlite")
	d.stop()
	wantBackup(t, d.dir, "--data=traces.sqlite", "by-flag")
	wantBackup(t, d.dir, "--config="+writeFile(t, d.dir, "config.json", `{"data": "traces.sqlite"}`), "file:by-config")
	fx.Equal(t, "status", run(t, d.dir, []string{"MCPD_DATA=traces.sqlite"}, "backup", "by-variable").status, 0)
	for _, target := range []string{"by-flag", "file:by-config", "by-variable"} {
		wantOnlyFiles(t, filepath.Join(d.dir, target), "traces.audit.sqlite", "traces.sqlite")
	}
}

func TestAFailedBackupSaysWhyAndLeavesNothing(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir())
	d.stop()
	wantFailure := func(want string, args ...string) {
		t.Helper()
		ended := run(t, d.dir, nil, append([]string{"backup"}, args...)...)
		fx.Equal(t, "it failed, and claimed no copy", ended.status > 0 && ended.stdout == "", true)
		wantText(t, ended.stderr, want)
	}
	wantFailure("no store to copy (see --data)", "--data=missing.db", "copy")
	wantFailure("a backup replaces nothing", ".")
	wantFailure("not a directory", "daemon.log/copy")
	wantOnlyFiles(t, d.dir, "daemon.log", "mcpd.audit.db", "mcpd.db")

	auditPath := filepath.Join(d.dir, "mcpd.audit.db")
	must(t, os.Rename(auditPath, auditPath+".sound"))
	writeFile(t, d.dir, "mcpd.audit.db", fillerText(1, 200))
	wantFailure("mcpd.audit.db: file is not a database", "copy")
	wantOnlyFiles(t, filepath.Join(d.dir, "copy"))

	must(t, os.Rename(auditPath+".sound", auditPath))
	must(t, os.Chmod(writeFile(t, filepath.Join(d.dir, "copy"), "mcpd.db.partial", "left by a backup that was killed"), 0o644))
	wantBackup(t, d.dir, "copy")
	wantOnlyFiles(t, filepath.Join(d.dir, "copy"), "mcpd.audit.db", "mcpd.db")
	info, err := os.Stat(filepath.Join(d.dir, "copy", "mcpd.db"))
	must(t, err)
	fx.Equal(t, "mode", info.Mode().Perm(), 0o600)
}
