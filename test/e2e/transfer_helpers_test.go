package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const transferKey = "transfer-redaction-key"

// client runs a command against the daemon.
func (d *daemon) client(name string, args ...string) outcome {
	d.t.Helper()
	return run(d.t, d.t.TempDir(), nil, append([]string{name, "--endpoint", d.url}, args...)...)
}

// exportedFile returns the path of a new export.
func (d *daemon) exportedFile(name string, flags ...string) string {
	d.t.Helper()
	path := filepath.Join(d.t.TempDir(), name)
	d.client("export", append(flags, "-o", path)...).wantExit(d.t, 0)
	return path
}

// exportedLines keeps numbers as they are written, and puts the lines in a fixed order.
func (d *daemon) exportedLines(flags ...string) (lines []object) {
	d.t.Helper()
	for text := range strings.Lines(d.client("export", flags...).wantExit(d.t, 0).stdout) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		var line object
		must(d.t, decoder.Decode(&line))
		lines = append(lines, line)
	}
	identity := func(line object) string {
		return fmt.Sprint(line["signal"], line["trace_id"], line["span_id"], line["id"])
	}
	slices.SortFunc(lines, func(a, b object) int { return strings.Compare(identity(a), identity(b)) })
	return lines
}

// wantSameItems compares two lists, less the named members.
func wantSameItems(t *testing.T, got, want []object, ignored ...string) {
	t.Helper()
	for _, item := range slices.Concat(got, want) {
		for _, name := range ignored {
			delete(item, name)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("%d items, want %d (-want +got):\n%.4000s", len(got), len(want), diff)
	}
}

func (d *daemon) wantTraceIDs(query, want string) {
	d.t.Helper()
	ids := strings.Fields(shortIDs(d.list("/traces?limit=1000"+query), "trace_id"))
	if slices.Sort(ids); strings.Join(ids, " ") != want {
		d.t.Errorf("the traces are %q, want %q", ids, want)
	}
}

func exportedSpanLine(trace int, fields object) string {
	return `{"signal":"span",` + asJSONText(span(trace, 1, fields))[1:] + "\n"
}

func transferFolder(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
