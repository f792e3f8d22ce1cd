package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func TestExportHasAFlagForEveryFilter(t *testing.T) {
	t.Parallel()
	queries := make(chan string, 1)
	recorder := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { queries <- r.URL.RawQuery }))
	defer recorder.Close()
	filters := 0
	for _, op := range accessOperations(t) {
		for _, parameter := range op.Parameters {
			if op.ID != "export" || parameter.Name == "project" {
				continue
			}
			filters++
			flag, value := "--"+strings.ReplaceAll(parameter.Name, "_", "-"), "0"
			switch parameter.Name {
			case "q":
				flag = "--search"
			case "status":
				value = "error"
			}
			run(t, t.TempDir(), []string{"MCPD_ENVIRONMENT=unseen", "MCPD_ALL=true"}, "export", "--endpoint", recorder.URL, flag, value).wantExit(t, 0)
			if query := <-queries; query != parameter.Name+"="+value {
				t.Errorf("%s sent %q", flag, query)
			}
		}
	}
	if filters == 0 {
		t.Error("the route has no filters")
	}
}

func TestExportWritesAPrivateFileInTheFormatOfItsName(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(fullBatch())
	d.ingest(object{"spans": []object{span(2, 1, object{"input": "a needle"})}})
	if got := shortIDs(d.exportedLines("-q", "needle"), "trace_id"); got != "2" {
		t.Errorf("the filter passed %q", got)
	}
	for path, magic := range map[string]string{
		d.exportedFile("a.jsonl"): `{"signal":`, d.exportedFile("a.jsonl.gz"): "\x1f\x8b", d.exportedFile("a.PARQUET"): "PAR1",
		d.exportedFile("a.parquet", "--format=jsonl"): `{"signal":`, d.exportedFile("table", "--format=parquet"): "PAR1",
	} {
		content, err := os.ReadFile(path)
		must(t, err)
		info, err := os.Stat(path)
		must(t, err)
		if beside := transferFolder(t, filepath.Dir(path)); !strings.HasPrefix(string(content), magic) || info.Mode() != 0o600 || len(beside) != 1 {
			t.Errorf("%v has mode %v and begins with %.10q", beside, info.Mode(), content)
		}
	}
	rows, err := parquet.ReadFile[struct {
		Signal string `parquet:"signal"`
	}](d.exportedFile("signals.parquet"))
	if must(t, err); len(rows) != len(d.exportedLines()) {
		t.Errorf("the table has the rows %v", rows)
	}
}

func TestACutOffExportLeavesNoFile(t *testing.T) {
	t.Parallel()
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, exportedSpanLine(1, nil))
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}))
	defer failing.Close()
	dir := t.TempDir()
	earlier := writeFile(t, dir, "earlier.jsonl", "an earlier export")
	for _, name := range []string{"new.jsonl", "new.jsonl.gz", "new.parquet", "earlier.jsonl", "-"} {
		run(t, dir, nil, "export", "--endpoint", failing.URL, "-o", name).wantExit(t, 1, "cut off after 1 line")
	}
	content, err := os.ReadFile(earlier)
	if left := transferFolder(t, dir); !slices.Equal(left, []string{"earlier.jsonl"}) || string(content) != "an earlier export" {
		t.Errorf("left %v, and %q in the earlier file (%v)", left, content, err)
	}
}

func TestClientsRefuseWrongUsage(t *testing.T) {
	t.Parallel()
	d := start(t)
	for args, message := range map[string]string{
		"export --all --tag=a":        "takes no filter",
		"export --all -o a.parquet":   "only as JSON Lines",
		"export -o a.parquet.gz":      "compressed within",
		"export --format=csv":         "--format",
		"export --user-id=":           "--user-id is empty",
		"export --min-score=high":     "--min-score",
		"import":                      "file",
		"import --project=a\x01 file": "--project",
		"erase ann --project=":        "--project is empty",
		"export --project=":           "--project is empty",
		"erase":                       "either a user id or --replay",
		"erase ann --replay=log":      "either a user id or --replay",
	} {
		words := strings.Fields(args)
		d.client(words[0], words[1:]...).wantExit(t, 2, message)
	}
}
