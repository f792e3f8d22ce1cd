package e2e

import (
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheQueryingPagesExamplesFindSomethingInTheDemo(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/querying.md")
	must(t, err)
	var paths []string
	for _, found := range regexp.MustCompile(`curl "\$api(.*?)"`).FindAllStringSubmatch(string(page), -1) {
		paths = append(paths, found[1])
	}
	_, searches, _ := strings.Cut(string(page), "| `q` | Finds |")
	for _, found := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(searches, -1) {
		paths = append(paths, "/traces?q="+url.QueryEscape(found[1]))
	}
	if len(paths) < 10 {
		t.Fatalf("only these examples were read: %q", paths)
	}
	d := launch(t, t.TempDir(), []string{"TMPDIR=" + t.TempDir()}, "demo", "--listen=127.0.0.1:0", "--grpc-listen=off")
	for _, path := range paths {
		if len(d.list(path)) == 0 {
			t.Errorf("%s finds nothing", path)
		}
	}
}
