package e2e

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/test/databases"
)

func TestARoleServesOnlyItsOwnRoutesAndMakesNoFiles(t *testing.T) {
	t.Parallel()
	c := newCluster(t, sharedServices(t), nil)
	r := c.startReplica()
	get := func(client *http.Client, url string) answer {
		return c.operator.send(client, "GET", url, "", nil)
	}
	get(r.portal, r.internal+"/broker/v1/admin/systems").is("404 not_found")
	get(r.portal, r.broker+"/admin/v1/servers").is("404 not_found")
	get(http.DefaultClient, r.brokerProcess.public+"/mcp").is("404 not_found")
	for role, p := range map[string]*process{"gateway": {daemon: r.daemon, public: r.public}, "broker": r.brokerProcess} {
		get(http.DefaultClient, p.public+"/readyz").is("ok")
		expect(t, "exit status", p.stop(), 0)
		files, err := os.ReadDir(filepath.Join(p.dir, "gw"))
		must(t, err)
		expect(t, "files of the "+role, len(files), len(filesOfRole[role]))
	}

	for _, name := range filesOfRole["gateway"] {
		dir := c.folderOf("gateway")
		must(t, os.Remove(filepath.Join(dir, "gw", name)))
		out := run(t, dir, nil, c.flagsOf("gateway", "--listen=127.0.0.1:0", "--grpc-listen=off", "--gateway-broker-url="+r.broker)...)
		if out.status != 1 || !strings.Contains(out.stderr, name) || !strings.Contains(out.stderr, "mcpd gateway init") {
			t.Errorf("without %s: %+v", name, out)
		}
	}
}

func TestLayoutSettingsThatStopStartUp(t *testing.T) {
	t.Parallel()
	base := []string{"--gateway-public-url=https://mcp.test", "--gateway-issuer=https://id.test", "--gateway-allowed-clients=agent"}
	const bao = "--gateway-openbao-token-file=token --gateway-openbao-url="
	for flags, want := range map[string]string{
		"--gateway-roles=gateway,admin":                    `not "admin"`,
		"--gateway-roles=gateway":                          "also needs gateway.database_url, gateway.redis_url, gateway.broker_url, --postgres-url or",
		"--gateway-roles=broker":                           "gateway.redis_url, gateway.openbao_url,",
		"--gateway-roles=portal":                           "gateway.gateway_url, gateway.broker_url, gateway.portal_client_secret,",
		bao + "https://bao.test --gateway-roles=gateway":   "only a process with the broker's role",
		bao + "http://bao.test":                            "gateway.openbao_url must be HTTPS",
		bao + "https://ops:planted@bao.test/v1":            "gateway.openbao_url takes an origin",
		"--gateway-openbao-url=https://bao.test":           "go together",
		"--gateway-broker-url=http://127.0.0.1:8443":       "gateway.broker_url must be the HTTPS address",
		"--gateway-redis-url=cache.test:6379":              "gateway.redis_url must be a URL like redis://",
		"--gateway-database-url=mysql://u:planted@db.test": "gateway.database_url must be a URL like postgres://",
	} {
		if out := run(t, t.TempDir(), nil, slices.Concat(base, strings.Fields(flags))...); out.status == 0 || !strings.Contains(out.stderr, want) || strings.Contains(out.stderr, "planted") {
			t.Errorf("%s: %+v, want %q", flags, out, want)
		}
	}
}

func TestTheInternalCAIsReplacedUnderRunningRoles(t *testing.T) {
	t.Parallel()
	r, server := newCluster(t, sharedServices(t), nil).startReplica(), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	old, next := r.keys, keyfiles.Dir(t.TempDir())
	expect(t, "init", run(t, r.dir, nil, "gateway", "init", "--gateway-dir="+string(next)).status, 0)
	handOut := func(name string, from ...keyfiles.Dir) {
		var text []byte
		for _, dir := range from {
			part, err := os.ReadFile(dir.Path(name))
			must(t, err)
			text = append(text, part...)
		}
		for _, dir := range []string{r.dir, r.brokerProcess.dir} {
			must(t, os.Rename(writeFile(t, dir, name, string(text)), filepath.Join(dir, "gw", name)))
		}
	}
	// Each question takes a new connection.
	isAdmitted := func(pairFrom keyfiles.Dir) (admitted []bool) {
		config, err := pairFrom.TLS(identity.PortalRole)
		must(t, err)
		must(t, errors.Join(keyfiles.AddRoots(config.RootCAs, old.Path("ca.crt")), keyfiles.AddRoots(config.RootCAs, next.Path("ca.crt"))))
		for _, port := range []string{r.internal, r.broker} {
			response, err := (&http.Client{Transport: &http.Transport{TLSClientConfig: config}}).Get(port)
			if admitted = append(admitted, err == nil); err == nil {
				_ = response.Body.Close()
			}
		}
		return admitted
	}

	handOut("ca.crt", old, next)
	for _, name := range []string{"mcp-gateway.crt", "mcp-gateway.key", "mcp-credential-broker.crt", "mcp-credential-broker.key"} {
		handOut(name, next)
	}
	expect(t, "old and new pairs, under both roots", slices.Concat(isAdmitted(old), isAdmitted(next)), []bool{true, true, true, true})
	handOut("ca.crt", next)
	expect(t, "and under the new one", slices.Concat(isAdmitted(old), isAdmitted(next)), []bool{false, false, true, true})

	r.brokerProcess.stop() // so that the gateway must connect anew
	r.brokerProcess.startAgain()
	r.callTool(r.user, "jira__echo", nil).is("ok")
}

func TestOneProcessTakesPostgresAloneAndWarnsOfWhatReplicasWouldLack(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, object{"database_url": databases.Postgres(t)}), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	expect(t, "exit status", r.stop(), 0)
	r.restart()
	r.callTool(r.user, "jira__echo", nil).is("ok")
	expect(t, "warnings of new keys, and of no Redis", []int{strings.Count(r.log(), "made new keys"), strings.Count(r.log(), "without gateway.redis_url")}, []int{1, 2})
	if _, err := os.Stat(r.keys.Path("gateway.db")); err == nil {
		t.Error("there is a gateway.db")
	}
}
