package portalhttp_test

import (
	"io"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestARequestGoesOnWithItsAudiencesTokenAndNothingOfTheBrowsers(t *testing.T) {
	b := newWorld(t).signIn("ada")
	for path, want := range map[string][2]string{
		"/admin/v1/servers/jira/tools/.a.b/kill-switch": {"gateway", "mcp-gateway-admin"},
		"/user/v1/catalog":            {"gateway", "mcp-gateway-admin"},
		"/broker/v1/admin/systems":    {"broker", "mcp-credential-broker"},
		"/broker/v1/me/authenticator": {"broker", "mcp-credential-broker"},
	} {
		got := b.send("PUT", "/portal/api"+path, `{"a":1}`, "Origin", origin, "X-Mcpd-Portal", "1", "Authorization", "Bearer mine", "X-Forwarded-For", "a")
		b.expect(got, 200, "authorize_url")
		sent := b.relayed[len(b.relayed)-1]
		body, _ := io.ReadAll(sent.Body)
		if sent.Method != "PUT" || sent.URL.String() != "https://"+want[0]+".internal"+path || string(body) != `{"a":1}` ||
			sent.Header.Get("Authorization") != "Bearer access-ada-for-"+want[1] || !slices.Equal(slices.Sorted(maps.Keys(sent.Header)), []string{"Authorization", "Content-Type"}) {
			t.Errorf("%s %s %v %s", sent.Method, sent.URL, sent.Header, body)
		}
		if got.header.Get("Set-Cookie") != "" || got.header.Get("Cache-Control") != "no-store" {
			t.Errorf("the answer has %v", got.header)
		}
	}
}

func TestOnlyThePortalsRoutesAndOwnPagesPass(t *testing.T) {
	b := newWorld(t).signIn("ada")
	for _, path := range []string{
		"/broker/v1/resolve", "/broker/v1/verify-code", "/broker/v1/offboard", "/internal/v1/offboard", "/mcp", "/",
		"/broker/v1/me/../resolve", "/broker/v1/me/%2e%2e/resolve", "/broker/v1/me/..%2Fresolve", "//admin/v1/servers",
	} {
		b.expect(b.post("/portal/api"+path, "{}"), 404, "not_found")
	}
	for _, header := range [][]string{
		nil, {"Origin", origin}, {"X-Mcpd-Portal", "1"}, {"X-Mcpd-Portal", "1", "Origin", "null"}, {"X-Mcpd-Portal", "1", "Origin", origin + ".example.test"},
	} {
		for _, method := range []string{"POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
			b.expect(b.send(method, "/portal/api/admin/v1/servers", "", header...), 403, "origin_not_allowed")
		}
		b.expect(b.send("POST", "/portal/logout", "", header...), 403, "origin_not_allowed")
	}
	if len(b.relayed) > 0 {
		t.Errorf("%s was passed on", b.relayed[0].URL)
	}
}

func TestRequestsThatRaceRenewTheTokensOnce(t *testing.T) {
	b := newWorld(t).signIn("ada")
	b.now = b.now.Add(time.Hour - 30*time.Second)
	var requests sync.WaitGroup
	for range 16 {
		requests.Go(func() { b.expect(b.get("/portal/api/user/v1/catalog"), 200, "") })
	}
	requests.Wait()
	for _, sent := range b.relayed {
		if token := sent.Header.Get("Authorization"); b.renewals != 1 || token != "Bearer access-ada-renewed-for-mcp-gateway-admin" {
			t.Fatalf("%d renewals, and %s", b.renewals, token)
		}
	}
}

func TestARefusedExchangeEndsAnOldSessionAndExplainsItselfToANewOne(t *testing.T) {
	b := newWorld(t).signIn("ada")
	b.providerErr = errRefused
	b.expect(b.get("/portal/api/user/v1/catalog"), 502, "exchange its token for one with the audience mcp-gateway-admin")
	b.now = b.now.Add(time.Minute)
	b.expect(b.get("/portal/api/user/v1/catalog"), 401, "login_required")
	b.expect(b.get("/portal/session"), 401, "login_required")
}

func TestASystemsCallbackCountsOnceAndForTheUserWhoLeft(t *testing.T) {
	const callback, failed = "/portal/oauth/callback?state=s1&code=c1&iss=https%3A%2F%2Fjira.test", "/portal/problem?code=connection_failed"
	w := newWorld(t)
	uma := w.signIn("uma")
	w.expect(uma.get(callback), 302, failed)
	w.expect(uma.post("/portal/api/broker/v1/me/connections/jira/oauth/start", ""), 200, "https://jira.test/")
	w.expect(w.newBrowser().get(callback), 302, failed)
	w.expect(w.signIn("ada").get(callback), 302, failed)
	w.expect(uma.get(callback), 302, origin+"/portal/connections/jira\n")
	w.expect(uma.get(callback), 302, failed)
	if len(w.relayed) != 2 {
		t.Fatalf("the broker was asked %d times", len(w.relayed))
	}
	if body, _ := io.ReadAll(w.relayed[1].Body); w.relayed[1].URL.Path != "/broker/v1/me/connections/jira/oauth/complete" || string(body) != `{"code":"c1","state":"s1","iss":"https://jira.test"}` {
		t.Errorf("%s %s", w.relayed[1].URL, body)
	}
}
