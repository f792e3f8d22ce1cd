// Package broker keeps the credentials that servers are given, and users' Authenticators.
package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/ports"
)

// Broker implements ports.Broker, and what the portal asks for users and administrators.
type Broker struct {
	Store           ports.BrokerStore
	Cipher          ports.Cipher
	ClientSecrets   ports.ClientSecrets
	ServiceAccounts ports.ServiceAccounts
	OAuth           ports.OAuthClient
	Codes           ports.OneTimeCodes
	Locks           ports.Locks
	Notes           ports.Notes
	RedirectURL     string
	Now             func() time.Time
	NewID           func(bytes int) string // random, in hex
}

// sealedGrant is the stored form of a credential.Grant.
type sealedGrant struct {
	Secret    string    `json:"secret"`
	Refresh   string    `json:"refresh,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// purpose binds a ciphertext to its user, and to the system as it was when they connected.
func purpose(sub string, system *credential.System) string {
	return "connection\n" + identity.Key(sub) + "\n" + system.Binding()
}

// grant returns the zero Grant if the user has none that decrypts.
func (b *Broker) grant(ctx context.Context, sub string, system *credential.System) (credential.Grant, error) {
	sealed, err := b.Store.Connection(ctx, sub, system.Name)
	if sealed == nil {
		return credential.Grant{}, err
	}
	var grant sealedGrant
	plain, err := b.Cipher.Open(ctx, sealed, purpose(sub, system))
	if errors.Is(err, ports.ErrUnreadable) {
		return credential.Grant{}, nil
	}
	if err == nil {
		err = json.Unmarshal(plain, &grant)
	}
	return credential.Grant(grant), err
}

func (b *Broker) saveGrant(ctx context.Context, sub string, system *credential.System, grant credential.Grant) error {
	plain, err := json.Marshal(sealedGrant(grant))
	if err != nil {
		return err
	}
	sealed, err := b.Cipher.Seal(ctx, plain, purpose(sub, system))
	if err != nil {
		return err
	}
	return b.Store.SaveConnection(ctx, sub, system.Name, sealed)
}

// alone runs work with nobody else, on any replica, at the same thing of the same user.
func (b *Broker) alone(ctx context.Context, sub, thing string, work func() error) error {
	unlock, err := b.Locks.Lock(ctx, "broker/"+identity.Key(sub)+"/"+thing)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// checkStillHere is called under the lock of what a user is about to store. An offboarding refuses their token and then deletes under
// that lock, so it has either been noted by now or will find what is stored.
func (b *Broker) checkStillHere(ctx context.Context, user identity.User) error {
	at, err := b.Store.OffboardedAt(ctx, user.Sub)
	return cmp.Or(err, user.CheckOffboarding(at))
}
