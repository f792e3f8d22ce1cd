package e2e

import (
	"encoding/json"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The gaps, which docs/gateway-servers.md explains too.
const (
	tasksScenarios = "tasks-" // the extension is not offered
	// The suite has the server announce a tool that it has already, and the gateway announces only a real change.
	unchangedToolsWarning = "WARNING sep-2575-server-sends-tools-list-changed-on-subscription:"
)

// conformance runs the official suite, and returns each scenario's checks that failed or warned.
func conformance(t *testing.T, revision, endpoint string) map[string][]string {
	dir := t.TempDir()
	output, _ := outsideProgram(t, "--import=./node20.js", "node_modules/@modelcontextprotocol/conformance/dist/index.js",
		"server", "--url="+endpoint, "--requirements="+revision, "--output-dir="+dir, "--timeout=120000").CombinedOutput() // its files say more than its status
	files, _ := filepath.Glob(filepath.Join(dir, "*", "checks.json"))
	if len(files) < 30 {
		t.Fatalf("the suite ran %d scenarios:\n%s", len(files), output)
	}
	problems := map[string][]string{}
	for _, file := range files {
		var checks []struct{ ID, Status, ErrorMessage string }
		text, err := os.ReadFile(file)
		must(t, err)
		must(t, json.Unmarshal(text, &checks))
		scenario := regexp.MustCompile(`^server-(.*)-\d{4}-\d\d-\d\dT`).FindStringSubmatch(filepath.Base(filepath.Dir(file)))[1]
		problems[scenario] = nil
		for _, check := range checks {
			if check.Status == "FAILURE" || check.Status == "WARNING" {
				problems[scenario] = append(problems[scenario], check.Status+" "+check.ID+": "+check.ErrorMessage)
			}
		}
	}
	return problems
}

// behindGateway admits a server, and returns an endpoint that adds the user's token, since the suite sends none.
func behindGateway(t *testing.T, server string) string {
	front := httptest.NewUnstartedServer(nil)
	origin := "http://" + front.Listener.Addr().String()
	r := startRig(t, object{"allowed_origins": []string{origin}})
	r.admit("suite", server, permitAll, nil)
	gateway, err := url.Parse(r.public)
	must(t, err)
	proxy := &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(p *httputil.ProxyRequest) {
		p.SetURL(gateway)
		p.Out.Header.Set("Authorization", "Bearer "+r.user)
	}}
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex() // or net/http closes the request's body under the proxy when a stream begins
		proxy.ServeHTTP(w, request)
	})
	front.Start()
	t.Cleanup(func() { _ = front.Config.Close() })
	return origin + "/s/suite/mcp"
}

func TestGatewayConformance(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "everything-server")
	build := exec.Command("go", "build", "-o", program, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the Go SDK's conformance server: %v\n%s", err, output)
	}
	for revision, mode := range map[string]string{"2025-11-25": "-stateless=false", stateless: "-stateless=true"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			start := func() string {
				return "http://" + serveOutside(t, exec.CommandContext(t.Context(), program, mode, "-http="+freeAddress(t))) + "/mcp"
			}
			direct, through := conformance(t, revision, start()), conformance(t, revision, behindGateway(t, start()))
			expect(t, "scenarios", slices.Sorted(maps.Keys(through)), slices.Sorted(maps.Keys(direct)))
			maps.DeleteFunc(through, func(scenario string, _ []string) bool { return strings.HasPrefix(scenario, tasksScenarios) })
			for scenario, problems := range through {
				problems = slices.DeleteFunc(problems, func(problem string) bool { return strings.HasPrefix(problem, unchangedToolsWarning) })
				if len(problems) > 0 || slices.ContainsFunc(direct[scenario], func(problem string) bool { return strings.HasPrefix(problem, "FAILURE") }) {
					t.Errorf("%s: %q; directly: %q", scenario, problems, direct[scenario])
				}
			}
			t.Logf("%d scenarios, beside %d of the tasks extension", len(through), len(direct)-len(through))
		})
	}
}
