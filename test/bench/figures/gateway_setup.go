package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"
)

type object = map[string]any

// gateway is an mcpd with that module on, and its identity provider.
type gateway struct {
	*server
	public, internal string
	provider         *httptest.Server
	signingKey       ed25519.PrivateKey
	portal           *http.Client
}

func startGateway(dir string) *gateway {
	public, private, err := ed25519.GenerateKey(nil)
	check(err)
	g := &gateway{public: freeAddress(), internal: freeAddress(), signingKey: private}
	g.provider = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { // one document is both the discovery and the key set
		check(json.NewEncoder(w).Encode(object{
			"issuer": "http://" + r.Host, "jwks_uri": "http://" + r.Host,
			"keys": []object{{"kty": "OKP", "crv": "Ed25519", "kid": "k", "x": base64.RawURLEncoding.EncodeToString(public)}},
		}))
	}))
	keys := filepath.Join(dir, "gateway")
	g.server = startMcpd(dir, "--gateway-public-url=http://"+g.public, "--gateway-listen="+g.public, "--gateway-internal-listen="+g.internal, "--gateway-dir="+keys,
		"--gateway-issuer="+g.provider.URL, "--gateway-allowed-clients=agent", "--gateway-calls-per-minute=100000000", "--gateway-profile=devstack", "--gateway-acknowledge-insecure")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(keys + "/ca.crt")))
	g.portal = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{
		RootCAs: roots, Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(keys+"/mcp-portal-bff.crt", keys+"/mcp-portal-bff.key"))},
	}}}
	return g
}

func (g *gateway) token(sub, client, group string, audience ...string) string {
	encode, now := base64.RawURLEncoding.EncodeToString, time.Now().Unix()
	signed := encode([]byte(`{"alg":"EdDSA","kid":"k"}`)) + "." + encode(must(json.Marshal(object{
		"iss": g.provider.URL, "sub": sub, "azp": client, "aud": audience, "groups": []string{"staff", group}, "iat": now, "exp": now + 3600, "amr": []string{"otp"}, "auth_time": now,
	})))
	return signed + "." + encode(ed25519.Sign(g.signingKey, []byte(signed)))
}

func (g *gateway) userToken(n int) string {
	return g.token(fmt.Sprint("user-", n), "agent", "team-7", "mcp-gateway")
}

func (g *gateway) administer(method, path string, body object) (answer struct {
	Items   []struct{ Name, Hash string }
	Pending struct{ Hash string }
},
) {
	request := must(http.NewRequest(method, "https://"+g.internal+path, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Authorization", "Bearer "+g.token("root", "mcp-portal-bff", "mcp-platform-admin", "mcp-gateway-admin", "mcp-credential-broker"))
	response, err := g.portal.Do(request)
	check(err)
	defer response.Body.Close()
	text := must(io.ReadAll(response.Body))
	if response.StatusCode/100 != 2 {
		panic(fmt.Sprintf("%s %s: %s", method, path, text))
	}
	check(json.Unmarshal(text, &answer))
	return answer
}

// admit adds a server that has a service account, and n tools with a policy each. One more policy looks at the arguments.
func (g *gateway) admit(system, origin string, n int) {
	accounts := filepath.Join(g.dir, "gateway/secret/mcp/service-accounts")
	check(os.MkdirAll(accounts, 0o700))
	check(os.WriteFile(filepath.Join(accounts, system), []byte(`{"value": "the-service-accounts-key"}`), 0o600))
	g.administer("PUT", "/broker/v1/admin/systems/"+system, object{"credential": "service-account"})
	g.administer("POST", "/admin/v1/servers", object{"system": system, "url": fmt.Sprintf("%s/%d/mcp", origin, n)})
	server := "/admin/v1/servers/" + system
	g.administer("POST", server+"/connection/approve", object{"trust": "plain"})
	var approvals []object
	policies := []string{`forbid(principal, action == Action::"arguments", resource) when { context.args.project == "HR" };`}
	for i, tool := range g.administer("GET", server+"/tools", object{}).Items {
		approvals = append(approvals, object{"name": tool.Name, "hash": tool.Hash, "risk": "READ_ONLY"})
		policies = append(policies, fmt.Sprintf(`permit(principal in Group::"team-%d", action == Action::"call", resource == Tool::"%s__tool%d");`, i%10, system, i))
	}
	g.administer("POST", server+"/tools/approve", object{"tools": approvals})
	draft := g.administer("PUT", server+"/policies", object{"text": strings.Join(policies, "\n")})
	g.administer("POST", server+"/policies/approve", object{"hash": draft.Pending.Hash})
}
