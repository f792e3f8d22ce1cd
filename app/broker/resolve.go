package broker

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/ports"
)

// Resolve implements ports.Broker.
func (b *Broker) Resolve(ctx context.Context, sub, name string) (none credential.Credential, _ error) {
	system, err := b.Store.System(ctx, name)
	switch {
	case err != nil:
		return none, err
	case system == nil:
		return none, credential.ErrUnavailable
	case system.Kind == credential.None:
		return none, nil
	}
	var grant credential.Grant
	lacking := credential.ErrRequired
	if system.Kind == credential.ServiceAccount {
		lacking = credential.ErrUnavailable
		grant, err = b.ServiceAccounts.ServiceAccount(ctx, name)
	} else if grant, err = b.grant(ctx, sub, system); err == nil && grant.Refresh != "" && grant.NeedsRefresh(b.Now()) {
		grant, err = b.refresh(ctx, sub, system, grant)
	}
	if err != nil {
		return none, err
	}
	if !credential.IsSecret(grant.Secret) || grant.IsExpired(b.Now()) {
		return none, lacking
	}
	return system.Carrying(grant.Secret), nil
}

// refresh renews a grant, unless another caller has meanwhile.
func (b *Broker) refresh(ctx context.Context, sub string, system *credential.System, seen credential.Grant) (grant credential.Grant, err error) {
	err = b.alone(ctx, sub, "connection/"+system.Name, func() (err error) {
		ctx := context.WithoutCancel(ctx) // the old refresh token may be spent, so the new one must be kept
		if grant, err = b.grant(ctx, sub, system); err != nil || grant.Secret != seen.Secret {
			return err
		}
		secret, err := b.ClientSecrets.ClientSecret(ctx, system.Name)
		if err != nil {
			return err
		}
		switch renewed, err := b.OAuth.Refresh(ctx, system.OAuth, secret, grant); {
		case err == nil:
			grant = renewed
			return b.saveGrant(ctx, sub, system, grant)
		case errors.Is(err, ports.ErrDeadGrant):
			grant = credential.Grant{}
			return b.Store.SaveConnection(ctx, sub, system.Name, nil)
		case grant.IsExpired(b.Now()):
			return credential.ErrUnavailable.Because(err)
		}
		return nil // the old one is good for a moment yet
	})
	return grant, err
}
