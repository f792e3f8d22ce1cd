package mcpguard

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

const (
	tokenLife  = 30 * time.Second
	clockSkew  = 5 * time.Second
	keysMaxAge = 5 * time.Minute
)

var errNoKeys = errors.New("the gateway's keys cannot be read")

type claims struct {
	jwt.Claims
	Use      string   `json:"use"`
	Client   string   `json:"azp"`
	Tool     string   `json:"tool"`
	Groups   []string `json:"groups"`
	Revision int64    `json:"rev"`
}

type tokens struct {
	Config

	keysMu             sync.Mutex
	keys               jose.JSONWebKeySet
	fetchedAt, triedAt time.Time

	seenMu  sync.Mutex
	seen    map[string]time.Time // each jti, until its token has expired
	sweptAt time.Time
}

func (t *tokens) accept(ctx context.Context, token, use string) (c claims, _ error) {
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.ES256})
	if err != nil {
		return c, errors.New("X-MCP-Gateway-Token must hold a JWT signed with ES256")
	}
	id := parsed.Headers[0].KeyID
	if !t.TestKeys && (strings.HasPrefix(id, "test-") || strings.HasPrefix(id, "dev-")) {
		return c, errors.New("the token is signed with a test key")
	}
	keys, err := t.keysNamed(ctx, id)
	switch now := t.Now(); {
	case err != nil:
		return c, err
	case len(keys) == 0 || parsed.Claims(keys[0].Key, &c) != nil:
		return c, errors.New("the token is not signed by the gateway")
	case c.ID == "" || c.Subject == "" || c.IssuedAt == nil || c.Expiry == nil || c.Expiry.Time().Sub(c.IssuedAt.Time()) > tokenLife:
		return c, errors.New("the token must have jti, sub and iat, and expire within 30 s")
	case c.Use != use || c.ValidateWithLeeway(jwt.Expected{Issuer: t.GatewayURL, AnyAudience: jwt.Audience{"mcp-" + t.System}, Time: now}, clockSkew) != nil:
		return c, errors.New("the token has expired, or is for another server or use")
	case !t.isFirstUse(c, now):
		return c, errors.New("the token was used before")
	}
	return c, nil
}

func (t *tokens) isFirstUse(c claims, now time.Time) bool {
	t.seenMu.Lock()
	defer t.seenMu.Unlock()
	if now.Sub(t.sweptAt) > tokenLife {
		t.sweptAt = now
		maps.DeleteFunc(t.seen, func(_ string, until time.Time) bool { return now.After(until) })
	}
	_, used := t.seen[c.ID]
	t.seen[c.ID] = c.Expiry.Time().Add(2 * clockSkew)
	return !used
}

// keysNamed fetches the key set when it is old or lacks the key, at most once a second.
func (t *tokens) keysNamed(ctx context.Context, id string) ([]jose.JSONWebKey, error) {
	t.keysMu.Lock()
	defer t.keysMu.Unlock()
	now := t.Now()
	if (now.Sub(t.fetchedAt) > keysMaxAge/2 || len(t.keys.Key(id)) == 0) && now.Sub(t.triedAt) >= time.Second {
		if keys, ok := t.fetch(ctx); ok {
			t.keys, t.fetchedAt = keys, now
		}
		t.triedAt = t.Now()
	}
	if now.Sub(t.fetchedAt) > keysMaxAge {
		return nil, errNoKeys
	}
	return t.keys.Key(id), nil
}

func (t *tokens) fetch(ctx context.Context) (keys jose.JSONWebKeySet, ok bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.KeysURL, nil)
	if err != nil {
		return keys, false
	}
	response, err := t.Client.Do(request)
	if err != nil {
		return keys, false
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&keys)
	return keys, err == nil && response.StatusCode == 200
}
