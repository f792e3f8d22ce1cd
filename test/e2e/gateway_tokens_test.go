package e2e

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/mcpd/mcpd/adapters/gatewaydemo"
	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/domain/identity"
)

func TestGatewayUserTokens(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil, "--read-key=daemon-key-0123456789"), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	stranger, err := gatewaydemo.NewProvider(r.provider.Issuer, "key-1")
	must(t, err)
	foreign, err := stranger.Token(object{"sub": "ada", "aud": "mcp-gateway", "azp": "agent"})
	must(t, err)
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none","kid":"key-1"}`)) + "." + strings.Split(r.user, ".")[1] + "."
	const invalid, barred = "401 invalid_token", "403 client_not_allowed"
	for name, tc := range map[string]struct{ token, verdict string }{
		"valid":                      {r.user, "ok"},
		"audience among others":      {r.token(object{"aud": []string{"x", "mcp-gateway"}}), "ok"},
		"client_id in place of azp":  {r.token(object{"azp": nil, "client_id": "agent"}), "ok"},
		"none":                       {"", invalid},
		"a key of the daemon":        {"daemon-key-0123456789", invalid},
		"unsigned":                   {unsigned, invalid},
		"signed by another":          {foreign, invalid},
		"another issuer":             {r.token(object{"iss": r.provider.Issuer + "/"}), invalid},
		"the admin API's":            {r.adminToken("/admin", nil), invalid},
		"the broker's":               {r.adminToken("/broker/", nil), invalid},
		"a server's audience":        {r.token(object{"aud": "mcp-jira"}), invalid},
		"expired":                    {r.token(object{"exp": time.Now().Unix() - 31}), invalid},
		"from the future":            {r.token(object{"iat": time.Now().Unix() + 3600}), invalid},
		"no sub":                     {r.token(object{"sub": nil}), invalid},
		"no iat":                     {r.token(object{"iat": nil}), invalid},
		"no exp":                     {r.token(object{"exp": nil}), invalid},
		"groups as one string":       {r.token(object{"groups": "staff"}), invalid},
		"the gateway's own sub":      {r.token(object{"sub": "system:gateway"}), invalid},
		"another client":             {r.token(object{"azp": "Agent"}), barred},
		"azp, whatever client_id is": {r.token(object{"azp": "rogue", "client_id": "agent"}), barred},
	} {
		before, a := len(server.calls()), r.callTool(tc.token, "jira__echo", nil)
		expect(t, name, a.verdict(), tc.verdict)
		expect(t, name+": the server was called", len(server.calls()) > before, tc.verdict == "ok")
		if tc.verdict == invalid {
			expect(t, name, a.header.Get("WWW-Authenticate"), `Bearer resource_metadata="`+r.public+`/.well-known/oauth-protected-resource/mcp"`)
		}
	}
	for path, resource := range map[string]string{"": "/mcp", "/mcp": "/mcp", "/s/jira/mcp": "/s/jira/mcp", "/s/unknown/mcp": "/s/unknown/mcp"} {
		metadata := r.send(http.DefaultClient, "GET", r.public+"/.well-known/oauth-protected-resource"+path, "", nil).want(200).json()
		expect(t, "metadata", []any{metadata["resource"], metadata["authorization_servers"]}, []any{r.public + resource, []any{r.provider.Issuer}})
	}
}

func TestGatewayAdminTokensAndCertificates(t *testing.T) {
	inBothLayouts(t, checkAdminTokensAndCertificates)
}

func checkAdminTokensAndCertificates(t *testing.T, r *rig) {
	for path, other := range map[string]string{"/admin/v1/servers": "/broker/", "/broker/v1/admin/systems": "/admin"} {
		get := func(client *http.Client, token string) answer {
			return r.send(client, "GET", r.internal+path, token, nil)
		}
		get(r.portal, r.adminToken(path, nil)).is("ok")
		get(r.portal, r.adminToken(other, nil)).is("401 invalid_token")
		get(r.portal, r.user).is("401 invalid_token")
		get(r.portal, r.adminToken(path, object{"azp": "agent", "groups": nil})).is("403 client_not_allowed")
		get(r.portal, r.adminToken(path, object{"groups": []string{"staff"}})).is("403 not_admin")
		get(r.holding(identity.OffboardingRole), "").is("403 wrong_certificate")
		r.send(http.DefaultClient, "GET", r.public+path, r.adminToken(path, nil), nil).is("404 not_found")
	}
	for route, own := range map[string]identity.Role{
		"GET /admin/v1/servers": identity.PortalRole, "GET /user/v1/catalog": identity.PortalRole, "GET /broker/v1/me/connections": identity.PortalRole,
		"POST /broker/v1/resolve": identity.GatewayRole, "POST /broker/v1/verify-code": identity.GatewayRole, "POST /broker/v1/spend-codes": identity.GatewayRole,
		"POST /internal/v1/offboard": identity.OffboardingRole, "POST /broker/v1/offboard": identity.OffboardingRole,
	} {
		method, path, _ := strings.Cut(route, " ")
		for _, role := range []identity.Role{identity.GatewayRole, identity.BrokerRole, identity.PortalRole, identity.OffboardingRole} {
			verdict := r.send(r.holding(role), method, r.internal+path, r.adminToken(path, nil), object{"sub": "nobody"}).verdict()
			expect(t, fmt.Sprint(route, " refuses ", role), verdict == "403 wrong_certificate", role != own)
		}
	}

	elsewhere := keyfiles.Dir(t.TempDir())
	_, err := elsewhere.Init(nil, false, time.Now())
	must(t, err)
	foreign, err := elsewhere.TLS(identity.PortalRole)
	must(t, err)
	for name, pair := range map[string]*tls.Certificate{"no certificate": {}, "another CA's": &foreign.Certificates[0]} {
		config := r.tlsOf(identity.PortalRole)
		// Left to itself, the client would withhold a certificate that the server's CA did not sign.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return pair, nil }
		for _, port := range []string{r.internal, cmp.Or(r.broker, r.internal)} {
			if response, err := (&http.Client{Transport: &http.Transport{TLSClientConfig: config}}).Get(port); err == nil {
				_ = response.Body.Close()
				t.Errorf("%s: answered %d", name, response.StatusCode)
			}
		}
	}
}

func TestGatewayFreshMFAIsNeededForExactlyTheseOperations(t *testing.T) {
	inBothLayouts(t, checkFreshMFA)
}

func checkFreshMFA(t *testing.T, r *rig) {
	server := startWitness(t)
	r.admit("jira", server.url, permitAll, object{"wipe": "DESTRUCTIVE"})
	s, tools := serverPath("jira"), r.tools("jira")
	approval := func(name, risk string) object {
		return object{"tools": []object{{"name": name, "hash": tools[name]["hash"], "risk": risk}}}
	}
	forbid := object{"id": "stop", "text": `forbid(principal, action, resource);`}
	levels := []object{{"amr": []string{"pwd"}}, {"auth_time": time.Now().Unix() - 301}, {"amr": nil, "acr": "mfa"}}
	const none, anyAge, fresh = 0, 1, 2
	for _, op := range []struct {
		method, path string
		body         any
		needs        int
	}{
		{"GET", s, nil, none}, {"POST", s + "/refresh", nil, none}, {"PUT", s + "/policies", object{"text": permitAll}, none},
		{"PUT", s + "/kill-switch", object{"reason": "x"}, none}, {"PUT", s + "/tools/echo/kill-switch", nil, none},
		{"POST", "/admin/v1/overrides", forbid, none}, {"POST", "/admin/v1/explain", object{"sub": "ada", "tool": "jira__echo"}, none},
		{"GET", "/user/v1/catalog", nil, none}, {"GET", "/broker/v1/me/authenticator", nil, none}, {"GET", "/broker/v1/me/connections", nil, none},
		{"POST", s + "/tools/approve", approval("echo", "UPDATE"), anyAge},
		{"POST", s + "/tools/approve", approval("echo", "READ_ONLY"), fresh}, // below the last approval
		{"POST", s + "/tools/approve", approval("wipe", "UPDATE"), fresh},
		{"POST", "/admin/v1/servers", object{"system": "wiki", "url": server.url}, fresh}, {"PATCH", s, object{"url": server.url + "2"}, fresh},
		{"POST", s + "/connection/approve", object{"trust": "plain"}, fresh}, {"PUT", s + "/scope-mapping", object{}, fresh},
		{"POST", s + "/policies/approve", object{"hash": r.admin("GET", s+"/policies", nil).json()["approved"].(object)["hash"]}, fresh},
		{"DELETE", s + "/kill-switch", nil, fresh}, {"DELETE", s + "/tools/echo/kill-switch", nil, fresh},
		{"PUT", "/admin/v1/overrides/stop", forbid, fresh}, {"DELETE", "/admin/v1/overrides/stop", nil, fresh}, {"DELETE", s, nil, fresh},
		{"PUT", "/broker/v1/admin/systems/jira", object{"credential": "none"}, fresh}, {"DELETE", "/broker/v1/admin/systems/jira", nil, fresh},
		{"POST", "/broker/v1/me/authenticator", nil, fresh}, {"DELETE", "/broker/v1/me/authenticator", nil, fresh},
	} {
		for level, claims := range levels[:op.needs+1] {
			a := r.send(r.portal, op.method, r.internal+op.path, r.adminToken(op.path, claims), op.body)
			if level < op.needs && a.verdict() != "401 mfa_required" || level == op.needs && a.status/100 != 2 {
				t.Errorf("%s %s with %v: %d %s", op.method, op.path, claims, a.status, a.body)
			}
		}
	}
	const confirm = "/broker/v1/me/authenticator/confirm"
	code := object{"code": r.codeAt(r.admin("POST", "/broker/v1/me/authenticator", nil).want(201).json()["secret"].(string), time.Now())}
	for level, verdict := range []string{"401 mfa_required", "401 mfa_required", "ok"} {
		r.send(r.portal, "POST", r.internal+confirm, r.adminToken(confirm, levels[level]), code).is(verdict)
	}
}

// internalClaims checks a token as a server would, against the published keys.
func (r *rig) internalClaims(token string) (claims object, keyID string) {
	r.t.Helper()
	var keys jose.JSONWebKeySet
	must(r.t, json.Unmarshal(r.send(http.DefaultClient, "GET", r.public+"/.well-known/mcp-jwks.json", "", nil).want(200).body, &keys))
	for _, key := range keys.Keys {
		expect(r.t, "a published key is public", key.IsPublic(), true)
	}
	signed, err := jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{jose.ES256})
	must(r.t, err)
	payload, err := signed.Verify(keys)
	must(r.t, err)
	must(r.t, json.Unmarshal(payload, &claims))
	return claims, signed.Signatures[0].Header.KeyID
}

func TestGatewayInternalTokensAndRotation(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	published := string(r.send(http.DefaultClient, "GET", r.public+"/.well-known/mcp-jwks.json", "", nil).body)
	r.callTool(r.user, "jira__echo", nil).is("ok")
	expect(t, "rotate-key", run(t, r.dir, nil, "gateway", "rotate-key", "--config=config.json").status, 0)
	r.callTool(r.user, "jira__echo", nil).is("ok")

	ids, keyIDs := map[any]bool{}, map[string]bool{}
	for _, request := range server.seen() {
		claims, keyID := r.internalClaims(request.header.Get("X-MCP-Gateway-Token"))
		ids[claims["jti"]], keyIDs[keyID] = true, true
		want := object{"iss": r.public, "aud": "mcp-jira", "use": "call", "sub": "system:gateway", "azp": "mcp-gateway", "jti": claims["jti"], "iat": claims["iat"], "exp": claims["iat"].(float64) + 30}
		if strings.Contains(request.body, "tools/call") {
			want = merged(want, object{"sub": "ada", "azp": "agent", "tool": "echo"})
		}
		expect(t, "claims", claims, want)
		expect(t, "the key was published before it signed", strings.Contains(published, keyID), true)
	}
	expect(t, "distinct jti, and keys", fmt.Sprint(len(ids), len(keyIDs)), fmt.Sprint(len(server.seen()), 2))
}
