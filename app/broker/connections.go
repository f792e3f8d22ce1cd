package broker

import (
	"context"
	"strings"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
)

// Connection says whether a user has connected an account.
type Connection struct {
	credential.System
	Connected bool
}

// Connections lists the systems whose credentials are per user.
func (b *Broker) Connections(ctx context.Context, sub string) (connections []Connection, _ error) {
	systems, err := b.Store.Systems(ctx)
	for _, system := range systems {
		if system.Kind.IsPerUser() {
			grant, err := b.grant(ctx, sub, &system)
			if err != nil {
				return nil, err
			}
			connections = append(connections, Connection{system, grant.Secret != ""})
		}
	}
	return connections, err
}

func (b *Broker) systemOfKind(ctx context.Context, name string, kind credential.Kind) (*credential.System, error) {
	system, err := b.System(ctx, name)
	if err == nil && system.Kind != kind {
		err = refusal.New(refusal.Conflict, "this system's credential is %s, not %s", system.Kind, kind)
	}
	return system, err
}

// Connect keeps a secret that a user pasted.
func (b *Broker) Connect(ctx context.Context, user identity.User, name, secret string) (Connection, error) {
	system, err := b.systemOfKind(ctx, name, credential.UserSecret)
	if err != nil {
		return Connection{}, err
	}
	if secret = strings.TrimSpace(secret); !credential.IsSecret(secret) {
		return Connection{}, refusal.New(refusal.InvalidRequest, "secret must be one line of printable ASCII, of 16 KiB at most")
	}
	return Connection{*system, true}, b.alone(ctx, user.Sub, "connection/"+name, func() error {
		if err := b.checkStillHere(ctx, user); err != nil {
			return err
		}
		return b.saveGrant(ctx, user.Sub, system, credential.Grant{Secret: secret})
	})
}

// Disconnect deletes a user's connection, even if the system cannot be told to revoke it.
func (b *Broker) Disconnect(ctx context.Context, sub, name string) error {
	system, err := b.System(ctx, name)
	if err != nil {
		return err
	}
	return b.alone(ctx, sub, "connection/"+name, func() error {
		_, _ = b.revoke(ctx, sub, system)
		return b.Store.SaveConnection(ctx, sub, name, nil)
	})
}

// revoke tells the system, if it can be told, and reports whether the user had a grant.
func (b *Broker) revoke(ctx context.Context, sub string, system *credential.System) (had bool, _ error) {
	grant, err := b.grant(ctx, sub, system)
	if had = grant.Secret != ""; !had || system.OAuth.RevokeURL == "" {
		return had, err
	}
	secret, err := b.ClientSecrets.ClientSecret(ctx, system.Name)
	if err != nil {
		return had, err
	}
	if err = b.OAuth.Revoke(ctx, system.OAuth, secret, grant); err != nil {
		named := *refusal.From(err)
		named.Message = "revoking the grant at " + system.Name + ": " + named.Message
		err = &named
	}
	return had, err
}
