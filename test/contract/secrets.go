package contract

import (
	"bytes"
	"crypto/rand"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// Cipher holds one to the comments of its port.
func Cipher(t *testing.T, cipher ports.Cipher) {
	const purpose = "connection\nann\njira"
	seal := func(t *testing.T, plain string) []byte {
		sealed, err := cipher.Seal(t.Context(), []byte(plain), purpose)
		fx.NoError(t, err)
		return sealed
	}
	wantUnreadable := func(t *testing.T, sealed []byte, purpose string) {
		t.Helper()
		if plain, err := cipher.Open(t.Context(), sealed, purpose); !errors.Is(err, ports.ErrUnreadable) || len(plain) > 0 {
			t.Errorf("%q for %q gives %q and the error %v", sealed, purpose, plain, err)
		}
	}
	t.Run("any bytes come back", func(t *testing.T) {
		for _, plain := range []string{"", "token", "\x00\xff\n", strings.Repeat("long ", 20_000)} {
			opened, err := cipher.Open(t.Context(), seal(t, plain), purpose)
			fx.NoError(t, err)
			fx.Equal(t, "the text", string(opened), plain)
		}
	})
	t.Run("a ciphertext shows neither its text nor a repeat", func(t *testing.T) {
		if sealed := seal(t, "planted-secret"); bytes.Contains(sealed, []byte("planted-secret")) || bytes.Equal(sealed, seal(t, "planted-secret")) {
			t.Errorf("the ciphertext is %q", sealed)
		}
	})
	t.Run("it does not open for another user or system", func(t *testing.T) {
		for _, other := range []string{"connection\nbob\njira", "connection\nann\nwiki", purpose + "\n", ""} {
			wantUnreadable(t, seal(t, "token"), other)
		}
	})
	t.Run("a damaged one is unreadable, and no outage", func(t *testing.T) {
		sealed := seal(t, "a token of some length")
		for at := 0; at < len(sealed)-4; at += 3 { // the last characters of base64 hold spare bits
			flipped := bytes.Clone(sealed)
			flipped[at] ^= 4
			wantUnreadable(t, flipped, purpose)
			wantUnreadable(t, sealed[:at], purpose)
		}
		wantUnreadable(t, []byte("\xff\x00 of another cipher"), purpose)
	})
}

func newSystemName() string { return "s" + strings.ToLower(rand.Text()[:20]) }

// ClientSecrets holds a store to the comments of its port. It need not be empty.
func ClientSecrets(t *testing.T, secrets ports.ClientSecrets) {
	system, other := newSystemName(), newSystemName()
	fx.NoError(t, secrets.SaveClientSecret(t.Context(), other, "another's"))
	want := func(system, secret string) {
		t.Helper()
		got, err := secrets.ClientSecret(t.Context(), system)
		fx.NoError(t, err)
		fx.Equal(t, "the secret", got, secret)
	}
	want(system, "")
	for _, secret := range []string{"", "first", `"sécond" \ 007`, "007", "", "", "again"} {
		fx.NoError(t, secrets.SaveClientSecret(t.Context(), system, secret))
		want(system, secret)
	}
	want(other, "another's")
}

// ServiceAccounts holds a store to the comments of its port. write does as the operator would, and deletes if given "".
func ServiceAccounts(t *testing.T, accounts ports.ServiceAccounts, write func(system, json string)) {
	system := newSystemName()
	for _, step := range []struct {
		written string
		want    credential.Grant
	}{
		{written: ""},
		{`{"value": "key-1"}`, credential.Grant{Secret: "key-1"}},
		{`{"value": "key-2", "expires_at": "2001-02-03T05:05:06+01:00"}`, credential.Grant{Secret: "key-2", ExpiresAt: time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)}},
		{`{"value": "key-3", "expires_at": null, "owner": "ops"}`, credential.Grant{Secret: "key-3"}},
		{written: ""},
		{written: `{"value": "key-4", "expires_at": "next week"}`},
		{written: `{"value": "key-5", "expires_at": 1700000000}`},
		{written: `{"value": 6}`},
		{written: `{"key": "key-7"}`},
	} {
		write(system, step.written)
		got, err := accounts.ServiceAccount(t.Context(), system)
		fx.NoError(t, err)
		fx.Equal(t, "the key written as "+step.written, got, step.want)
	}
}
