package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/test/databases"
)

// filesOfRole are all that docs/gateway-production.md gives each.
var filesOfRole = map[string][]string{
	"gateway": {"ca.crt", "mcp-gateway.crt", "mcp-gateway.key", "signing.jwks", "session.key"},
	"broker":  {"ca.crt", "mcp-credential-broker.crt", "mcp-credential-broker.key"},
	"portal":  {"ca.crt", "mcp-portal-bff.crt", "mcp-portal-bff.key", "session.key"},
}

// services are what the separate layout runs on.
type services struct {
	postgres, redis string
	vault           databases.Vault
}

func sharedServices(t *testing.T) services {
	return services{databases.Postgres(t), databases.Redis(t), databases.OpenBao(t)}
}

// cluster is the separate layout. Its folder is the operator's, with every key, and no process runs there.
type cluster struct {
	services
	publicURL string
	operator  *rig
}

// process is one role, in a folder of its own.
type process struct {
	*daemon
	flags            []string
	public, internal string
}

// replica is a gateway and the broker that it calls.
type replica struct {
	*rig
	brokerProcess *process
}

func newCluster(t *testing.T, s services, settings object) cluster {
	t.Helper()
	// The name is never dialled. It keeps apart the tests that share a Redis.
	name := "https://" + strings.ToLower(rand.Text()) + ".test"
	operator := prepareRig(t, merged(object{"public_url": name, "listen": "127.0.0.1:0", "database_url": s.postgres, "redis_url": s.redis}, settings))
	expect(t, "init", run(t, operator.dir, nil, "gateway", "init", "--config=config.json").status, 0)
	operator.portal = operator.holding(identity.PortalRole)
	return cluster{s, name, operator}
}

func (c cluster) folderOf(role string) string {
	t, dir := c.operator.t, c.operator.t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "gw"), 0o700))
	for _, name := range filesOfRole[role] {
		must(t, os.Link(filepath.Join(c.operator.dir, "gw", name), filepath.Join(dir, "gw", name)))
	}
	must(t, os.Link(filepath.Join(c.operator.dir, "config.json"), filepath.Join(dir, "config.json")))
	return dir
}

func (c cluster) flagsOf(role string, flags ...string) []string {
	return append(flags, "--config=config.json", "--log-level=debug", "--postgres-url="+c.postgres, "--gateway-roles="+role)
}

func (c cluster) start(role string, flags ...string) *process {
	c.operator.t.Helper()
	p := &process{flags: c.flagsOf(role, flags...)}
	p.daemon = startIn(c.operator.t, c.folderOf(role), nil, p.flags...)
	p.public = "http://" + regexp.MustCompile(`"listen": ?"([^"]+)"`).FindStringSubmatch(p.log())[1]
	if found := internalField.FindStringSubmatch(p.log()); found != nil {
		p.internal = "https://" + found[1]
	}
	return p
}

// startAgain takes the same ports.
func (p *process) startAgain() {
	ports := []string{"--gateway-listen=" + strings.TrimPrefix(p.public, "http://"), "--gateway-internal-listen=" + strings.TrimPrefix(p.internal, "https://")}
	p.daemon = startIn(p.t, p.dir, nil, slices.Concat(p.flags, ports)...)
}

func (c cluster) startReplica() replica {
	c.operator.t.Helper()
	broker := c.start("broker", "--gateway-openbao-url="+c.vault.Operator.Address(), "--gateway-openbao-token-file="+c.vault.TokenFile)
	gateway := c.start("gateway", "--gateway-broker-url="+broker.internal)
	r := *c.operator
	r.daemon, r.public, r.internal, r.broker = gateway.daemon, gateway.public, gateway.internal, broker.internal
	return replica{&r, broker}
}

// inBothLayouts runs a check on one process with the embedded parts, and on a gateway and a broker of their own.
func inBothLayouts(t *testing.T, check func(*testing.T, *rig)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		check(t, startRig(t, nil))
	})
	t.Run("separate", func(t *testing.T) {
		t.Parallel()
		check(t, newCluster(t, sharedServices(t), nil).startReplica().rig)
	})
}
