package broker_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/totp"
	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// world is a broker, and the authorization server of its systems. Grants last an hour.
type world struct {
	*broker.Broker
	t       *testing.T
	now     time.Time
	issued  int
	failure error
	// prolongs has a refresh keep the access token.
	prolongs bool
	dir      keyfiles.Dir
}

func newWorld(t *testing.T) *world {
	w, dir := &world{t: t, now: time.Unix(1e9, 0)}, keyfiles.Dir(t.TempDir())
	w.dir = dir
	_, err := dir.Init(nil, false, w.now)
	fx.NoError(t, err)
	cipher, err := dir.Cipher(keyfiles.MasterKey)
	fx.NoError(t, err)
	clock := func() time.Time { return w.now }
	store, shared := memory.NewGatewayStore(), memory.NewShared(clock)
	w.Broker = &broker.Broker{
		Store: store, Cipher: cipher, ClientSecrets: broker.SealedClientSecrets{Store: store, Cipher: cipher}, OAuth: w, Locks: shared, Notes: shared,
		ServiceAccounts: &keyfiles.ServiceAccounts{Dir: dir}, Codes: totp.Codes{}, Now: clock, NewID: func(int) string { return rand.Text() },
	}
	w.save("jira", "https://jira.test/token", new("client-secret"))
	w.connect("ada", "jira")
	return w
}

func (w *world) CheckURL(context.Context, string) error { return nil }

func (w *world) Exchange(ctx context.Context, client credential.OAuth, secret, _, _, _ string) (credential.Grant, error) {
	return w.Refresh(ctx, client, secret, credential.Grant{})
}

func (w *world) Refresh(context.Context, credential.OAuth, string, credential.Grant) (credential.Grant, error) {
	if w.issued++; w.prolongs {
		return credential.Grant{Secret: "access-1", Refresh: "refresh", ExpiresAt: w.now.Add(time.Hour)}, w.failure
	}
	return credential.Grant{Secret: fmt.Sprint("access-", w.issued), Refresh: "refresh", ExpiresAt: w.now.Add(time.Hour)}, w.failure
}

func (w *world) Revoke(context.Context, credential.OAuth, string, credential.Grant) error {
	return w.failure
}

func (w *world) save(name, tokenURL string, secret *string) (secretSet bool) {
	saved, err := w.SaveSystem(w.t.Context(), credential.System{Name: name, Kind: credential.UserOAuth, Header: "Authorization", OAuth: credential.OAuth{
		AuthorizeURL: "https://jira.test/authorize", TokenURL: tokenURL, RevokeURL: "https://jira.test/revoke", ClientID: "mcpd",
	}}, secret)
	fx.NoError(w.t, err)
	return saved.OAuth.SecretSet
}

func (w *world) connect(sub, system string) { fx.NoError(w.t, w.connectFrom("", sub, system)) }

func (w *world) connectFrom(iss, sub, system string) error {
	address, err := w.StartOAuth(w.t.Context(), sub, system)
	fx.NoError(w.t, err)
	parsed, err := url.Parse(address)
	fx.NoError(w.t, err)
	_, err = w.CompleteOAuth(w.t.Context(), identity.User{Sub: sub}, system, broker.Callback{Code: "code", State: parsed.Query().Get("state"), Iss: iss})
	return err
}

// gives checks the secret, or the code of the refusal.
func (w *world) gives(sub, system, want string) {
	w.t.Helper()
	c, err := w.Resolve(w.t.Context(), sub, system)
	if err != nil {
		c.Secret += string(refusal.From(err).Code)
	}
	fx.Equal(w.t, sub+" on "+system, c.Secret, want)
}

func TestAGrantIsRefreshedOnceAMinuteBeforeItExpires(t *testing.T) {
	w := newWorld(t)
	w.now = w.now.Add(59*time.Minute - 1)
	w.gives("ada", "jira", "access-1")
	w.now = w.now.Add(1)
	var racing sync.WaitGroup
	for range 16 {
		racing.Go(func() { w.gives("ada", "jira", "access-2") })
	}
	racing.Wait()
}

func TestOnlyADeadGrantIsDeleted(t *testing.T) {
	w := newWorld(t)
	w.now, w.failure = w.now.Add(59*time.Minute), errors.New("no connection")
	w.gives("ada", "jira", "access-1")
	w.now = w.now.Add(time.Minute)
	w.gives("ada", "jira", "credential_unavailable")
	w.failure = nil
	w.gives("ada", "jira", "access-4")
	w.now, w.failure = w.now.Add(time.Hour), ports.ErrDeadGrant
	w.gives("ada", "jira", "credential_required")
	w.failure = nil
	w.gives("ada", "jira", "credential_required")
}

func TestACiphertextInAnotherRowDoesNotDecrypt(t *testing.T) {
	w := newWorld(t)
	w.save("wiki", "https://jira.test/token", nil)
	sealed, err := w.Store.Connection(t.Context(), "ada", "jira")
	fx.NoError(t, errors.Join(err, w.Store.SaveConnection(t.Context(), "bob", "jira", sealed), w.Store.SaveConnection(t.Context(), "ada", "wiki", sealed)))
	w.gives("bob", "jira", "credential_required")
	w.gives("ada", "wiki", "credential_required")
	w.gives("ada", "jira", "access-1")
}

func TestNoSecretFollowsASystemToNewURLs(t *testing.T) {
	w := newWorld(t)
	fx.Equal(t, "the client secret, at the same URLs", w.save("jira", "https://jira.test/token", nil), true)
	w.gives("ada", "jira", "access-1")
	fx.Equal(t, "at others", w.save("jira", "https://other.test/token", nil), false)
	w.gives("ada", "jira", "credential_required")
	secret, err := w.ClientSecrets.ClientSecret(t.Context(), "jira")
	fx.Equal(t, "the stored secret", []any{secret, err}, []any{"", nil})
}

func TestARepeatCompletesAnOffboardingThatCouldNotRevoke(t *testing.T) {
	w := newWorld(t)
	w.failure = errors.New("no connection")
	connections, _, err := w.Offboard(t.Context(), "ada")
	fx.Equal(t, "at first", []any{connections, errors.Is(err, w.failure), strings.Contains(err.Error(), "at jira")}, []any{0, true, true})
	w.failure = nil
	connections, _, err = w.Offboard(t.Context(), "ada")
	fx.Equal(t, "the repeat", []any{connections, err}, []any{1, nil})
	w.gives("ada", "jira", "credential_required")
}

// barrier lets nobody take a lock until all have asked for one.
type barrier struct {
	ports.Locks
	waiting sync.WaitGroup
}

func (b *barrier) Lock(ctx context.Context, key string) (func(), error) {
	b.waiting.Done()
	b.waiting.Wait()
	return b.Locks.Lock(ctx, key)
}

func TestCallersWhoWaitForARefreshTakeItsResult(t *testing.T) {
	for name, tc := range map[string]struct {
		age     time.Duration
		failure error
		want    string
	}{
		"it prolongs the same token":     {time.Hour, nil, "access-1"},
		"it fails while the token lasts": {59 * time.Minute, errors.New("timeout"), "access-1"},
		"it fails after that":            {time.Hour, errors.New("timeout"), "credential_unavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			const callers = 8
			w := newWorld(t)
			together := &barrier{Locks: w.Locks}
			together.waiting.Add(callers)
			w.now, w.failure, w.prolongs, w.issued, w.Locks = w.now.Add(tc.age), tc.failure, true, 0, together
			var racing sync.WaitGroup
			for range callers {
				racing.Go(func() { w.gives("ada", "jira", tc.want) })
			}
			racing.Wait()
			fx.Equal(t, "refreshes", w.issued, 1)
		})
	}
}

func TestACodeOfAnotherIssuerIsNotSentToTheSystem(t *testing.T) {
	w := newWorld(t)
	w.save("wiki", "https://api.jira.test/token", nil)
	for iss, own := range map[string]bool{
		"https://jira.test": true, "https://JIRA.test:443/realms/a": true, "https://api.jira.test/": true,
		"https://other.test": false, "https://jira.test:8443": false, "https://jira.test@other.test": false, "jira.test": false, "%": false,
	} {
		w.issued = 0
		err := w.connectFrom(iss, "bob", "wiki")
		fx.Equal(t, iss, []bool{w.issued == 1, err == nil, refusal.Is(err, refusal.InvalidCode)}, []bool{own, own, !own})
	}
}

func TestAServiceAccountsKeyMayEndInALineBreak(t *testing.T) {
	w := newWorld(t)
	_, err := w.SaveSystem(t.Context(), credential.System{Name: "wiki", Kind: credential.ServiceAccount, Header: "Authorization"}, nil)
	fx.NoError(t, errors.Join(err, os.MkdirAll(w.dir.Path("secret/mcp/service-accounts"), 0o700)))
	for written, want := range map[string]string{`key\r\n`: "key", `key\nmore`: "credential_unavailable", `\n`: "credential_unavailable"} {
		fx.NoError(t, os.WriteFile(w.dir.Path("secret/mcp/service-accounts/wiki"), []byte(`{"value": "`+written+`"}`), 0o600))
		w.gives("ada", "wiki", want)
	}
}

func TestAnAuthenticatorWhoseKeyIsGoneIsNoOutage(t *testing.T) {
	w := newWorld(t)
	seed, _, err := w.Enrol(t.Context(), identity.User{Sub: "ada"})
	fx.NoError(t, err)
	code, err := w.Codes.CodeAt(seed, w.now)
	fx.NoError(t, errors.Join(err, w.ConfirmEnrolment(t.Context(), "ada", code), w.VerifyCode(t.Context(), "ada", "")))
	w.Cipher = newWorld(t).Cipher
	for _, code := range []string{"", code} {
		fx.Equal(t, "with the code "+code, refusal.From(w.VerifyCode(t.Context(), "ada", code)).Code, refusal.AuthenticatorRequired)
	}
}
