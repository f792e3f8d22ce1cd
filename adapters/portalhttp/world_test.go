package portalhttp_test

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/gatewayhttp"
	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/portalhttp"
	"github.com/mcpd/mcpd/adapters/web"
	"github.com/mcpd/mcpd/app/portal"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/ports"
)

const origin = "https://gateway.test"

// world is a portal on the in-memory parts, and stands in for its provider and its peers. Nothing in it dials.
type world struct {
	*memory.Shared
	t     *testing.T
	store *memory.GatewayStore
	port  http.RoundTripper

	mu                                sync.Mutex
	now                               time.Time
	renewals                          int
	providerErr, notesErr, networkErr error
	noted                             []string
	relayed                           []*http.Request
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, store: memory.NewGatewayStore(), now: time.Now()}
	clock := func() time.Time { return w.now }
	w.Shared = memory.NewShared(clock)
	dir := keyfiles.Dir(t.TempDir())
	_, initErr := dir.Init(nil, false, w.now)
	cipher, err := dir.Cipher(keyfiles.SessionKey)
	if initErr != nil || err != nil {
		t.Fatal(initErr, err)
	}
	routes := &portalhttp.Routes{
		Portal: &portal.Portal{Provider: w, Notes: w, Locks: w, Cipher: cipher, Offboardings: w.store, Now: clock, NewID: func(n int) string {
			id := make([]byte, n)
			_, _ = rand.Read(id)
			return hex.EncodeToString(id)
		}},
		PublicURL: origin, Pages: web.Portal(), Log: zap.NewNop(),
		Gateway: portalhttp.Peer{URL: "https://gateway.internal", Transport: w}, Broker: portalhttp.Peer{URL: "https://broker.internal", Transport: w},
	}
	w.port = gatewayhttp.NewPublic(gatewayhttp.Public{MountPortal: routes.Mount, Log: zap.NewNop()}).InMemory("")
	return w
}

func (w *world) LoginURL(_ context.Context, attempt login.Attempt, state string) (string, error) {
	return "https://provider.test/?" + url.Values{"state": {state}, "nonce": {attempt.Nonce}}.Encode(), w.providerErr
}

// Redeem takes the user and the nonce from the code. Only ada is an administrator.
func (w *world) Redeem(_ context.Context, code, _ string) (login.Proof, error) {
	sub, nonce, _ := strings.Cut(code, ".")
	user := identity.User{Sub: sub, Groups: map[string][]string{"ada": {identity.AdminGroup}}[sub]}
	return login.Proof{User: user, Name: sub, Nonce: nonce, Tokens: login.Tokens{Access: "access-" + sub, Refresh: "refresh", ExpiresAt: w.now.Add(time.Hour)}}, w.providerErr
}

func (w *world) Renew(_ context.Context, old login.Tokens) (login.Tokens, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.renewals++
	return login.Tokens{Access: old.Access + "-renewed", Refresh: old.Refresh, ExpiresAt: w.now.Add(time.Hour)}, w.providerErr
}

func (w *world) Exchange(_ context.Context, token string, audience identity.Audience) (string, error) {
	return token + "-for-" + string(audience), w.providerErr
}

func (w *world) PutNote(ctx context.Context, key string, note []byte, life time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.noted = append(w.noted, key, string(note))
	return w.Shared.PutNote(ctx, key, note, life)
}

func (w *world) GetNote(ctx context.Context, key string) ([]byte, error) {
	if w.notesErr != nil {
		return nil, w.notesErr
	}
	return w.Shared.GetNote(ctx, key)
}

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.relayed = append(w.relayed, request)
	answer := httptest.NewRecorder()
	answer.Header().Set("Set-Cookie", "from=peer")
	_, _ = answer.WriteString(`{"authorize_url":"https://jira.test/authorize?state=s1"}`)
	return answer.Result(), w.networkErr
}

var errRefused = fmt.Errorf("%w it with invalid_grant", ports.ErrProviderRefused)

type browser struct {
	*world
	client *http.Client
}

func (w *world) newBrowser() browser {
	jar, _ := cookiejar.New(nil)
	return browser{w, &http.Client{Transport: w.port, Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (b browser) send(method, path, body string, header ...string) reply {
	request, _ := http.NewRequest(method, origin+path, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := b.client.Do(request)
	if err != nil {
		b.t.Error(err)
		return reply{}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (b browser) get(path string) reply { return b.send("GET", path, "") }

func (b browser) post(path, body string) reply {
	return b.send("POST", path, body, "Origin", origin, "X-Mcpd-Portal", "1")
}

// visitProvider returns the callback that the provider would send the user to.
func (b browser) visitProvider(sub, query string) string {
	target, _ := url.Parse(b.get("/portal/login?" + query).header.Get("Location"))
	return "/portal/callback?state=" + target.Query().Get("state") + "&code=" + sub + "." + target.Query().Get("nonce")
}

func (w *world) signIn(sub string) browser {
	b := w.newBrowser()
	w.expect(b.get(b.visitProvider(sub, "")), 302, origin+"/portal/\n")
	return b
}

// expect looks for the text in the line of Location, or the body.
func (w *world) expect(got reply, status int, text string) {
	w.t.Helper()
	if said := got.header.Get("Location") + "\n" + got.body; got.status != status || !strings.Contains(said, text) {
		w.t.Errorf("got %d %.300q, want %d %q", got.status, said, status, text)
	}
}
