package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// awaitSweep returns the nth line of a JSON log that tells of a sweep of the project.
func (d *daemon) awaitSweep(project string, nth int) object {
	d.t.Helper()
	var sweeps []object
	eventually(d.t, "a sweep of "+project+" is logged", func() bool {
		sweeps = nil
		for text := range strings.Lines(d.log()) {
			var line object
			if strings.Contains(text, "retention removed old data") && json.Unmarshal([]byte(text), &line) == nil && line["project"] == project {
				sweeps = append(sweeps, line)
			}
		}
		return len(sweeps) >= nth
	})
	return sweeps[nth-1]
}

func TestRetentionCoversOnlyTheProjectsThatAreNamed(t *testing.T) {
	t.Parallel()
	want := map[string][]string{
		"zmain": {"1", "20"}, "inherits": {"1", "20"}, "brief": {"1"}, "long": {"1", "20", "40"},
		"forever": {"1", "20", "40", "400"}, "unnamed": {"1", "20", "40", "400"},
	}
	d := startErasing(t, t.TempDir())
	for project := range want {
		for _, days := range []int{1, 20, 40, 400} {
			d.restoreLines(project, agedLine("span", float64(days), span(days, 1, object{"name": fmt.Sprint(days)})))
		}
	}
	audited := d.auditField("project=zmain", "hash")
	d.stop()

	flags := []string{"--project=zmain", "--retention-days=30", "--log-format=json", "--config=" + writeFile(t, d.dir, "config.json",
		`{"projects": {"inherits": {}, "brief": {"retention_days": 1.5}, "long": {"retention_days": 90}, "forever": {"retention_days": 0}}}`)}
	d = startErasing(t, d.dir, flags...)
	d.awaitSweep("zmain", 1) // projects are swept in order
	fx.Equal(t, "audit rows", d.auditField("project=zmain", "hash"), audited)
	for project, ages := range want {
		fx.Equal(t, "ages left in "+project, slices.Sorted(slices.Values(columnOf(d.list("/traces?project="+project), "name"))), ages)
	}
	wantText(t, configuredAs(t, d.dir, nil, flags...),
		"30 days in zmain, checked every 1h", "30 days in inherits", "1.5 days in brief", "90 days in long", "retention none")
}

func TestWhatAgesByWhat(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir())
	lines := []object{
		agedLine("span", 9, span(1, 1, object{"user_id": "ann", "started_at": daysBefore(0), "input": "expired"})),
		agedLine("span", 0, span(2, 2, object{"started_at": daysBefore(9)})),
		agedLine("span", 9, span(3, 3, nil)), agedLine("span", 0, span(3, 4, nil)),
	}
	for id, age := range map[string]struct{ received, made float64 }{"came early": {9, 0}, "made early": {0, 9}} {
		for kind, fields := range map[string]object{
			"log": {"message": "m"}, "metric": {"name": "m", "value": 1}, "score": {"name": "s", "value": 1},
			"feedback": {"comment": "c"}, "aspect_note": {"aspect": "goal", "text": "t"},
		} {
			fields["id"], fields["trace_id"], fields["timestamp"] = id, traceID(1), daysBefore(age.made)
			lines = append(lines, agedLine(kind, age.received, fields))
		}
	}
	d.restoreLines("default", lines...)
	d.stop()
	wantText(t, configuredAs(t, d.dir, nil), "retention none: everything is kept")

	d = startErasing(t, d.dir, "--retention-days=7", "--log-format=json")
	wantValues(t, d.awaitSweep("default", 1), object{"traces": 1, "spans": 1, "logs": 1, "metrics": 1, "scores": 1, "feedback": 1, "aspect_notes": 1})
	fx.Equal(t, "spans left", slices.Sorted(slices.Values(columnOf(d.list("/spans"), "span_id"))), []string{spanID(2), spanID(3), spanID(4)})
	wantSoundStore(t, d.dir)

	outlived := map[any]any{}
	for _, line := range d.streamedLines(subjectRoute("ann")) {
		outlived[line["signal"]] = line["id"]
	}
	fx.Equal(t, "records that outlived Ann's trace", outlived, map[any]any{
		"log": "made early", "metric": "made early", "score": "came early", "feedback": "came early", "aspect_note": "came early",
	})
	wantValues(t, d.eraseSubject("ann"), object{"traces": 0, "deleted": 4, "aspect_notes_erased": 1})
	fx.Equal(t, "signals left", d.heldKinds(), map[string]int{"span": 3})
}

func TestSweepsRecurAndTheirSpaceIsReused(t *testing.T) {
	t.Parallel()
	const traces = 200
	d := startErasing(t, t.TempDir(), "--retention-days=0.5", "--retention-interval=20ms")
	var pages []int
	for round := range 6 {
		var lines []object
		for n := round*traces + 1; n <= (round+1)*traces; n++ {
			lines = append(lines, agedLine("span", 1, span(n, 1, object{"input": fillerText(n, 200)})))
		}
		d.restoreLines("default", lines...)
		eventually(t, "the round is swept", func() bool { return len(d.list("/traces?limit=1")) == 0 })
		pages = append(pages, filePages(t, d.dir))
	}
	if pages[5] > 2*pages[0] {
		t.Errorf("pages after each of six equal rounds: %v", pages)
	}
}

func TestAReloadChangesTheWindow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := startErasing(t, dir, "--retention-interval=20ms", "--log-format=json", "--config="+writeFile(t, dir, "config.json", `{}`))
	d.restoreLines("default", agedLine("span", 3, span(1, 1, nil)), agedLine("span", 1, span(2, 1, nil)))
	writeFile(t, dir, "config.json", `{"retention_days": 2}`)
	d.signal(syscall.SIGHUP)
	wantValues(t, d.awaitSweep("default", 1), object{"traces": 1})
}

func TestABadWindowIsRefusedAtStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for flag, want := range map[string]string{
		"--retention-days=-1":     "--retention-days must be a number of days",
		"--retention-days=NaN":    "--retention-days",
		"--retention-days=1e9":    "up to 36500",
		"--retention-interval=0s": "want a duration",
		"--config=" + writeFile(t, dir, "config.json", `{"projects": {"a": {"retention_days": -2}}}`): "projects.a.retention_days",
	} {
		wantText(t, refusedStart(t, dir, nil, flag), want)
	}
}

func filePages(t *testing.T, dir string) (pages int) {
	t.Helper()
	db := openDatabase(t, filepath.Join(dir, "mcpd.db"))
	defer db.Close()
	must(t, db.QueryRow("PRAGMA page_count").Scan(&pages))
	return pages
}
