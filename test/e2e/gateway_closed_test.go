package e2e

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"testing"
)

func TestGatewayFailsClosedWhileItCannotReadItsDatabase(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	db, err := sql.Open("sqlite", filepath.Join(r.dir, "gw", "gateway.db")+"?_pragma=busy_timeout(30000)")
	must(t, err)
	defer db.Close()
	const refused = "503 upstream_unavailable"
	without := func(table string, meanwhile func()) {
		before := len(server.calls())
		_, err := db.Exec("ALTER TABLE " + table + " RENAME TO away")
		must(t, err)
		meanwhile()
		expect(t, "Retry-After", r.callTool(r.user, "jira__echo", nil).is(refused).header.Get("Retry-After"), "1")
		expect(t, "calls without "+table, len(server.calls()), before)
		_, err = db.Exec("ALTER TABLE away RENAME TO " + table)
		must(t, err)
		eventually(t, "calls pass again", func() bool { return r.callTool(r.user, "jira__echo", nil).verdict() == "ok" })
	}
	without("broker_systems", func() {})
	without("gateway_revision", func() { // and so without the kill switches
		eventually(t, "it is not ready", func() bool { return r.send(http.DefaultClient, "GET", r.public+"/readyz", "", nil).status == 503 })
		r.rpc(r.user, "/mcp", "tools/list", nil).is(refused)
		r.asUser("ada", "GET", "/user/v1/catalog", nil).is(refused)
	})
}

func TestGatewayFailsClosedWithoutTheProvidersKeys(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, object{"jwks_max_age": "2s"}), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	r.providerIsDown.Store(true)
	eventually(t, "the keys are too old", func() bool { return r.rpc(r.user, "/mcp", "tools/list", nil).status != 200 })
	expect(t, "Retry-After", r.callTool(r.user, "jira__echo", nil).is("503 upstream_unavailable").header.Get("Retry-After"), "1")
	expect(t, "calls", len(server.calls()), 0)
	r.providerIsDown.Store(false)
	eventually(t, "calls pass again", func() bool { return r.callTool(r.user, "jira__echo", nil).verdict() == "ok" })
}
