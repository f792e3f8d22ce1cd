package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// The page's comments are what its commands print.
func TestTheWorkedExampleOfRunsPrintsWhatItSays(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/runs.md")
	must(t, err)
	var script, want string
	for _, block := range regexp.MustCompile("(?s)```bash\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		script += block[1]
	}
	for _, comment := range regexp.MustCompile(`(?m)^# (.*\n)`).FindAllStringSubmatch(script, -1) {
		want += comment[1]
	}
	wantText(t, want, `"status":"succeeded"`)
	shell := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
	shell.Env = append(os.Environ(), "api="+startWithRuns(t).url+"/v1/api", "no_proxy=*")
	got, err := shell.CombinedOutput()
	fx.Equal(t, "what it prints", string(got), want)
	must(t, err)
}
