package oauthclient_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcpd/mcpd/adapters/mcpclient"
	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/adapters/oauthclient"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var client = oauthclient.Client{Network: &mcpclient.Client{Guard: netguard.Guard{Allow: netguard.Loopback}, Plain: netguard.Loopback}}

// authority admits its client in one way only, and wants the resource in each request for a token.
func authority(t *testing.T, method, secret string) credential.OAuth {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, given, basic := r.BasicAuth()
		if !basic {
			id, given = r.PostFormValue("client_id"), r.PostFormValue("client_secret")
		}
		status, body := 200, `{"access_token": "new"}`
		switch {
		case basic != (method == "client_secret_basic") || id != "broker" || given != secret:
			status, body = 401, `{"error": "invalid_client"}`
		case r.PostFormValue("token") == "live":
		case r.PostFormValue("resource") != "https://jira.test":
			status, body = 400, `{"error": "invalid_target"}`
		case r.PostFormValue("grant_type")+" "+r.PostFormValue("refresh_token") != "refresh_token live" &&
			r.PostFormValue("grant_type")+" "+r.PostFormValue("code")+" "+r.PostFormValue("code_verifier") != "authorization_code live verifier":
			status, body = 400, `{"error": "invalid_grant"}`
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return credential.OAuth{TokenURL: server.URL, RevokeURL: server.URL, ClientID: "broker", Resource: "https://jira.test"}
}

func TestEachWayInWhichAClientIsKnown(t *testing.T) {
	for method, secret := range map[string]string{"client_secret_basic": "s3cret", "client_secret_post": "s3cret", "none": ""} {
		t.Run(method, func(t *testing.T) {
			ctx, system := t.Context(), authority(t, method, secret)
			first, exchanged := client.Exchange(ctx, system, secret, "live", "verifier", "https://gateway.test/back")
			next, refreshed := client.Refresh(ctx, system, secret, credential.Grant{Refresh: "live"})
			fx.NoError(t, errors.Join(exchanged, refreshed, client.Revoke(ctx, system, secret, next)))
			fx.Equal(t, "grants", []credential.Grant{first, next}, []credential.Grant{{Secret: "new"}, {Secret: "new", Refresh: "live"}})

			_, exchanged = client.Exchange(ctx, system, secret, "spent", "verifier", "https://gateway.test/back")
			_, refreshed = client.Refresh(ctx, system, secret, credential.Grant{Refresh: "spent"})
			if !errors.Is(exchanged, ports.ErrDeadGrant) || !errors.Is(refreshed, ports.ErrDeadGrant) {
				t.Errorf("a spent code gives %v, and a spent refresh token %v", exchanged, refreshed)
			}
		})
	}
}
