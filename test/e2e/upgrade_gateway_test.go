package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/test/databases"
)

const fakeClientSecret = "fake-client-secret"

// keptGateway is what a gateway's store was seen to hold.
type keptGateway struct {
	Servers string // the origin of its servers, where nothing listens any more
	Seed    string // of ada's Authenticator
	Keys    jose.JSONWebKeySet
	Admin   object // answers, by route
	Daemon  object
}

func TestTheGatewayStoresOfEveryReleaseOpenWhole(t *testing.T) {
	t.Parallel()
	for name, newStore := range map[string]func(*testing.T) portableStore{"gateway-sqlite": portableFiles, "gateway-postgres": portablePostgresGateway} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, folder := range keptFolders(t, name, func(folder string) { keepGateway(t, newStore(t), folder) }) {
				var kept keptGateway
				readAnswers(t, folder, &kept)
				store := newStore(t)
				store.load(folder)
				server, origin := startKeptServers(t)
				moveServers(t, store, kept.Servers, origin)
				must(t, json.Unmarshal([]byte(strings.ReplaceAll(asJSONText(kept), kept.Servers, origin)), &kept))

				r := rigOn(t, store)
				r.restart(store.flags...)
				wantAnswers(t, folder, kept.Admin, func(route string, _ ...string) object { return r.admin("GET", route, nil).want(200).json() })
				wantAnswers(t, folder, kept.Daemon, r.get)
				wantCallsToGoOn(r, server, kept)
			}
		})
	}
}

// portablePostgresGateway has its keys in files.
func portablePostgresGateway(t *testing.T) portableStore {
	database, files := portablePostgres(t), portableFiles(t)
	return portableStore{
		dir: files.dir, postgres: database.postgres, flags: []string{"--postgres-url=" + database.postgres, "--gateway-database-url=" + database.postgres},
		save: func(folder string) { files.save(folder); database.save(folder) },
		load: func(folder string) { files.load(folder); database.load(folder) },
	}
}

// rigOn prepares a gateway that runs in the store's folder.
func rigOn(t *testing.T, store portableStore) *rig {
	r := prepareRig(t, nil)
	must(t, os.Rename(filepath.Join(r.dir, "config.json"), filepath.Join(store.dir, "config.json")))
	r.dir, r.keys = store.dir, keyfiles.Dir(filepath.Join(store.dir, "gw"))
	return r
}

// grantForGood is a token endpoint whose tokens never need a refresh.
func grantForGood(w http.ResponseWriter, request *http.Request) {
	if _, secret, _ := request.BasicAuth(); secret != fakeClientSecret {
		w.WriteHeader(401)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"access_token": "fake-access-token"}`)
}

func startKeptServers(t *testing.T) (server *witness, origin string) {
	server, routes := newWitness(), http.NewServeMux()
	routes.Handle("/mcp", server)
	routes.HandleFunc("/token", grantForGood)
	return server, serveOnLoopback(t, routes)
}

// moveServers edits the store before the daemon opens it, since a move through the API would need new approvals.
func moveServers(t *testing.T, store portableStore, from, to string) {
	db, err := sql.Open("sqlite", filepath.Join(store.dir, "gw", "gateway.db"))
	must(t, err)
	defer db.Close()
	if store.postgres != "" {
		db = databases.Connect(t, store.postgres)
	}
	for _, table := range []string{"gateway_servers", "broker_systems"} {
		_, err := db.ExecContext(t.Context(), fmt.Sprintf("UPDATE %s SET body = replace(body, '%s/', '%s/')", table, from, to))
		must(t, err)
	}
}

func (r *rig) useOAuth(system, origin string) {
	r.admin("PUT", "/broker/v1/admin/systems/"+system, object{"credential": "user-oauth", "oauth": object{
		"authorize_url": origin + "/authorize", "token_url": origin + "/token", "client_id": "mcpd", "client_secret": fakeClientSecret, "scopes": []string{"read"},
	}}).want(200)
}

func (r *rig) connectByOAuth(sub, system string) {
	r.t.Helper()
	connection := "/broker/v1/me/connections/" + system
	authorize, err := url.Parse(r.asUser(sub, "POST", connection+"/oauth/start", nil).want(200).json()["authorize_url"].(string))
	must(r.t, err)
	r.asUser(sub, "POST", connection+"/oauth/complete", object{"code": "fake-code", "state": authorize.Query().Get("state")}).is("ok")
}

// approveSomeOfEverything is what wantCallsToGoOn expects of a gateway.
func approveSomeOfEverything(r *rig, origin string) (kept keptGateway) {
	const policies = `@id("staff") permit(principal in Group::"staff", action, resource);`
	for _, system := range []string{"jira", "wiki", "build"} {
		r.admit(system, origin+"/mcp", policies, object{"wait": "UPDATE", "wipe": "DESTRUCTIVE"})
	}
	r.admin("PUT", "/broker/v1/admin/systems/jira", object{"credential": "user-secret", "hint": "Un jeton d'accès"}).want(200)
	r.asUser("ada", "PUT", "/broker/v1/me/connections/jira", object{"secret": "fake-pasted-secret"}).want(200)
	// A grant is bound to its system's URLs, so these are not among those that move.
	r.useOAuth("wiki", serveOnLoopback(r.t, http.HandlerFunc(grantForGood)))
	r.connectByOAuth("ada", "wiki")
	r.useOAuth("mail", origin)
	r.admin("PUT", "/broker/v1/admin/systems/build", object{"credential": "service-account"}).want(200)
	r.writeServiceAccount("build", `{"value": "fake-service-key"}`)
	kept.Seed, _, _ = r.enrol("ada")

	r.admin("PUT", serverPath("jira")+"/policies", object{"text": permitAll}).want(200) // a draft
	r.admin("PUT", serverPath("jira")+"/scope-mapping", object{"groups": object{"staff": []string{"project/ABC"}}, "arguments": object{"echo": object{"project": "project"}}}).want(200)
	r.admin("PUT", serverPath("jira")+"/tools/wait/kill-switch", object{"reason": "incident"}).want(200)
	r.admin("POST", "/admin/v1/overrides", object{"id": "not-eve", "text": `forbid(principal == User::"eve", action, resource);`}).want(201)
	r.send(r.holding("mcp-offboarding"), "POST", r.internal+"/internal/v1/offboard", "", object{"sub": "gone"}).want(200)
	r.callTool(r.user, "jira__echo", object{"project": "ABC"}).is("ok")
	r.auditRows("gateway_call", 1)
	eventually(r.t, "the call's span is stored", func() bool { return len(r.list("/traces")) == 1 })

	kept.Servers = origin
	must(r.t, json.Unmarshal(r.send(http.DefaultClient, "GET", r.public+"/.well-known/mcp-jwks.json", "", nil).want(200).body, &kept.Keys))
	return kept
}

func keepGateway(t *testing.T, store portableStore, folder string) {
	r := rigOn(t, store)
	expect(t, "init", run(t, r.dir, nil, "gateway", "init", "--config=config.json").status, 0)
	// These keys are published, so the one is plainly none, and only the development profile admits the others.
	writeFile(t, string(r.keys), keyfiles.MasterKey, strings.Repeat("0", 64))
	signing, err := os.ReadFile(r.keys.Path("signing.jwks"))
	must(t, err)
	writeFile(t, string(r.keys), "signing.jwks", strings.ReplaceAll(string(signing), `"kid":"`, `"kid":"test-`))
	r.restart(store.flags...)

	_, origin := startKeptServers(t)
	kept := approveSomeOfEverything(r, origin)
	kept.Admin, kept.Daemon = object{}, object{}
	for _, route := range []string{
		"/broker/v1/admin/systems", "/admin/v1/servers", "/admin/v1/kill-switches", "/admin/v1/overrides",
		serverPath("jira") + "/tools", serverPath("jira") + "/policies", serverPath("jira") + "/scope-mapping",
	} {
		kept.Admin[route] = r.admin("GET", route, nil).want(200).json()
	}
	for _, route := range []string{"/traces", "/audit?action=gateway_call", "/audit?action=broker_connection", "/audit?action=offboard"} {
		kept.Daemon[route] = r.get(route)
	}
	expect(t, "exit status", r.stop(), 0)

	// The certificates would expire. Start-up makes what is missing.
	for _, pattern := range []string{"config.json", "gw/*.crt", "gw/mcp-*.key", "gw/ca.key", "gw/session.key"} {
		files, _ := filepath.Glob(filepath.Join(r.dir, pattern))
		for _, file := range files {
			must(t, os.Remove(file))
		}
	}
	store.save(folder)
	writeAnswers(t, folder, kept)
}

func wantCallsToGoOn(r *rig, server *witness, kept keptGateway) {
	t, abc := r.t, object{"project": "ABC"}
	for system, secret := range map[string]string{"jira": "fake-pasted-secret", "wiki": "fake-access-token", "build": "fake-service-key"} {
		r.callTool(r.user, system+"__echo", abc).is("ok")
		calls := server.calls()
		header := calls[len(calls)-1].header
		expect(t, "the credential at "+system, header.Get("Authorization"), "Bearer "+secret)
		token, err := jose.ParseSignedCompact(header.Get("X-Mcp-Gateway-Token"), []jose.SignatureAlgorithm{jose.ES256})
		must(t, err)
		_, err = token.Verify(kept.Keys)
		must(t, err)
	}
	r.callTool(r.user, "jira__echo", object{"project": "XYZ"}).is("tool access_denied")
	r.callTool(r.user, "jira__wait", nil).is("hidden")
	r.callTool(r.token(object{"groups": []string{}}), "jira__echo", abc).is("hidden")
	r.callTool(r.token(object{"sub": "eve"}), "jira__echo", abc).is("hidden")
	r.callTool(r.token(object{"sub": "bob", "iat": 1}), "jira__echo", abc).is("tool credential_required")
	r.callTool(r.token(object{"sub": "gone", "iat": 1}), "jira__echo", abc).is("401 invalid_token")
	r.callTool(r.user, "jira__wipe", nil).is("tool confirmation_required")
	r.callTool(r.user, "jira__wipe", object{"confirmation_code": r.codeAt(kept.Seed, time.Now().Add(30*time.Second))}).is("ok")
	r.connectByOAuth("bob", "mail") // with the kept client secret

	outcomes := columnOf(r.auditRows("gateway_call", 11), "outcome")
	expect(t, "calls served, the kept one too", len(slices.DeleteFunc(outcomes, func(outcome string) bool { return outcome != "served" })), 5)
	wantValues(t, r.get("/audit/verify"), object{"intact": true})
}
