package e2e

import (
	"net/http"
	"strings"
	"testing"
)

// The pages and the login are tested in a browser, in adapters/web/test/portal.
func TestThePortalIsOnOnlyWithItsSecret(t *testing.T) {
	t.Parallel()
	off := startRig(t, nil)
	off.send(http.DefaultClient, "GET", off.public+"/portal/", "", nil).is("404 not_found")

	secret := writeFile(t, t.TempDir(), "secret", "planted-portal-secret\r\n")
	on := startRig(t, object{"portal_client_secret": "file:" + secret})
	page := on.send(http.DefaultClient, "GET", on.public+"/portal/signed-out", "", nil).want(200)
	if policy := page.header.Get("Content-Security-Policy"); !strings.Contains(policy, "script-src 'self';") {
		t.Errorf("the page's policy is %q", policy)
	}
	// A token is no session, though the internal port would take it.
	on.send(http.DefaultClient, "GET", on.public+"/portal/api/admin/v1/servers", on.adminToken("/admin", nil), nil).is("401 login_required")
	if strings.Contains(on.log(), "planted-portal-secret") {
		t.Error("the secret is in the log")
	}
}
