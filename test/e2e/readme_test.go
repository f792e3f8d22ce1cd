package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestTheReadmesFirstTraceIsRecentRedactedAuditedAndErased(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../README.md")
	must(t, err)
	script := regexp.MustCompile("(?s)```sh\n(curl .*?)```").FindStringSubmatch(string(page))
	if script == nil {
		t.Fatal("the README sends no trace")
	}
	// The UI opens on the last week, and would show nothing of a fixed date.
	recent := "q=tuesday&from=" + time.Now().UTC().Add(-time.Hour).Format(time.RFC3339)
	shell := exec.CommandContext(t.Context(), "sh", "-ec", strings.NewReplacer("localhost:4318", start(t).url, "q=tuesday", recent).Replace(script[1]))
	shell.Env = append(os.Environ(), "no_proxy=*")
	printed, err := shell.CombinedOutput()
	must(t, err)
	for _, want := range []string{`"models":["gpt-4o-mini"]`, `"api_key":"[redacted]"`, `"user_id":"sha256:`, `"action":"get_trace"`, `"traces":1`} {
		wantText(t, string(printed), want)
	}
	if strings.Contains(string(printed), `"items":[]`) {
		t.Errorf("a list was empty: %s", printed)
	}
}
