// Package mcpguard is net/http middleware for an MCP server behind mcpd's gateway. It admits only
// the gateway's requests, serves the server's manifest, and tells handlers who is calling.
package mcpguard

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const (
	manifestPath   = "/.well-known/mcp-manifest"
	policyDataPath = "/.well-known/mcp-policy-data"
	callerHeader   = "Mcp-Guard-Caller"
)

// Config describes the server.
type Config struct {
	System     string    // as the administrator added it, such as "jira"
	GatewayURL string    // the gateway's public_url
	Manifest   *Manifest // nil for an ordinary server

	KeysURL  string       // where to read the gateway's keys, if not under GatewayURL
	Client   *http.Client // for that; nil is http.DefaultClient
	TestKeys bool         // admits keys named test-* or dev-*; never in production
	Now      func() time.Time
}

// Manifest is what the server proposes. An administrator has to approve it.
type Manifest struct {
	Policies string            // Cedar
	Risks    map[string]string // by tool: READ_ONLY, UPDATE or DESTRUCTIVE
}

// Caller is whom the gateway is calling for.
type Caller struct {
	Sub    string // "system:gateway" for the gateway's own requests
	Client string
	Tool   string   // on a tool call
	Groups []string // these two only on a manifest server
	Scopes []string // granted to the groups, each type/value
}

// CallerOf reads the headers of a request that has passed the guard. It takes headers and not a
// context because an MCP SDK may give a handler the context of the request that opened its session.
func CallerOf(header http.Header) (caller Caller, ok bool) {
	err := json.Unmarshal([]byte(header.Get(callerHeader)), &caller)
	return caller, err == nil
}

type policyData struct {
	Revision     int64
	ScopeMapping struct{ Groups map[string][]string } `json:"scope_mapping"`
}

type guard struct {
	Config
	next   http.Handler
	tokens tokens
	data   atomic.Pointer[policyData]
}

// Wrap guards every path of next. Mount it at the root, since the manifest's routes are there.
func Wrap(config Config, next http.Handler) (http.Handler, error) {
	if config.System == "" || config.GatewayURL == "" {
		return nil, errors.New("mcpguard: System and GatewayURL are required")
	}
	if config.GatewayURL = strings.TrimSuffix(config.GatewayURL, "/"); config.KeysURL == "" {
		config.KeysURL = config.GatewayURL + "/.well-known/mcp-jwks.json"
	}
	if config.Client == nil {
		config.Client = http.DefaultClient
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	return &guard{Config: config, next: next, tokens: tokens{Config: config, seen: map[string]time.Time{}}}, nil
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	use := "call"
	if g.Manifest != nil && (r.URL.Path == manifestPath || r.URL.Path == policyDataPath) {
		use = "policy-data"
	}
	c, err := g.tokens.accept(r.Context(), r.Header.Get("X-Mcp-Gateway-Token"), use)
	switch {
	case errors.Is(err, errNoKeys):
		refuse(w, 503, "upstream_unavailable", err.Error())
	case err != nil:
		refuse(w, 401, "invalid_token", err.Error())
	case use == "call":
		g.serveCall(w, r, c)
	case r.URL.Path == manifestPath:
		answer(w, 200, map[string]any{"system": g.System, "policies": g.Manifest.Policies, "risks": g.Manifest.Risks})
	default:
		g.takePolicyData(w, r)
	}
}

func (g *guard) serveCall(w http.ResponseWriter, r *http.Request, c claims) {
	caller := Caller{Sub: c.Subject, Client: c.Client, Tool: c.Tool, Groups: c.Groups}
	if g.Manifest != nil {
		data := g.data.Load()
		if data == nil || data.Revision < c.Revision {
			refuse(w, 409, "policy_data_stale", "the server does not hold the current policy data")
			return
		}
		for _, group := range c.Groups {
			caller.Scopes = append(caller.Scopes, data.ScopeMapping.Groups[group]...)
		}
		slices.Sort(caller.Scopes)
		caller.Scopes = slices.Compact(caller.Scopes)
	}
	text, _ := json.Marshal(caller) // strings always marshal
	r = r.Clone(r.Context())
	r.Header.Set(callerHeader, string(text))
	g.next.ServeHTTP(w, r)
}

// takePolicyData takes an earlier revision too. If that was a race, the next call gets 409 and the gateway posts again.
func (g *guard) takePolicyData(w http.ResponseWriter, r *http.Request) {
	var data policyData
	if r.Method != http.MethodPost || json.NewDecoder(http.MaxBytesReader(w, r.Body, 64<<20)).Decode(&data) != nil {
		refuse(w, 400, "invalid_request", "POST the policy data as JSON")
		return
	}
	g.data.Store(&data)
	w.WriteHeader(204)
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	answer(w, status, map[string]string{"error": message, "code": code})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
