package e2e

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpd/mcpd/adapters/gatewaydemo"
	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/domain/identity"
)

const (
	stateless  = "2026-07-28"
	permitAll  = `permit(principal, action, resource);`
	hiddenBody = `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"not_found_or_denied"}}`
)

// rig is a daemon with its gateway on, and the identity provider that it trusts.
type rig struct {
	*daemon
	provider       *gatewaydemo.Provider
	providerRoutes *http.ServeMux
	providerIsDown *atomic.Bool
	issue          func(claims object) (string, error)
	keys           keyfiles.Dir
	public         string
	internal       string
	broker         string       // its internal port, if it is a process of its own
	portal         *http.Client // holds the portal's certificate
	user           string       // a token of ada
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// startRig runs in the development profile, unless the settings, which join the gateway block, say otherwise.
func startRig(t *testing.T, settings object, flags ...string) *rig {
	t.Helper()
	r := prepareRig(t, settings)
	r.restart(flags...)
	return r
}

// prepareRig starts the provider and writes config.json.
func prepareRig(t *testing.T, settings object) *rig {
	t.Helper()
	r := &rig{providerRoutes: http.NewServeMux(), providerIsDown: new(atomic.Bool)}
	issuer := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.providerIsDown.Load() {
			w.WriteHeader(502)
			return
		}
		r.providerRoutes.ServeHTTP(w, request)
	}))
	var err error
	r.provider, err = gatewaydemo.NewProvider("http://"+issuer.Listener.Addr().String(), "key-1")
	must(t, err)
	r.issue = r.provider.Token
	r.providerRoutes.Handle("/", r.provider)
	issuer.Start()
	t.Cleanup(issuer.Close)

	address, dir := freeAddress(t), t.TempDir()
	block := object{
		"public_url": "http://" + address, "listen": address, "internal_listen": "127.0.0.1:0", "dir": "gw", "issuer": issuer.URL,
		"allowed_clients": []string{"agent", "other-agent"}, "calls_per_minute": 0, "profile": "devstack", "acknowledge_insecure": true,
	}
	maps.Copy(block, settings)
	writeFile(t, dir, "config.json", asJSONText(object{"gateway": block}))
	r.public, r.daemon = "http://"+address, &daemon{t: t, dir: dir}
	r.keys, r.user = keyfiles.Dir(filepath.Join(dir, "gw")), r.token(nil)
	return r
}

var internalField = regexp.MustCompile(`"internal_listen": ?"([^"]+)"`)

func (r *rig) restart(flags ...string) {
	r.daemon = startIn(r.t, r.dir, nil, append(flags, "--config=config.json", "--log-level=debug")...)
	found := internalField.FindAllStringSubmatch(r.log(), -1)
	r.internal, r.portal = "https://"+found[len(found)-1][1], r.holding(identity.PortalRole)
}

func (r *rig) tlsOf(role identity.Role) *tls.Config {
	config, err := r.keys.TLS(role)
	must(r.t, err)
	return config
}

func (r *rig) holding(role identity.Role) *http.Client {
	return &http.Client{Transport: &http.Transport{TLSClientConfig: r.tlsOf(role)}}
}

func merged(base object, changes ...object) object {
	base = maps.Clone(base)
	for _, change := range changes {
		maps.Copy(base, change)
	}
	return base
}

// token is ada's for the agent, with changes. A nil claim is null.
func (r *rig) token(changes object) string {
	token, err := r.issue(merged(object{"sub": "ada", "aud": "mcp-gateway", "azp": "agent", "groups": []string{"staff"}}, changes))
	must(r.t, err)
	return token
}

// adminToken is for a path's audience, with fresh MFA unless it is changed.
func (r *rig) adminToken(path string, changes object) string {
	audience := "mcp-gateway-admin"
	if strings.HasPrefix(path, "/broker/") {
		audience = "mcp-credential-broker"
	}
	return r.token(merged(object{
		"sub": "root", "aud": audience, "azp": "mcp-portal-bff", "groups": []string{"mcp-platform-admin"}, "amr": []string{"otp"}, "auth_time": time.Now().Unix(),
	}, changes))
}

func (r *rig) open(client *http.Client, method, url, token string, body any, headers ...string) *http.Response {
	r.t.Helper()
	if path, ok := strings.CutPrefix(url, r.internal+"/broker/"); ok && r.broker != "" {
		url = r.broker + "/broker/" + path
	}
	text, isText := body.(string)
	if !isText && body != nil {
		text = asJSONText(body)
	}
	request, err := http.NewRequestWithContext(r.t.Context(), method, url, strings.NewReader(text))
	must(r.t, err)
	for pair := range slices.Chunk(append([]string{"Content-Type", "application/json", "Authorization", "Bearer " + token}, headers...), 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := client.Do(request)
	must(r.t, err)
	return response
}

func (r *rig) send(client *http.Client, method, url, token string, body any, headers ...string) answer {
	r.t.Helper()
	response := r.open(client, method, url, token, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(r.t, err)
	return answer{r.t, response.StatusCode, response.Header, text}
}

func (r *rig) admin(method, path string, body any) answer {
	r.t.Helper()
	return r.send(r.portal, method, r.internal+path, r.adminToken(path, nil), body)
}

// asUser is the portal acting for someone who is no administrator.
func (r *rig) asUser(sub, method, path string, body any) answer {
	r.t.Helper()
	return r.send(r.portal, method, r.internal+path, r.adminToken(path, object{"sub": sub, "groups": []string{"staff"}}), body)
}

func serverPath(system string) string { return "/admin/v1/servers/" + system }

// admit takes a server of plain HTTP through every approval, each tool at the risk that it is given or else READ_ONLY.
func (r *rig) admit(system, url, policies string, risks object) {
	r.t.Helper()
	r.admin("PUT", "/broker/v1/admin/systems/"+system, object{"credential": "none"}).want(200)
	r.admin("POST", "/admin/v1/servers", object{"system": system, "url": url}).want(201)
	r.connect(system, object{"trust": "plain"})
	r.approveTools(system, risks)
	r.setPolicies(system, policies)
}

func (r *rig) connect(system string, trust object) {
	r.t.Helper()
	if server := r.admin("POST", serverPath(system)+"/connection/approve", trust).want(200).json(); server["last_error"] != nil {
		r.t.Fatalf("the server was not read: %v", server)
	}
}

func (r *rig) tools(system string) map[string]object {
	r.t.Helper()
	tools := map[string]object{}
	for _, tool := range objects(r.admin("GET", serverPath(system)+"/tools", nil).want(200).json()["items"]) {
		tools[tool["name"].(string)] = tool
	}
	return tools
}

func (r *rig) approveTools(system string, risks object) {
	r.t.Helper()
	var approvals []object
	for name, tool := range r.tools(system) {
		approvals = append(approvals, object{"name": name, "hash": tool["hash"], "risk": merged(object{name: "READ_ONLY"}, risks)[name]})
	}
	r.admin("POST", serverPath(system)+"/tools/approve", object{"tools": approvals}).want(200)
}

func (r *rig) setPolicies(system, text string) {
	r.t.Helper()
	if pending, ok := r.admin("PUT", serverPath(system)+"/policies", object{"text": text}).want(200).json()["pending"].(object); ok {
		r.admin("POST", serverPath(system)+"/policies/approve", object{"hash": pending["hash"]}).want(200)
	}
}

// statelessRequest returns a body, and the headers that go with it.
func statelessRequest(method string, params object) (object, []string) {
	meta, _ := params["_meta"].(object)
	meta = merged(object{"io.modelcontextprotocol/protocolVersion": stateless, "io.modelcontextprotocol/clientCapabilities": object{}}, meta)
	headers := []string{"Mcp-Protocol-Version", stateless, "Mcp-Method", method}
	if name, ok := params["name"].(string); ok {
		headers = append(headers, "Mcp-Name", name)
	}
	return object{"jsonrpc": "2.0", "id": 1, "method": method, "params": merged(object{}, params, object{"_meta": meta})}, headers
}

func (r *rig) rpc(token, path, method string, params object, headers ...string) answer {
	r.t.Helper()
	body, own := statelessRequest(method, params)
	return r.send(http.DefaultClient, "POST", r.public+path, token, body, append(own, headers...)...)
}

func (r *rig) callTool(token, name string, arguments object, headers ...string) answer {
	r.t.Helper()
	return r.rpc(token, "/mcp", "tools/call", object{"name": name, "arguments": arguments}, headers...)
}

func (r *rig) listed(token, path string) (names []string) {
	r.t.Helper()
	for _, tool := range objects(r.rpc(token, path, "tools/list", nil).result()["tools"]) {
		names = append(names, tool["name"].(string))
	}
	return names
}

func (a answer) result() object {
	a.t.Helper()
	result, ok := a.want(200).json()["result"].(object)
	if !ok {
		a.t.Fatalf("no result: %s", a.body)
	}
	return result
}

func (a answer) toolText() string {
	a.t.Helper()
	return fmt.Sprint(objects(a.result()["content"])[0]["text"])
}

// toolRefusal is the JSON within a result that is an error.
func (a answer) toolRefusal() (refusal object) {
	a.t.Helper()
	must(a.t, json.Unmarshal([]byte(a.toolText()), &refusal))
	return refusal
}

// verdict names an answer's form and code: "ok", "hidden", "tool CODE", or "STATUS CODE".
func (a answer) verdict() string {
	a.t.Helper()
	if string(a.body) == hiddenBody && a.status == 200 {
		return "hidden"
	}
	if len(a.body) == 0 {
		return fmt.Sprint(a.status)
	}
	body := a.json()
	if protocol, ok := body["error"].(object); ok {
		return fmt.Sprint(a.status, " ", protocol["code"])
	}
	if result, _ := body["result"].(object); result["isError"] == true {
		return fmt.Sprint("tool ", a.toolRefusal()["code"])
	}
	if a.status/100 == 2 {
		return "ok"
	}
	return fmt.Sprint(a.status, " ", body["code"])
}

func (a answer) is(verdict string) answer {
	a.t.Helper()
	if got := a.verdict(); got != verdict {
		a.t.Fatalf("the answer is %q, want %q: %.600s", got, verdict, a.body)
	}
	return a
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// auditRows waits until there are n rows of an action, and returns them oldest first.
func (r *rig) auditRows(action string, n int) (rows []object) {
	r.t.Helper()
	eventually(r.t, fmt.Sprintf("there are %d rows of %s", n, action), func() bool {
		rows = r.list("/audit?limit=500&action=" + action)
		return len(rows) >= n
	})
	slices.Reverse(rows)
	return rows
}
