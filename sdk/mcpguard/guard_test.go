package mcpguard_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/mcpd/mcpd/sdk/mcpguard"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

type claims = map[string]any

func TestWhatTheGuardAdmits(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	fx.NoError(t, err)
	stranger, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	fx.NoError(t, err)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: key.Public(), KeyID: "k"}, {Key: key.Public(), KeyID: "test-k"}}})
	}))
	defer gateway.Close()
	now := time.Unix(1e9, 0)
	guard, err := mcpguard.Wrap(mcpguard.Config{System: "jira", GatewayURL: gateway.URL + "/", Manifest: &mcpguard.Manifest{}, Now: func() time.Time { return now }},
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			caller, _ := mcpguard.CallerOf(r.Header)
			fmt.Fprint(w, caller)
		}))
	fx.NoError(t, err)

	sign := func(algorithm jose.SignatureAlgorithm, id string, key any, changes claims) string {
		all := claims{"iss": gateway.URL, "aud": "mcp-jira", "use": "call", "jti": rand.Text(), "sub": "ada", "azp": "agent", "tool": "look", "groups": []string{"staff"}, "rev": 2, "iat": now.Unix(), "exp": now.Unix() + 30}
		maps.Copy(all, changes)
		signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, new(jose.SignerOptions).WithHeader("kid", id))
		fx.NoError(t, err)
		token, err := jwt.Signed(signer).Claims(all).Serialize()
		fx.NoError(t, err)
		return token
	}
	token := func(changes claims) string { return sign(jose.ES256, "k", key, changes) }
	post := func(path, token string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest("POST", path, strings.NewReader(`{"revision": 2, "scope_mapping": {"groups": {"staff": ["project/A"], "others": ["project/B"]}}}`))
		r.Header.Set("X-MCP-Gateway-Token", token)
		r.Header.Set("Mcp-Guard-Caller", `{"Sub": "root"}`)
		guard.ServeHTTP(w, r)
		return w
	}

	const data = "/.well-known/mcp-policy-data"
	fx.Equal(t, "with no policy data", post("/mcp", token(nil)).Code, 409)
	fx.Equal(t, "a call's token on the other routes", []int{post(data, token(nil)).Code, post("/.well-known/mcp-manifest", token(nil)).Code}, []int{401, 401})
	fx.Equal(t, "policy data", post(data, token(claims{"use": "policy-data"})).Code, 204)
	fx.Equal(t, "a later revision", post("/mcp", token(claims{"rev": 3})).Code, 409)
	used := token(nil)
	fx.Equal(t, "the caller", post("/mcp", used).Body.String(), "{ada agent look [staff] [project/A]}")
	for name, refused := range map[string]string{
		"none":              "",
		"a repeated jti":    used,
		"no jti":            token(claims{"jti": nil}),
		"another audience":  token(claims{"aud": "mcp-wiki"}),
		"another use":       token(claims{"use": "policy-data"}),
		"another issuer":    token(claims{"iss": "https://other.test"}),
		"expired":           token(claims{"iat": now.Unix() - 36, "exp": now.Unix() - 6}),
		"long-lived":        token(claims{"exp": now.Unix() + 31}),
		"another key":       sign(jose.ES256, "k", stranger, nil),
		"a test key":        sign(jose.ES256, "test-k", key, nil),
		"another algorithm": sign(jose.HS256, "k", make([]byte, 32), nil),
	} {
		fx.Equal(t, name, post("/mcp", refused).Code, 401)
	}
	gateway.Close()
	now = now.Add(6 * time.Minute)
	fx.Equal(t, "once its keys are old", post("/mcp", token(nil)).Code, 503)
}
