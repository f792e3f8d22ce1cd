package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/test/databases"
)

// pair is two gateways, each with a broker of its own, and a server that both may call.
type pair struct {
	cluster
	a, b   replica
	server *witness
	system string // named at random, since tests share an OpenBao
}

// forTest gives a subtest the running processes, with a system and a user of its own.
func (p pair) forTest(t *testing.T) pair {
	p.server, p.system = startWitness(t), "s"+strings.ToLower(rand.Text()[:12])
	for _, r := range []*replica{&p.a, &p.b} {
		own, daemon := *r.rig, *r.daemon
		daemon.t, own.daemon = t, &daemon
		own.user, r.rig = own.token(object{"sub": p.sub()}), &own
	}
	p.a.admit(p.system, p.server.url, permitAll, object{"wipe": "DESTRUCTIVE"})
	return p
}

func (p pair) sub() string { return "user-of-" + p.system }

func (p pair) call(on replica, tool string, arguments object) answer {
	on.t.Helper()
	return on.callTool(on.user, p.system+"__"+tool, arguments)
}

// race makes a call 16 times at once, on both gateways, and counts the verdicts.
func (p pair) race(tool string, arguments object) map[string]int {
	var racers sync.WaitGroup
	answers := make([]answer, 16)
	for i := range answers {
		racers.Go(func() { answers[i] = p.call([]replica{p.a, p.b}[i%2], tool, arguments) })
	}
	racers.Wait()
	verdicts := map[string]int{}
	for _, a := range answers {
		verdicts[a.verdict()]++
	}
	return verdicts
}

func TestTwoGatewayReplicas(t *testing.T) {
	t.Parallel()
	c := newCluster(t, sharedServices(t), nil)
	running := pair{cluster: c, a: c.startReplica(), b: c.startReplica()}
	for name, check := range map[string]func(*testing.T, pair){
		"a kill switch holds on both at once":         checkKillSwitchOnBoth,
		"a confirmation code runs one call":           checkCodeIsUsedOnce,
		"an expiring credential is refreshed once":    checkOneRefresh,
		"an offboarding holds on both at once":        checkOffboardingOnBoth,
		"a session is served by either":               checkSessionOnBoth,
		"a ciphertext in another row is no use there": checkMovedCiphertext,
		"no route gives out a secret":                 checkNoRouteGivesASecret,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, running.forTest(t))
		})
	}
}

func checkKillSwitchOnBoth(t *testing.T, p pair) {
	killSwitch := serverPath(p.system) + "/kill-switch"
	// Each replica also looks at the database every second, which could not account for ten rounds.
	for round := range 10 {
		one, other := []replica{p.a, p.b}[round%2], []replica{p.b, p.a}[round%2]
		one.admin("PUT", killSwitch, object{"reason": "drill"}).want(200)
		p.call(other, "echo", nil).is("hidden")
		p.call(one, "echo", nil).is("hidden")
		one.admin("DELETE", killSwitch, nil).want(204)
		p.call(other, "echo", nil).is("ok")
	}
	expect(t, "calls", len(p.server.calls()), 10)

	waiting := p.b.streamRPC(p.b.user, "tools/call", object{"name": p.system + "__wait", "_meta": object{"progressToken": 1}}).next("progress")
	p.a.admin("PUT", killSwitch, nil).want(200)
	waiting.next("an administrator stopped this call")
	p.server.awaitCancel(t)
}

func checkCodeIsUsedOnce(t *testing.T, p pair) {
	_, used, code := p.a.enrol(p.sub())
	id := p.call(p.a, "wipe", nil).is("tool confirmation_required").toolRefusal()["confirmation_id"].(string)
	p.b.asUser(p.sub(), "GET", "/user/v1/confirmations/"+id, nil).want(200)
	p.call(p.b, "wipe", object{"project": "other"}).is("tool confirmation_pending")
	p.call(p.b, "wipe", object{"confirmation_code": used}).is("tool confirmation_invalid")
	p.call(p.b, "wipe", object{"confirmation_code": code}).is("ok")
	p.call(p.a, "wipe", object{"confirmation_code": code}).is("tool confirmation_required")
	p.call(p.a, "wipe", object{"confirmation_code": code}).is("tool confirmation_invalid")

	p.a.asUser(p.sub(), "DELETE", "/broker/v1/me/authenticator", nil).want(204)
	_, _, code = p.b.enrol(p.sub())
	verdicts := p.race("wipe", object{"confirmation_code": code})
	expect(t, fmt.Sprint("those that passed of ", verdicts), verdicts["ok"], 1)
	expect(t, "calls", len(p.server.calls()), 2)
}

// authority is a system's authorization server. Its first token is due for a refresh at once.
type authority struct {
	refreshes atomic.Int32
	revoked   atomic.Value
}

const plantedClientSecret = "planted-client-secret"

func (a *authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch _, secret, _ := r.BasicAuth(); {
	case secret != plantedClientSecret:
		w.WriteHeader(401)
	case r.URL.Path == "/revoke":
		a.revoked.Store(r.FormValue("token"))
	case r.FormValue("grant_type") == "refresh_token":
		a.refreshes.Add(1)
		time.Sleep(200 * time.Millisecond) // long enough for the other broker to want one too
		fmt.Fprint(w, `{"access_token": "planted-access-2", "refresh_token": "planted-refresh-2", "expires_in": 3600}`)
	default:
		fmt.Fprint(w, `{"access_token": "planted-access-1", "refresh_token": "planted-refresh-1", "expires_in": 50}`)
	}
}

// connectByOAuth starts on one broker and completes on the other.
func (p pair) connectByOAuth(t *testing.T) *authority {
	a := new(authority)
	at, connection := serveOnLoopback(t, a), "/broker/v1/me/connections/"+p.system
	p.a.admin("PUT", "/broker/v1/admin/systems/"+p.system, object{"credential": "user-oauth", "oauth": object{
		"authorize_url": at + "/authorize", "token_url": at + "/token", "revoke_url": at + "/revoke", "client_id": "c", "client_secret": plantedClientSecret,
	}}).want(200)
	authorize, err := url.Parse(p.a.asUser(p.sub(), "POST", connection+"/oauth/start", nil).want(200).json()["authorize_url"].(string))
	must(t, err)
	p.b.asUser(p.sub(), "POST", connection+"/oauth/complete", object{"code": "c", "state": authorize.Query().Get("state")}).is("ok")
	return a
}

func checkOneRefresh(t *testing.T, p pair) {
	authority := p.connectByOAuth(t)
	expect(t, "verdicts", p.race("echo", nil), map[string]int{"ok": 16})
	expect(t, "refreshes", authority.refreshes.Load(), 1)
	for _, call := range p.server.calls() {
		expect(t, "the credential", call.header.Get("Authorization"), "Bearer planted-access-2")
	}
}

func checkOffboardingOnBoth(t *testing.T, p pair) {
	authority := p.connectByOAuth(t)
	p.a.enrol(p.sub())
	p.call(p.a, "echo", nil).is("ok")
	listening := p.b.stream("GET", p.b.user, nil, "Mcp-Session-Id", p.b.initialize(p.b.user, "/mcp"))
	p.b.streamRPC(p.b.user, "tools/call", object{"name": p.system + "__wait", "_meta": object{"progressToken": 1}}).next("progress")
	portalToken := p.a.adminToken("/broker/", object{"sub": p.sub()})

	offboard := func(sub string, flags ...string) string {
		out := run(t, p.operator.dir, nil, append([]string{"gateway", "offboard", sub, "--config=config.json", "--gateway-gateway-url=" + p.a.internal, "--gateway-broker-url=" + p.a.broker}, flags...)...)
		expect(t, "offboard: "+out.stderr, out.status, 0)
		return out.stdout
	}
	printed := offboard(p.sub(), "--erase")
	// The second span is that of the call which the other replica had to cancel.
	for _, count := range []string{`"sessions":1`, `"spans":2,`, `{"authenticators":1,"connections":1}`} {
		expect(t, count+" in "+printed, strings.Contains(printed, count), true)
	}
	listening.end()
	p.server.awaitCancel(t)
	expect(t, "revoked", authority.revoked.Load(), any("planted-refresh-2"))
	expect(t, "spans left", strings.Count(run(t, p.b.dir, nil, "export", "--url="+p.b.url).stdout, p.system+"__"), 0)
	for _, on := range []replica{p.b, p.a} {
		p.call(on, "echo", nil).is("401 invalid_token")
		on.send(on.portal, "GET", on.internal+"/broker/v1/me/connections", portalToken, nil).is("401 invalid_token")
	}

	for i := range 5 { // with no erasure to wait for, the next call comes before the other replica's own check
		sub := fmt.Sprint(p.sub(), i)
		token := p.b.token(object{"sub": sub})
		p.b.rpc(token, "/mcp", "tools/list", nil).is("ok")
		offboard(sub)
		p.b.rpc(token, "/mcp", "tools/list", nil).is("401 invalid_token")
	}
}

func checkSessionOnBoth(t *testing.T, p pair) {
	session := []string{"Mcp-Session-Id", p.a.initialize(p.a.user, "/mcp")}
	request := func(tool string) object {
		return object{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": object{"name": p.system + "__" + tool, "_meta": object{"progressToken": 1}}}
	}
	send := func(on replica, method string, body any) answer {
		return on.send(http.DefaultClient, method, on.public+"/mcp", on.user, body, session...)
	}
	send(p.b, "POST", request("echo")).is("ok")
	p.b.stream("POST", p.b.user, request("wait"), session...).next("progress")
	send(p.a, "POST", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`).want(202)
	p.server.awaitCancel(t)

	listening := p.a.stream("GET", p.a.user, nil, session...)
	send(p.b, "DELETE", nil).want(204)
	listening.end()
	send(p.a, "POST", request("echo")).is("404 unknown_session")
}

// end reads past whatever else the stream sends.
func (e events) end() {
	e.t.Helper()
	for e.lines.Scan() {
	}
	must(e.t, e.lines.Err())
}

func checkMovedCiphertext(t *testing.T, p pair) {
	other := p.forTest(t)
	for _, system := range []string{p.system, other.system} {
		p.a.admin("PUT", "/broker/v1/admin/systems/"+system, object{"credential": "user-secret"}).want(200)
	}
	p.a.asUser(p.sub(), "PUT", "/broker/v1/me/connections/"+p.system, object{"secret": "planted-pasted"}).want(200)
	for _, row := range [][2]string{{p.system, other.sub()}, {other.system, p.sub()}} {
		result, err := databases.Connect(t, p.postgres).ExecContext(t.Context(), `INSERT INTO broker_connections SELECT $1, $2, sealed FROM broker_connections
			WHERE system = $3 AND user_key = $4 AND encode(sealed, 'escape') LIKE 'vault:v%'`, row[0], identity.Key(row[1]), p.system, identity.Key(p.sub()))
		must(t, err)
		copied, err := result.RowsAffected()
		must(t, err)
		expect(t, "rows copied", copied, 1)
		p.b.callTool(p.b.token(object{"sub": row[1]}), row[0]+"__echo", nil).is("tool credential_required")
	}
	expect(t, "calls", len(p.server.calls())+len(other.server.calls()), 0)
	p.call(p.b, "echo", nil).is("ok")
	expect(t, "the owner's credential", p.server.calls()[0].header.Get("Authorization"), "Bearer planted-pasted")
}

func checkNoRouteGivesASecret(t *testing.T, p pair) {
	pasted, account := p.forTest(t), p.forTest(t)
	p.connectByOAuth(t)
	seed, _, _ := p.a.enrol(p.sub())
	p.a.admin("PUT", "/broker/v1/admin/systems/"+pasted.system, object{"credential": "user-secret"}).want(200)
	p.a.admin("PUT", "/broker/v1/admin/systems/"+account.system, object{"credential": "service-account"}).want(200)
	p.a.callTool(p.a.user, account.system+"__echo", nil).is("tool credential_unavailable")
	_, err := p.vault.Operator.KVv2("secret").Put(t.Context(), "mcp/service-accounts/"+account.system, object{"value": "planted-key"})
	must(t, err)

	places := map[string]string{"the answer to a paste": string(p.a.asUser(p.sub(), "PUT", "/broker/v1/me/connections/"+pasted.system, object{"secret": "planted-pasted"}).want(200).body)}
	id := p.call(p.a, "wipe", nil).is("tool confirmation_required").toolRefusal()["confirmation_id"].(string)
	paths := []string{
		"/admin/v1/servers", "/admin/v1/kill-switches", "/admin/v1/overrides", "/user/v1/catalog", "/user/v1/confirmations/" + id,
		"/broker/v1/admin/systems", "/broker/v1/me/connections", "/broker/v1/me/authenticator",
	}
	for _, each := range []pair{p, pasted, account} {
		s := serverPath(each.system)
		paths = append(paths, s, s+"/tools", s+"/policies", s+"/scope-mapping", "/broker/v1/admin/systems/"+each.system)
		places["the echo of "+each.system] = string(p.b.callTool(p.b.user, each.system+"__echo", nil).is("ok").body)
		expect(t, "the server got a credential", strings.HasPrefix(each.server.calls()[0].header.Get("Authorization"), "Bearer planted-"), true)
	}
	for _, path := range paths {
		places[path] = string(p.b.send(p.b.portal, "GET", p.b.internal+path, p.b.adminToken(path, object{"sub": p.sub()}), nil).want(200).body)
	}
	places["a second enrolment"] = string(p.b.asUser(p.sub(), "POST", "/broker/v1/me/authenticator", nil).is("409 conflict").body)
	for _, process := range []*daemon{p.a.daemon, p.b.daemon, p.a.brokerProcess.daemon, p.b.brokerProcess.daemon} {
		places["the log in "+process.dir] = process.log()
	}
	for _, table := range []string{"broker_systems t", "broker_authenticators t", "(SELECT encode(sealed, 'escape') FROM broker_connections) t"} {
		var rows string
		must(t, databases.Connect(t, p.postgres).QueryRowContext(t.Context(), "SELECT string_agg(t::text, ' ') FROM "+table).Scan(&rows))
		places[table] = rows
	}
	for place, text := range places {
		if strings.Contains(text, "planted-") || strings.Contains(text, seed) {
			t.Errorf("%s holds a secret: %.600s", place, text)
		}
	}
}
