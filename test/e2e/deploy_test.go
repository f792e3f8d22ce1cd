package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// deployTool runs helm or docker-compose, neither of which needs an engine or a cluster to render its files.
func deployTool(t *testing.T, name string, args ...string) (output string, err error) {
	t.Helper()
	path, err := filepath.Abs("../../.tools/deploy/bin/" + name)
	if _, missing := os.Stat(path); err != nil || missing != nil {
		t.Skipf("skipping %s, which test/run installs with micromamba", name)
	}
	tool := exec.Command(path, args...)
	tool.Dir = "../../deploy"
	text, err := tool.CombinedOutput()
	return string(text), err
}

func rendered(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := deployTool(t, name, args...)
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return output
}

// wantSafeSettings has mcpd itself read what a deployment gives it, beside what the image sets.
func wantSafeSettings(t *testing.T, backend string, env []string, flags ...string) {
	t.Helper()
	resolved := run(t, t.TempDir(), append(env, "MCPD_LISTEN=0.0.0.0:4318"), append([]string{"config"}, flags...)...)
	if resolved.status != 0 || !strings.Contains(strings.ToLower(resolved.stdout), backend) {
		t.Fatalf("want %s, got %+v", backend, resolved)
	}
	for line := range strings.Lines(resolved.stdout) {
		if strings.HasPrefix(line, "warning:") && !strings.Contains(line, "TLS") {
			t.Error(line)
		}
	}
}

var deployedBackends = []string{"sqlite", "postgres", "clickhouse"}

func TestEachComposeFileGivesSettingsThatMcpdTakes(t *testing.T) {
	t.Parallel()
	keys := filepath.Join(t.TempDir(), "keys")
	must(t, exec.Command("../../deploy/compose/make-env", keys).Run())
	if exec.Command("../../deploy/compose/make-env", keys).Run() == nil {
		t.Error("make-env replaced the keys")
	}
	provider := writeFile(t, t.TempDir(), "provider", `MCPD_GATEWAY_PUBLIC_URL=https://mcp.example.com
		MCPD_GATEWAY_ISSUER=https://id.example.com
		MCPD_GATEWAY_ALLOWED_CLIENTS=agent
		MCPD_GATEWAY_PORTAL_CLIENT_SECRET=secret`)
	for _, backend := range append(deployedBackends, "gateway") {
		var project struct {
			Services map[string]struct{ Environment map[string]string }
		}
		must(t, json.Unmarshal([]byte(rendered(t, "docker-compose", "--env-file", keys, "--env-file", provider,
			"-f", "compose/"+backend+".yaml", "config", "--format=json")), &project))
		var env []string
		for name, value := range project.Services["mcpd"].Environment {
			env = append(env, name+"="+value)
		}
		wantSafeSettings(t, backend, env)
	}
}

func TestTheChartGivesSettingsThatMcpdTakes(t *testing.T) {
	t.Parallel()
	for _, backend := range deployedBackends {
		secrets := t.TempDir()
		for _, name := range []string{"ingest-key", "read-key", "admin-key", "redact-key"} {
			writeFile(t, secrets, name, strings.Repeat(name, 4))
		}
		writeFile(t, secrets, "database-url", backend+"://mcpd@127.0.0.1/mcpd")
		writeFile(t, secrets, "runs-postgres-url", "postgres://mcpd@127.0.0.1/mcpd")
		values := []string{"helm/mcpd", "--set=image=mcpd:1,secret=keys,runs=true,settings.retention_days=30,networkPolicy.egress[0].ports[0].port=5432,backend=" + backend}
		rendered(t, "helm", append([]string{"lint", "--strict"}, values...)...)

		manifests := yaml.NewDecoder(bytes.NewBufferString(rendered(t, "helm", append([]string{"template"}, values...)...)))
		var manifest struct{ Data map[string]string }
		for manifest.Data == nil {
			must(t, manifests.Decode(&manifest))
		}
		config := strings.ReplaceAll(manifest.Data["mcpd.json"], "/run/secrets/mcpd", secrets)
		wantSafeSettings(t, backend, nil, "--config="+writeFile(t, secrets, "mcpd.json", config))
	}
}

func TestTheChartRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	for values, cause := range map[string]string{
		"image=mcpd:1":                              "secret",
		"image=mcpd:1,secret=keys,replicas=2":       "one replica",
		"image=mcpd:1,secret=keys,backend=postgres": "reaches the database",
		"image=mcpd:1,secret=keys,replica=2":        "replica",
		"image=mcpd:1,secret=keys,settings.gateway.public_url=https://mcp.example.com": "settings.gateway",
	} {
		if output, err := deployTool(t, "helm", "template", "helm/mcpd", "--set="+values); err == nil || !strings.Contains(output, cause) {
			t.Errorf("%s: error %v, want one about %q: %.300s", values, err, cause, output)
		}
	}
}
