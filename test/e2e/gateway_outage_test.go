package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/openbao/openbao/api/v2"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/test/databases"
)

// ownVault stores in files, so it comes back from a crash with its keys, and sealed.
type ownVault struct {
	ownServer
	databases.Vault
	unsealKey string
}

func startOwnVault(t *testing.T) ownVault {
	v := ownVault{ownServer: startOwnServer(t, "vault")}
	operator := databases.OpenBaoClient(t, v.url, "")
	keys, err := operator.Sys().Init(&api.InitRequest{SecretShares: 1, SecretThreshold: 1})
	must(t, err)
	operator.SetToken(keys.RootToken)
	v.Operator, v.unsealKey = operator, keys.Keys[0]
	v.unseal(t)
	v.Vault = databases.SetUpOpenBao(t, operator)
	return v
}

func (v ownVault) unseal(t *testing.T) {
	eventually(t, "OpenBao is unsealed", func() bool {
		status, err := v.Operator.Sys().Unseal(v.unsealKey)
		return err == nil && !status.Sealed
	})
}

// callLoad makes numbered calls from several clients, and remembers each verdict.
type callLoad struct {
	begun    atomic.Int64
	mu       sync.Mutex
	verdicts map[int64]string
	stop     func()
}

func startCallLoad(r *rig) *callLoad {
	var clients sync.WaitGroup
	var stopped atomic.Bool
	l := &callLoad{verdicts: map[int64]string{}, stop: func() {
		stopped.Store(true)
		clients.Wait()
	}}
	r.t.Cleanup(l.stop)
	for range 4 {
		clients.Go(func() {
			for !stopped.Load() && r.t.Context().Err() == nil {
				n := l.begun.Add(1)
				a := r.callTool(r.user, "jira__echo", object{"project": fmt.Sprint("call-", n)})
				if strings.Contains(string(a.body), "planted-") || a.status == 503 && a.header.Get("Retry-After") == "" {
					r.t.Errorf("status %d, headers %v: %s", a.status, a.header, a.body)
				}
				l.mu.Lock()
				l.verdicts[n] = a.verdict()
				l.mu.Unlock()
				time.Sleep(10 * time.Millisecond) // which leaves the processor to servers that are starting
			}
		})
	}
	return l
}

// next gives the verdicts of the first n calls that begin from now on.
func (l *callLoad) next(t *testing.T, n int64) (verdicts map[string]int64) {
	t.Helper()
	first := l.begun.Load() + 1
	eventually(t, "the calls are answered", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		verdicts = map[string]int64{}
		for i := range n {
			verdicts[l.verdicts[first+i]]++
		}
		return verdicts[""] == 0
	})
	return verdicts
}

// outageRig is a gateway and a broker under load, on servers that no other test uses.
type outageRig struct {
	replica
	postgres, redis ownServer
	vault           ownVault
	server          *witness
	load            *callLoad
}

const unavailable = "503 upstream_unavailable"

func (o outageRig) wantRefusals(what string) {
	o.t.Helper()
	expect(o.t, "with "+what, o.load.next(o.t, 20), map[string]int64{unavailable: 20})
}

func (o outageRig) awaitRecovery(from string) {
	o.t.Helper()
	eventually(o.t, "calls pass after "+from, func() bool { return o.load.next(o.t, 20)["ok"] == 20 })
	for _, public := range []string{o.public, o.brokerProcess.public} {
		eventually(o.t, "each role is ready after "+from, func() bool { return o.readiness(public) == "ok" })
	}
}

func (o outageRig) readiness(public string) string {
	return o.send(http.DefaultClient, "GET", public+"/readyz", "", nil).verdict()
}

func (o outageRig) wantNoSecretFromTheBroker() {
	o.t.Helper()
	o.send(o.holding(identity.GatewayRole), "POST", o.broker+"/broker/v1/resolve", "", object{"sub": "ada", "system": "jira"}).is(unavailable)
	expect(o.t, "the broker's readiness", o.readiness(o.brokerProcess.public), unavailable)
}

// finish checks that the server saw each call that passed once, with its credential, and none that was refused.
func (o outageRig) finish() {
	o.load.stop()
	seen := map[string]int{}
	for _, call := range o.server.calls() {
		seen[regexp.MustCompile(`call-\d+`).FindString(call.body)]++
		expect(o.t, "the credential", call.header.Get("Authorization"), "Bearer planted-secret")
	}
	refused := 0
	for n, verdict := range o.load.verdicts {
		want, expected := map[string]int{"ok": 1, unavailable: 0}[verdict]
		if got := seen[fmt.Sprint("call-", n)]; !expected || got != want {
			o.t.Errorf("call %d was answered %s, and the server saw it %d times", n, verdict, got)
		}
		refused += 1 - want
	}
	expect(o.t, "calls that the server saw", len(seen), len(o.load.verdicts)-refused)
	o.t.Logf("%d calls passed, and %d were refused", len(seen), refused)
	if log := o.log() + o.brokerProcess.log(); strings.Contains(log, "planted-") {
		o.t.Errorf("a log holds the secret:\n%s", log)
	}
}

func TestGatewayFailsClosedAndRecoversAsEachPartStops(t *testing.T) {
	t.Parallel()
	o := outageRig{postgres: startOwnServer(t, "postgres"), redis: startOwnServer(t, "redis"), vault: startOwnVault(t), server: startWitness(t)}
	o.replica = newCluster(t, services{o.postgres.url, o.redis.url, o.vault.Vault}, object{"jwks_max_age": "3s"}).startReplica()
	o.admit("jira", o.server.url, permitAll, nil)
	o.admin("PUT", "/broker/v1/admin/systems/jira", object{"credential": "user-secret"}).want(200)
	o.asUser("ada", "PUT", "/broker/v1/me/connections/jira", object{"secret": "planted-secret"}).want(200)
	o.load = startCallLoad(o.rig)
	o.awaitRecovery("the start")

	// A server that hangs keeps its connections open, so only a timeout can tell.
	for _, s := range []ownServer{o.redis, o.vault.ownServer, o.postgres} {
		s.signalAll(t, syscall.SIGSTOP)
		verdict := o.callTool(o.user, "jira__echo", nil).verdict()
		s.signalAll(t, syscall.SIGCONT)
		expect(t, "with a hung "+s.backend, verdict, unavailable)
		o.awaitRecovery("a hang of " + s.backend)
	}

	o.postgres.crash()
	o.wantRefusals("no Postgres")
	o.wantNoSecretFromTheBroker()
	eventually(t, "the catalogue is refused", func() bool { return o.rpc(o.user, "/mcp", "tools/list", nil).verdict() == unavailable })
	o.postgres.restart()
	o.awaitRecovery("Postgres")

	o.redis.crash()
	o.wantRefusals("no Redis")
	o.rpc(o.user, "/mcp", "tools/list", nil).is(unavailable)
	expect(t, "the gateway's readiness", o.readiness(o.public), unavailable)
	o.redis.restart()
	o.awaitRecovery("Redis")

	o.vault.crash()
	o.wantRefusals("no OpenBao")
	o.wantNoSecretFromTheBroker()
	o.vault.restart()
	eventually(t, "OpenBao is back, and sealed", func() bool {
		status, err := o.vault.Operator.Sys().SealStatus()
		return err == nil && status.Sealed
	})
	o.wantRefusals("a sealed OpenBao")
	o.vault.unseal(t)
	o.awaitRecovery("OpenBao")

	o.brokerProcess.kill()
	o.wantRefusals("no broker")
	o.brokerProcess.startAgain()
	o.awaitRecovery("the broker")

	o.providerIsDown.Store(true)
	eventually(t, "the provider's keys are too old", func() bool { return o.load.next(t, 1)[unavailable] == 1 })
	o.wantRefusals("no keys of the provider")
	o.providerIsDown.Store(false)
	o.awaitRecovery("the provider")

	o.finish()

	// Word of a session's end travels through Redis, so the subscription is back too.
	session := []string{"Mcp-Session-Id", o.initialize(o.user, "/mcp")}
	listening := o.stream("GET", o.user, nil, session...)
	o.send(http.DefaultClient, "DELETE", o.public+"/mcp", o.user, nil, session...).want(204)
	listening.end()
}
