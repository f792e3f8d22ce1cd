package oidc_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/oidc"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/ports"
)

// loginAt is a client of a provider whose token endpoint always gives one answer.
func loginAt(t *testing.T, status int, answer string) *oidc.Login {
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "application/json"); r.URL.Path == "/token" {
			w.WriteHeader(status)
			fmt.Fprint(w, answer)
			return
		}
		fmt.Fprintf(w, `{"issuer":"%s","jwks_uri":"%[1]s/keys","authorization_endpoint":"%[1]s/auth","token_endpoint":"%[1]s/token","keys":[]}`, "http://"+r.Host)
	}))
	t.Cleanup(provider.Close)
	return &oidc.Login{Verifier: &oidc.Verifier{Issuer: provider.URL, Client: provider.Client(), MaxAge: time.Hour, Now: time.Now}, Secret: "planted"}
}

func TestLoginTellsARefusalFromAnOutageAndQuotesNeither(t *testing.T) {
	for name, tc := range map[string]struct {
		status  int
		answer  string
		refused bool
	}{
		"a dead grant":         {400, `{"error":"invalid_grant","error_description":"planted"}`, true},
		"a wrong secret":       {401, `{"error":"invalid_client"}`, true},
		"an outage":            {503, `{"error":"temporarily_unavailable"}`, false},
		"a rate limit":         {429, `{"error":"slow_down"}`, false},
		"a proxy's page":       {403, `<p>planted`, false},
		"a code that is prose": {400, `{"error":"bad token planted"}`, false},
		"no token":             {200, `{"refresh_token":"planted"}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			client := loginAt(t, tc.status, tc.answer)
			_, redeemed := client.Redeem(t.Context(), "planted", "planted")
			_, renewed := client.Renew(t.Context(), login.Tokens{Refresh: "planted"})
			_, exchanged := client.Exchange(t.Context(), "planted", identity.GatewayAdmin)
			for _, err := range []error{redeemed, renewed, exchanged} {
				if err == nil || errors.Is(err, ports.ErrProviderRefused) != tc.refused || strings.Contains(err.Error(), "planted") {
					t.Errorf("got %v", err)
				}
			}
		})
	}
}

func TestLoginNeedsASignedIDToken(t *testing.T) {
	for _, answer := range []string{`{"access_token":"a"}`, `{"access_token":"a","id_token":"eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ."}`} {
		if _, err := loginAt(t, 200, answer).Redeem(t.Context(), "code", "verifier"); !errors.Is(err, ports.ErrProviderRefused) {
			t.Errorf("%s: %v", answer, err)
		}
	}
}

func TestRenewKeepsARefreshTokenThatIsNotReplaced(t *testing.T) {
	tokens, err := loginAt(t, 200, `{"access_token":"new","expires_in":300}`).Renew(t.Context(), login.Tokens{Access: "old", Refresh: "kept"})
	if err != nil || tokens.Access != "new" || tokens.Refresh != "kept" || tokens.ExpiresAt.IsZero() {
		t.Errorf("%+v, %v", tokens, err)
	}
}
