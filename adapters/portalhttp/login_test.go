package portalhttp_test

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/login"
)

func TestPagesNeedASessionAndAdministrationTheGroup(t *testing.T) {
	w := newWorld(t)
	nobody := w.newBrowser()
	w.expect(nobody.get("/portal/admin/servers?a=b"), 302, origin+"/portal/login?return_to=%2Fportal%2Fadmin%2Fservers%3Fa%3Db\n")
	w.expect(nobody.get("/portal"), 302, "return_to=%2Fportal%2F\n")
	w.expect(nobody.get("/portal/problem?code=x"), 200, "<html")
	w.expect(nobody.get("/portal/signed-out"), 200, "<html")
	w.expect(nobody.get("/portal/session"), 401, "login_required")
	w.expect(nobody.get("/portal/api/user/v1/catalog"), 401, "login_required")
	w.expect(nobody.get("/portal/login?return_to=//example.test/portal/"), 400, "invalid_request")

	w.expect(w.signIn("uma").get("/portal/connections"), 200, "<html")
	w.expect(w.signIn("uma").get("/portal/admin"), 403, "<html")
	w.expect(w.signIn("ada").get("/portal/admin/servers"), 200, "<html")
}

func TestTheCookieIsOpaqueAndTheSharedStateSealed(t *testing.T) {
	w := newWorld(t)
	b := w.newBrowser()
	done := b.get(b.visitProvider("adalovelace", "return_to=/portal/connections/jira"))
	w.expect(done, 302, origin+"/portal/connections/jira\n")
	cookie, err := http.ParseSetCookie(done.header.Get("Set-Cookie"))
	if err != nil || cookie.Name != "__Host-mcpd_portal" || !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || cookie.Path != "/" {
		t.Fatalf("%v, %v", cookie, err)
	}
	for _, secret := range []string{cookie.Value, "adalovelace", "refresh"} {
		if len(w.noted) == 0 || strings.Contains(strings.Join(w.noted, ""), secret) {
			t.Errorf("%d notes, which must not hold %q", len(w.noted), secret)
		}
	}
}

func TestACallbackIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(b browser, callback string) reply{
		"in another browser": func(b browser, callback string) reply { return b.newBrowser().get(callback) },
		"in a browser with a login of its own": func(b browser, callback string) reply {
			other := b.newBrowser()
			other.visitProvider("ben", "")
			return other.get(callback)
		},
		"with a changed state": func(b browser, callback string) reply {
			return b.get(strings.Replace(callback, "state=A", "state=AAAAA", 1))
		},
		"with no state":      func(b browser, _ string) reply { return b.get("/portal/callback?code=ada") },
		"with another nonce": func(b browser, callback string) reply { return b.get(callback + "0") },
		"with an error": func(b browser, callback string) reply {
			return b.get(strings.Replace(callback, "&code=", "&error=", 1))
		},
		"when it is too old": func(b browser, callback string) reply { b.now = b.now.Add(login.AttemptLife); return b.get(callback) },
		"with a spent code":  func(b browser, callback string) reply { b.providerErr = errRefused; return b.get(callback) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newWorld(t).newBrowser()
			b.expect(spoil(b, b.visitProvider("ada", "")), 302, "/portal/problem?code=login_failed")
			if len(b.noted) > 0 {
				t.Error("something was stored")
			}
		})
	}
}

func TestLoginsInTwoTabsBothFinishAndTheFirstSessionEnds(t *testing.T) {
	b := newWorld(t).newBrowser()
	first, second := b.visitProvider("ada", ""), b.visitProvider("ada", "return_to=/portal/authenticator")
	old, _, _ := strings.Cut(b.get(first).header.Get("Set-Cookie"), ";")
	b.expect(b.newBrowser().send("GET", "/portal/session", "", "Cookie", old), 200, `"sub":"ada"`)
	b.expect(b.get(second), 302, "/portal/authenticator")
	b.expect(b.get("/portal/session"), 200, `"admin":true`)
	b.expect(b.newBrowser().send("GET", "/portal/session", "", "Cookie", old), 401, "login_required")

	site, _ := url.Parse(origin)
	cookies := b.client.Jar.Cookies(site)
	b.expect(b.post("/portal/logout", ""), 204, "")
	if left := b.client.Jar.Cookies(site); len(left) != len(cookies)-1 {
		t.Errorf("the browser still holds %v", left)
	}
	b.client.Jar.SetCookies(site, cookies)
	b.expect(b.get("/portal/session"), 401, "login_required")
}

func TestAFailedStepUpLeavesTheSession(t *testing.T) {
	b := newWorld(t).signIn("ada")
	b.expect(b.get(b.visitProvider("ada", "step_up=1")), 302, "code=mfa_missing")
	b.expect(b.get(strings.Replace(b.visitProvider("ada", "step_up=1"), "&code=", "&error=", 1)), 302, "code=mfa_missing")
	b.expect(b.get(b.visitProvider("ben", "step_up=1")), 302, "code=other_user")
	b.expect(b.get("/portal/session"), 200, `"sub":"ada"`)
}

func TestASessionEndsAfterEightHoursOfUse(t *testing.T) {
	b := newWorld(t).signIn("ada")
	b.now = b.now.Add(8*time.Hour - time.Second)
	b.expect(b.get("/portal/api/user/v1/catalog"), 200, "")
	b.now = b.now.Add(time.Second)
	b.expect(b.get("/portal/session"), 401, "login_required")
}

func TestOffboardingEndsThatUsersSessions(t *testing.T) {
	w := newWorld(t)
	uma, ada := w.signIn("uma"), w.signIn("ada")
	if _, err := w.store.MarkOffboarded(t.Context(), "uma", w.now); err != nil {
		t.Fatal(err)
	}
	w.expect(uma.get("/portal/api/user/v1/catalog"), 401, "login_required")
	w.expect(ada.get("/portal/session"), 200, "")
	w.now = w.now.Add(time.Second)
	w.expect(w.signIn("uma").get("/portal/session"), 200, "")
}

func TestAnOutageIsNoReasonToSignInAgain(t *testing.T) {
	b := newWorld(t).signIn("ada")
	b.now = b.now.Add(time.Hour)
	for _, failing := range []*error{&b.notesErr, &b.providerErr, &b.networkErr} {
		*failing = errors.New("connection refused")
		b.expect(b.get("/portal/api/user/v1/catalog"), 503, "upstream_unavailable")
		*failing = nil
	}
	b.expect(b.get("/portal/api/user/v1/catalog"), 200, "")
	b.notesErr = errors.New("connection refused")
	b.expect(b.get("/portal/"), 302, "/portal/problem?code=upstream_unavailable")
}
