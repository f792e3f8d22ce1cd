package internalclient_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/internalclient"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/refusal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestOnlyACredentialOrAVerdictOnTheUserIsPassedOn(t *testing.T) {
	for name, tc := range map[string]struct {
		status int
		body   string
		want   credential.Credential
		code   refusal.Code
	}{
		"a credential":           {200, `{"header":"X-Key","value":"Key s3","secret":"s3","per_user":true}`, credential.Credential{Header: "X-Key", Value: "Key s3", Secret: "s3", PerUser: true}, ""},
		"a system that has none": {status: 200, body: `{"header":"","value":"","secret":"","per_user":false}`},
		"no connection":          {status: 422, body: `{"error":"connect","code":"credential_required"}`, code: refusal.CredentialRequired},
		"the wrong certificate":  {status: 403, body: `{"error":"no","code":"wrong_certificate"}`, code: refusal.Unavailable},
		"a process of no broker": {status: 404, body: `{"error":"no such route","code":"not_found"}`, code: refusal.Unavailable},
		"another service's JSON": {status: 200, body: `{}`, code: refusal.Unavailable},
		"an answer cut short":    {status: 200, body: `{"value":"Key s3`, code: refusal.Unavailable},
		"a redirect":             {status: 307, code: refusal.Unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(tc.status)
				_, _ = w.Write([]byte(tc.body))
			}))
			defer server.Close()
			got, err := internalclient.Broker{URL: server.URL, Transport: server.Client().Transport}.Resolve(t.Context(), "ann", "jira")
			fx.Equal(t, "the credential", got, tc.want)
			if (err == nil) != (tc.code == "") || err != nil && (!refusal.Is(err, tc.code) || strings.Contains(err.Error(), "s3")) {
				t.Errorf("error %v, want the code %q and no secret", err, tc.code)
			}
		})
	}
}
