package broker

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/ports"
)

// System returns one that exists.
func (b *Broker) System(ctx context.Context, name string) (*credential.System, error) {
	system, err := b.Store.System(ctx, name)
	if err == nil && system == nil {
		err = refusal.New(refusal.NotFound, "no such system")
	}
	return system, err
}

// SaveSystem adds or replaces one. Given no client secret it keeps the old one, unless that would go to new URLs.
func (b *Broker) SaveSystem(ctx context.Context, system credential.System, clientSecret *string) (*credential.System, error) {
	if err := b.checkSystem(ctx, system); err != nil {
		return nil, err
	}
	return &system, b.alone(ctx, "", "system/"+system.Name, func() error {
		old, err := b.Store.System(ctx, system.Name)
		if err != nil {
			return err
		}
		if clientSecret == nil && old != nil && old.Binding() == system.Binding() {
			system.OAuth.SecretSet = old.OAuth.SecretSet
			return b.Store.SaveSystem(ctx, system.Name, &system)
		}
		// The old secret goes first, so that no failure leaves it beside the new URLs.
		if err := b.ClientSecrets.SaveClientSecret(ctx, system.Name, ""); err != nil {
			return err
		}
		system.OAuth.SecretSet = clientSecret != nil && *clientSecret != ""
		if err := b.Store.SaveSystem(ctx, system.Name, &system); err != nil || !system.OAuth.SecretSet {
			return err
		}
		return b.ClientSecrets.SaveClientSecret(ctx, system.Name, *clientSecret)
	})
}

func (b *Broker) checkSystem(ctx context.Context, system credential.System) error {
	if err := upstream.CheckSystem(system.Name); err != nil {
		return err
	}
	err := system.Check()
	for _, url := range []string{system.OAuth.AuthorizeURL, system.OAuth.TokenURL, system.OAuth.RevokeURL} {
		if err == nil && url != "" {
			err = b.OAuth.CheckURL(ctx, url)
		}
	}
	return err
}

// DeleteSystem deletes it with its client secret and its users' connections.
func (b *Broker) DeleteSystem(ctx context.Context, name string) error {
	return b.alone(ctx, "", "system/"+name, func() error {
		if _, err := b.System(ctx, name); err != nil {
			return err
		}
		if err := b.ClientSecrets.SaveClientSecret(ctx, name, ""); err != nil {
			return err
		}
		return b.Store.SaveSystem(ctx, name, nil)
	})
}

// SealedClientSecrets implements ports.ClientSecrets without a secret store: each is kept as the connection of no user.
type SealedClientSecrets struct {
	Store  ports.Connections
	Cipher ports.Cipher
}

// ClientSecret implements ports.ClientSecrets.
func (s SealedClientSecrets) ClientSecret(ctx context.Context, system string) (string, error) {
	sealed, err := s.Store.Connection(ctx, "", system)
	if sealed == nil {
		return "", err
	}
	secret, err := s.Cipher.Open(ctx, sealed, "client secret\n"+system)
	if errors.Is(err, ports.ErrUnreadable) {
		err = credential.ErrUnavailable
	}
	return string(secret), err
}

// SaveClientSecret implements ports.ClientSecrets.
func (s SealedClientSecrets) SaveClientSecret(ctx context.Context, system, secret string) (err error) {
	var sealed []byte
	if secret != "" {
		if sealed, err = s.Cipher.Seal(ctx, []byte(secret), "client secret\n"+system); err != nil {
			return err
		}
	}
	return s.Store.SaveConnection(ctx, "", system, sealed)
}
