package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
)

func (r *rig) codeAt(seed string, at time.Time) string {
	code, err := totp.GenerateCode(seed, at)
	must(r.t, err)
	return code
}

// enrol returns the seed, the code that it used, and one of the next step.
func (r *rig) enrol(sub string) (seed, used, next string) {
	r.t.Helper()
	seed = r.asUser(sub, "POST", "/broker/v1/me/authenticator", nil).want(201).json()["secret"].(string)
	now := time.Now()
	used, next = r.codeAt(seed, now), r.codeAt(seed, now.Add(30*time.Second))
	r.asUser(sub, "POST", "/broker/v1/me/authenticator/confirm", object{"code": used}).want(200)
	return seed, used, next
}

func TestGatewayConfirmsADestructiveCallAndLeaksNoSecret(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil, "--sample-rate=0"), startWitness(t)
	r.admit("jira", server.url, permitAll, object{"wipe": "DESTRUCTIVE"})
	const pasted, password, clientSecret = "pasted-secret-4f9a", "argument-password-77", "client-secret-c3d1"
	var errorsSeen strings.Builder
	refused := func(a answer, verdict string) answer {
		t.Helper()
		errorsSeen.Write(a.is(verdict).body)
		return a
	}
	r.admin("PUT", "/broker/v1/admin/systems/jira", object{"credential": "user-secret"}).want(200)
	refused(r.asUser("ada", "PUT", "/broker/v1/me/connections/jira", object{"secret": pasted + "\x00"}), "400 invalid_request")
	refused(r.asUser("ada", "PUT", "/broker/v1/me/connections/jira", `{"secret": `+pasted+`}`), "400 invalid_request")
	refused(r.asUser("ada", "PUT", "/broker/v1/me/connections/jira", object{"secret": pasted}), "ok")
	refused(r.admin("PUT", "/broker/v1/admin/systems/wiki", object{"credential": "user-oauth", "oauth": object{
		"authorize_url": server.url, "token_url": server.url, "client_id": "c", "client_secret": clientSecret,
	}}), "ok")
	refused(r.callTool(r.token(object{"sub": "bob"}), "jira__echo", nil), "tool credential_required")
	refused(r.callTool(r.user+"x", "jira__echo", nil), "401 invalid_token")

	seed, used, code := r.enrol("ada")
	wipe := func(project, code string) answer {
		return r.callTool(r.user, "jira__wipe", object{"project": project, "password": password, "confirmation_code": code})
	}
	id := refused(wipe("ABC", code), "tool confirmation_required").toolRefusal()["confirmation_id"].(string)
	r.asUser("bob", "GET", "/user/v1/confirmations/"+id, nil).is("404 not_found")
	expect(t, "the preview", r.asUser("ada", "GET", "/user/v1/confirmations/"+id, nil).want(200).json()["arguments"], any(object{"project": "ABC", "password": password}))
	refused(wipe("XYZ", code), "tool confirmation_pending")
	refused(wipe("ABC", used), "tool confirmation_invalid")
	refused(r.callTool(r.user, "jira__unknown", object{"confirmation_code": code}), "hidden")
	expect(t, "calls before the code", len(server.calls()), 0)
	wipe("ABC", code).is("ok")
	refused(wipe("ABC", code), "tool confirmation_required")
	refused(wipe("ABC", code), "tool confirmation_invalid")
	calls := server.calls()
	expect(t, "what the server got", []any{len(calls), calls[0].header.Get("Authorization"), strings.Contains(calls[0].body, "confirmation_code")}, []any{1, "Bearer " + pasted, false})

	expect(t, "exit status", r.stop(), 0)
	r.restart()
	export := run(t, r.dir, nil, "export", "--endpoint="+r.url).stdout
	expect(t, "spans, none sampled out", strings.Count(export, `"name":"tools/call `), 8)
	places := map[string]string{"the log": r.log(), "the export": export, "the audit log": asJSONText(r.list("/audit?limit=500")), "an answer": errorsSeen.String()}
	files, _ := filepath.Glob(filepath.Join(r.dir, "gw", "gateway.db*"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		places[file] = string(text)
	}
	for place, text := range places {
		for _, secret := range []string{pasted, password, clientSecret, seed, strings.Split(r.user, ".")[2], strings.Split(calls[0].header.Get("X-MCP-Gateway-Token"), ".")[2]} {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds %s", place, secret)
			}
		}
		if regexp.MustCompile(`[^\w.](` + code + `|` + used + `)\b`).MatchString(text) { // six digits can be part of any hash or time
			t.Errorf("%s holds a code", place)
		}
	}
}

func TestGatewayOAuthAndOffboarding(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, object{"client_projects": object{"other-agent": "team"}}), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	var mu sync.Mutex
	var forms []url.Values
	authority := serveOnLoopback(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if _, secret, _ := request.BasicAuth(); request.ParseForm() != nil || secret != "s3cret" {
			w.WriteHeader(401)
			return
		}
		forms = append(forms, request.PostForm)
		w.Header().Set("Content-Type", "application/json")
		// The first token is due for a refresh at once.
		fmt.Fprint(w, asJSONText(object{"access_token": fmt.Sprint("access-", len(forms)), "refresh_token": fmt.Sprint("refresh-", len(forms)), "expires_in": 50 + 3600*(len(forms)-1)}))
	}))
	r.admin("PUT", "/broker/v1/admin/systems/jira", object{"credential": "user-oauth", "oauth": object{
		"authorize_url": authority + "/authorize", "token_url": authority + "/token", "revoke_url": authority + "/revoke", "client_id": "c", "client_secret": "s3cret", "scopes": []string{"a", "b"},
	}}).want(200)
	const connection = "/broker/v1/me/connections/jira"
	authorize, err := url.Parse(r.asUser("ada", "POST", connection+"/oauth/start", nil).want(200).json()["authorize_url"].(string))
	must(t, err)
	completion := object{"code": "the-code", "state": authorize.Query().Get("state")}
	r.asUser("bob", "POST", connection+"/oauth/complete", completion).is("400 invalid_request")
	r.asUser("ada", "POST", connection+"/oauth/complete", completion).is("ok")
	r.asUser("ada", "POST", connection+"/oauth/complete", completion).is("400 invalid_request")
	r.callTool(r.user, "jira__echo", nil).is("ok")
	r.callTool(r.token(object{"azp": "other-agent"}), "jira__echo", nil).is("ok")
	expect(t, "the credential", server.calls()[1].header.Get("Authorization"), "Bearer access-2")

	r.enrol("ada")
	listening := r.stream("GET", r.user, nil, "Mcp-Session-Id", r.initialize(r.user, "/mcp"))
	portalToken := r.adminToken("/broker/", object{"sub": "ada"})
	offboard := func() outcome {
		return run(t, r.dir, nil, "gateway", "offboard", "ada", "--erase", "--config=config.json", "--gateway-internal-listen="+strings.TrimPrefix(r.internal, "https://"))
	}
	out := offboard()
	expect(t, "offboard: "+out.stdout+out.stderr, []any{out.status, strings.Count(out.stdout, `"spans":1,`), strings.Contains(out.stdout, `{"authenticators":1,"connections":1}`)}, []any{0, 2, true})
	listening.next("")
	r.callTool(r.user, "jira__echo", nil).is("401 invalid_token")
	r.send(r.portal, "GET", r.internal+"/broker/v1/me/connections", portalToken, nil).is("401 invalid_token")
	expect(t, "traces left", len(r.list("/traces"))+len(r.list("/traces?project=team")), 0)
	expect(t, "a repeat", offboard().status, 0)
	r.callTool(r.token(object{"iat": time.Now().Unix() + 2}), "jira__echo", nil).is("tool credential_required")

	mu.Lock()
	defer mu.Unlock()
	challenge := sha256.Sum256([]byte(forms[0].Get("code_verifier")))
	expect(t, "the exchange, one refresh and the revocation", []any{len(forms), base64.RawURLEncoding.EncodeToString(challenge[:]), forms[1].Get("refresh_token"), forms[2].Get("token")},
		[]any{3, authorize.Query().Get("code_challenge"), "refresh-1", "refresh-2"})
}

func TestAGatewayThatHangsDoesNotKeepTheBrokerFromOffboarding(t *testing.T) {
	t.Parallel()
	r := startRig(t, nil)
	r.enrol("ada")
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	out := run(t, r.dir, nil, "gateway", "offboard", "ada", "--config=config.json", "--gateway-gateway-url=https://"+silent.Addr().String(), "--gateway-broker-url="+r.internal)
	expect(t, "offboard: "+out.stdout+out.stderr, []any{out.status, strings.Contains(out.stdout, `"authenticators":1`), strings.Contains(out.stderr, "can be repeated")}, []any{1, true, true})
}

func TestGatewayDemo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if out := run(t, dir, nil, "gateway", "demo"); out.status != 2 || !strings.Contains(out.stderr, "--gateway-acknowledge-insecure") {
		t.Errorf("without the flag: %+v", out)
	}
	d := launch(t, dir, nil, "gateway", "demo", "--gateway-acknowledge-insecure", "--listen=127.0.0.1:0", "--grpc-listen=off", "--gateway-listen=127.0.0.1:0", "--gateway-internal-listen=127.0.0.1:0")
	printed := regexp.MustCompile(`TOKEN=(\S+)\ncurl (\S+) .* -d '(.*)'`).FindStringSubmatch(d.log())
	var headers []string
	for _, header := range regexp.MustCompile(`-H '(\S+): (\S+)'`).FindAllStringSubmatch(printed[0], -1) {
		headers = append(headers, header[1:]...)
	}
	(&rig{daemon: d}).send(http.DefaultClient, "POST", printed[2], printed[1], printed[3], headers...).is("ok")
	eventually(t, "the call shows", func() bool { return len(d.list("/traces")) == 1 })
	expect(t, "exit status", d.stop(), 0)
}
