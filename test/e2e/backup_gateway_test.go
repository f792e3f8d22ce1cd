package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAGatewayIsRestoredFromABackupAndItsKeys(t *testing.T) {
	t.Parallel()
	live, copies, keys := startRig(t, nil), t.TempDir(), t.TempDir()
	server, origin := startKeptServers(t)
	kept := approveSomeOfEverything(live, origin)
	wantText(t, run(t, live.dir, nil, "backup", "--config=config.json", copies).stdout, "The gateway's keys are not copied")
	wantOnlyFiles(t, copies, "gateway.db", "mcpd.audit.db", "mcpd.db")
	copies = t.TempDir()
	wantBackup(t, live.dir, "--gateway-dir=gw", "--gateway-keys-to="+keys, copies)
	wantOnlyFiles(t, copies, "gateway.db", "mcpd.audit.db", "mcpd.db")
	for _, path := range []string{filepath.Join(copies, "gateway.db"), filepath.Join(keys, "master.key"), filepath.Join(keys, "secret/mcp/service-accounts/build")} {
		info, err := os.Stat(path)
		must(t, err)
		expect(t, "mode of "+path, info.Mode().Perm(), 0o600)
	}

	restored := rigOn(t, portableStore{dir: copies})
	must(t, os.CopyFS(string(restored.keys), os.DirFS(keys)))
	must(t, os.Rename(filepath.Join(copies, "gateway.db"), restored.keys.Path("gateway.db")))
	restored.restart()
	restored.portal = live.portal // whose certificate is of the earlier CA
	wantCallsToGoOn(restored, server, kept)
	expect(t, "it warns of a new key", strings.Contains(restored.log(), "made a new master.key"), false)

	restored.stop()
	must(t, os.Remove(restored.keys.Path("master.key")))
	restored.restart()
	wantText(t, restored.log(), "made a new master.key")
	restored.callTool(restored.user, "wiki__echo", nil).is("tool credential_required")
	must(t, os.Rename(filepath.Join(keys, "master.key"), restored.keys.Path("master.key")))
	restored.callTool(restored.user, "wiki__echo", nil).is("ok")
}

func TestABackupSaysWhatItLacksOfAGateway(t *testing.T) {
	t.Parallel()
	r := startRig(t, nil)
	r.stop()
	const server = "postgres://db.test/mcpd" // never dialled
	elsewhere := writeFile(t, r.dir, "elsewhere.json", `{"gateway": {"dir": "elsewhere"}}`)
	for _, c := range []struct {
		says   string
		copies []string // none if it fails
		flags  []string
	}{
		{"no gateway to copy (see --gateway-dir)", nil, []string{"--gateway-dir=missing"}},
		{"no keys to copy", nil, []string{"--gateway-keys-to=keys"}},
		{"a backup replaces nothing", nil, []string{"--gateway-dir=gw", "--gateway-keys-to=gw"}},
		{"the gateway is not copied", []string{"mcpd.audit.db", "mcpd.db"}, []string{"--config=" + elsewhere}},
		{"connections are in Postgres", []string{"mcpd.audit.db", "mcpd.db"}, []string{"--gateway-dir=gw", "--gateway-database-url=" + server}},
		{"traces are in a database server", []string{"gateway.db"}, []string{"--gateway-dir=gw", "--postgres-url=" + server}},
	} {
		target := t.TempDir()
		ended := run(t, r.dir, nil, append([]string{"backup", target}, c.flags...)...)
		wantText(t, ended.stdout+ended.stderr, c.says)
		expect(t, c.says+": it failed", ended.status != 0, c.copies == nil)
		wantOnlyFiles(t, target, c.copies...)
	}
}
