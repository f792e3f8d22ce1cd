package broker

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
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
		grant.Secret = strings.TrimSpace(grant.Secret) // a key that was read from a file ends in a line break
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

// refresh renews a grant. Callers who wait for another's attempt take its result, good or bad,
// or an endpoint that hangs would hold each of them in turn.
func (b *Broker) refresh(ctx context.Context, sub string, system *credential.System, seen credential.Grant) (grant credential.Grant, _ error) {
	attempts := "refresh/" + identity.Key(sub) + "/" + system.Name
	before, err := b.Notes.GetNote(ctx, attempts)
	if err != nil {
		return grant, err
	}
	err = b.alone(ctx, sub, "connection/"+system.Name, func() (err error) {
		ctx := context.WithoutCancel(ctx) // the old refresh token may be spent, so the new one must be kept
		if grant, err = b.grant(ctx, sub, system); err != nil || !grant.Equal(seen) {
			return err
		}
		latest, err := b.Notes.GetNote(ctx, attempts)
		if err != nil {
			return err
		}
		if latest != nil && !bytes.Equal(latest, before) {
			return b.unrenewed(grant, nil)
		}
		secret, err := b.ClientSecrets.ClientSecret(ctx, system.Name)
		if err != nil {
			return err
		}
		renewed, err := b.OAuth.Refresh(ctx, system.OAuth, secret, grant)
		switch {
		case err == nil:
			grant = renewed
			return b.saveGrant(ctx, sub, system, grant)
		case errors.Is(err, ports.ErrDeadGrant):
			grant = credential.Grant{}
			return b.Store.SaveConnection(ctx, sub, system.Name, nil)
		}
		_ = b.Notes.PutNote(ctx, attempts, []byte(b.NewID(8)), time.Minute) // without it, the others only try for themselves
		return b.unrenewed(grant, err)
	})
	return grant, err
}

// unrenewed lets a grant serve while it is good for a moment yet.
func (b *Broker) unrenewed(grant credential.Grant, cause error) error {
	if grant.IsExpired(b.Now()) {
		return credential.ErrUnavailable.Because(cause)
	}
	return nil
}
