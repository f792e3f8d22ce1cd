package portal

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

var errNoSession = refusal.New(login.Required, "sign in at /portal/login")

// sessionKey is a digest, so that whoever reads the shared state learns no cookie.
func sessionKey(id string) string { return "portal/session/" + identity.Key(id) }

// Session refuses with login.Required one that is unknown, too old, or from before its user's offboarding.
func (p *Portal) Session(ctx context.Context, id string) (login.Session, error) {
	var session login.Session
	sealed, err := p.Notes.GetNote(ctx, sessionKey(id))
	if err == nil && sealed != nil {
		err = p.open(ctx, sealed, sessionKey(id), &session)
	}
	if err != nil && !errors.Is(err, ports.ErrUnreadable) {
		return login.Session{}, err
	}
	if session.Left(p.Now()) <= 0 {
		return login.Session{}, errNoSession
	}
	// An exchanged token is always new, so only the portal can tell that its login is not.
	offboarded, err := p.Offboardings.OffboardedAt(ctx, session.Sub)
	if err != nil {
		return login.Session{}, err
	}
	if !session.Since.After(offboarded) {
		_, _ = p.Notes.TakeNote(ctx, sessionKey(id)) // it is refused, whether or not it goes
		return login.Session{}, errNoSession
	}
	return session, nil
}

func (p *Portal) save(ctx context.Context, id string, session login.Session) error {
	left := session.Left(p.Now())
	if left <= 0 {
		return errNoSession
	}
	sealed, err := p.seal(ctx, session, sessionKey(id))
	if err != nil {
		return err
	}
	return p.Notes.PutNote(ctx, sessionKey(id), sealed, left)
}

// SignOut waits for a renewal, which would otherwise bring the session back.
func (p *Portal) SignOut(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	unlock, err := p.Locks.Lock(ctx, sessionKey(id))
	if err != nil {
		return err
	}
	defer unlock()
	_, err = p.Notes.TakeNote(ctx, sessionKey(id))
	return err
}
