package broker_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/domain/credential"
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
}

func newWorld(t *testing.T) *world {
	w, dir := &world{t: t, now: time.Unix(1e9, 0)}, keyfiles.Dir(t.TempDir())
	_, err := dir.Init(nil, false, w.now)
	fx.NoError(t, err)
	cipher, err := dir.Cipher(keyfiles.MasterKey)
	fx.NoError(t, err)
	clock := func() time.Time { return w.now }
	store, shared := memory.NewGatewayStore(), memory.NewShared(clock)
	w.Broker = &broker.Broker{
		Store: store, Cipher: cipher, ClientSecrets: broker.SealedClientSecrets{Store: store, Cipher: cipher}, OAuth: w, Locks: shared, Notes: shared,
		Now: clock, NewID: func(int) string { return rand.Text() },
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
	w.issued++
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

func (w *world) connect(sub, system string) {
	address, err := w.StartOAuth(w.t.Context(), sub, system)
	fx.NoError(w.t, err)
	parsed, err := url.Parse(address)
	fx.NoError(w.t, err)
	_, err = w.CompleteOAuth(w.t.Context(), sub, system, "code", parsed.Query().Get("state"))
	fx.NoError(w.t, err)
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
	fx.Equal(t, "at first", []any{connections, errors.Is(err, w.failure)}, []any{0, true})
	w.failure = nil
	connections, _, err = w.Offboard(t.Context(), "ada")
	fx.Equal(t, "the repeat", []any{connections, err}, []any{1, nil})
	w.gives("ada", "jira", "credential_required")
}
