package login_test

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
)

func TestCheckReturn(t *testing.T) {
	for to, admitted := range map[string]bool{
		"/portal/": true, "/portal/admin/servers/jira": true, "/portal/connections/?from=a%2Fb": true,
		"": false, "/mcp": false, "/portals/": false, "//example.test/portal/": false, "https://example.test/portal/": false,
		"/portal/../mcp": false, "/portal/%2e%2E/mcp": false, `/portal/..\mcp`: false, "/portal/.\t./mcp": false,
		"/portal/\r\nSet-Cookie: a=b": false, "/portal/%zz": false, "/portal/" + strings.Repeat("a", 505): false,
	} {
		if err := login.CheckReturn(to); (err == nil) != admitted {
			t.Errorf("%q: %v", to, err)
		}
	}
}

func TestAnAdmittedReturnStaysInThePortal(t *testing.T) {
	pieces := []string{"/", "/", "..", ".", "%2e", "%2E", `\`, "\t", "a", "?", "#", "@", ":"}
	random, admitted := rand.New(rand.NewPCG(1, 2)), 0
	base := &url.URL{Scheme: "https", Host: "gateway.test"}
	asBrowsers := strings.NewReplacer("%2e", ".", "%2E", ".", `\`, "/", "\t", "")
	for range 20_000 {
		parts := []string{login.Home}
		for range random.IntN(7) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		to := strings.Join(parts, "")
		if login.CheckReturn(to) != nil {
			continue
		}
		admitted++
		if target, err := base.Parse(asBrowsers.Replace(to)); err != nil || target.Host != base.Host || !strings.HasPrefix(target.Path, login.Home) {
			t.Fatalf("%q leads to %v, %v", to, target, err)
		}
	}
	if admitted < 1000 {
		t.Errorf("only %d were admitted", admitted)
	}
}

func TestConclude(t *testing.T) {
	now := time.Unix(1_000_000, 0)
	for name, tc := range map[string]struct {
		stepUp bool
		user   identity.User
		nonce  string
		code   refusal.Code
		fresh  bool
	}{
		"a password signs in":              {false, identity.User{Sub: "ada", AuthTime: now}, "n", "", false},
		"as anyone":                        {false, identity.User{Sub: "ben"}, "n", "", false},
		"a second factor steps up":         {true, identity.User{Sub: "ada", AuthTime: now, Proof: true}, "n", "", true},
		"one about to go stale is not new": {true, identity.User{Sub: "ada", AuthTime: now.Add(-280 * time.Second), Proof: true}, "n", "", false},
		"a password does not step up":      {true, identity.User{Sub: "ada", AuthTime: now}, "n", login.MFAMissing, false},
		"nor does an old second factor":    {true, identity.User{Sub: "ada", AuthTime: now.Add(-301 * time.Second), Proof: true}, "n", login.MFAMissing, false},
		"nor one of unknown age":           {true, identity.User{Sub: "ada", Proof: true}, "n", login.MFAMissing, false},
		"nor another user's":               {true, identity.User{Sub: "ben", AuthTime: now, Proof: true}, "n", login.OtherUser, false},
		"another login's nonce":            {false, identity.User{Sub: "ada"}, "m", login.Failed, false},
		"another client's ID token":        {false, identity.User{Sub: "ada", Client: "my-agent"}, "n", login.Failed, false},
	} {
		t.Run(name, func(t *testing.T) {
			session, err := login.Attempt{Nonce: "n", StepUp: tc.stepUp}.Conclude(login.Proof{User: tc.user, Nonce: tc.nonce}, "ada", now)
			if (tc.code == "") != (err == nil) || err != nil && !refusal.Is(err, tc.code) || session.HasFreshMFA(now) != tc.fresh {
				t.Errorf("%+v, %v", session, err)
			}
		})
	}
}
