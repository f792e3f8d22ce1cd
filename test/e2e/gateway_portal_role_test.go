package e2e

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/gatewaydemo"
	"github.com/mcpd/mcpd/domain/identity"
)

// balancedBrowser is behind a proxy that sends each of its requests to the next portal.
type balancedBrowser struct {
	*rig
	origin  string
	portals []*process
	turn    int
	cookies map[string]string
}

var unredirected = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (b *balancedBrowser) request(method, path string, body any) answer {
	b.t.Helper()
	b.turn = (b.turn + 1) % len(b.portals)
	cookies := strings.Join(slices.Collect(maps.Values(b.cookies)), "; ")
	a := b.send(unredirected, method, b.portals[b.turn].public+path, "", body, "Cookie", cookies, "Origin", b.origin, "X-Mcpd-Portal", "1")
	for _, cookie := range (&http.Response{Header: a.header}).Cookies() {
		b.cookies[cookie.Name] = cookie.Name + "=" + cookie.Value
	}
	return a
}

func (b *balancedBrowser) signIn(query string) {
	b.t.Helper()
	provider := b.request("GET", "/portal/login"+query, nil).want(302).header.Get("Location")
	form := url.Values{"user": {"root"}, "password": {"password"}}.Encode()
	callback := b.send(unredirected, "POST", provider, "", form, "Content-Type", "application/x-www-form-urlencoded").want(303).header.Get("Location")
	expect(b.t, "after the login", b.request("GET", strings.TrimPrefix(callback, b.origin), nil).want(302).header.Get("Location"), b.origin+"/portal/")
}

func TestPortalReplicasReachTheOtherRolesByCertificate(t *testing.T) {
	t.Parallel()
	c, server := newCluster(t, sharedServices(t), object{"portal_client_secret": "file:only-portals-have-this"}), startWitness(t)
	(&gatewaydemo.Login{
		Provider: c.operator.provider, Groups: map[string][]string{"root": {identity.AdminGroup}},
		Password: "password", ClientSecret: "portal-secret", RedirectURL: c.publicURL + "/portal/callback",
	}).Mount(c.operator.providerRoutes)
	r := c.startReplica()
	r.admit("jira", server.url, permitAll, nil)
	browser := &balancedBrowser{rig: r.rig, origin: c.publicURL, cookies: map[string]string{}}
	for range 2 {
		portal := c.start("portal", "--gateway-portal-client-secret=portal-secret", "--gateway-gateway-url="+r.internal, "--gateway-broker-url="+r.broker)
		expect(t, "its internal port", portal.internal, "")
		r.send(unredirected, "GET", portal.public+"/readyz", "", nil).is("ok")
		r.send(unredirected, "POST", portal.public+"/mcp", r.user, nil).is("404 not_found")
		browser.portals = append(browser.portals, portal)
	}
	for _, other := range []string{r.public, r.brokerProcess.public} {
		r.send(unredirected, "GET", other+"/portal/login", "", nil).is("404 not_found")
	}

	const killSwitch, system = "/portal/api/admin/v1/servers/jira/kill-switch", "/portal/api/broker/v1/admin/systems/jira"
	browser.signIn("")
	browser.request("PUT", killSwitch, nil).is("ok")
	r.callTool(r.user, "jira__echo", nil).is("hidden")
	browser.request("DELETE", killSwitch, nil).is("401 mfa_required")
	browser.request("PUT", system, object{"credential": "user-secret"}).is("401 mfa_required")

	browser.signIn("?step_up=1")
	browser.request("DELETE", killSwitch, nil).want(204)
	browser.request("PUT", system, object{"credential": "user-secret"}).is("ok")
	browser.request("PUT", "/portal/api/broker/v1/me/connections/jira", object{"secret": "pasted"}).is("ok")
	r.callTool(r.token(object{"sub": "root"}), "jira__echo", nil).is("ok")
	expect(t, "the credential", server.calls()[0].header.Get("Authorization"), "Bearer pasted")

	r.brokerProcess.kill()
	browser.request("GET", system, nil).is(unavailable)
	browser.request("PUT", killSwitch, nil).is("ok")
	r.brokerProcess.startAgain()
	browser.request("GET", system, nil).is("ok")

	r.send(r.holding(identity.OffboardingRole), "POST", r.internal+"/internal/v1/offboard", "", object{"sub": "root"}).is("ok")
	for range browser.portals {
		browser.request("GET", "/portal/session", nil).want(401)
	}
}
