package portal

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

// justSignedIn is the age below which another login would not help, and would only send the browser in circles.
const justSignedIn = time.Minute

// TokenFor returns a token for one request in the session's name. None is kept, so what the provider withdraws is gone at once.
func (p *Portal) TokenFor(ctx context.Context, id string, audience identity.Audience) (sub, token string, _ error) {
	session, err := p.Session(ctx, id)
	if err == nil && session.Tokens.AreDue(p.Now()) {
		session, err = p.renew(ctx, id)
	}
	if err == nil {
		token, err = p.Provider.Exchange(ctx, session.Tokens.Access, audience)
	}
	if !errors.Is(err, ports.ErrProviderRefused) {
		return session.Sub, token, err
	}
	if p.Now().Sub(session.Since) < justSignedIn {
		return "", "", refusal.New(login.ExchangeRefused, "%v; it must let %s exchange its token for one with the audience %s", err, identity.PortalRole, audience)
	}
	if err := p.SignOut(ctx, id); err != nil {
		return "", "", err
	}
	return "", "", errNoSession
}

// renew runs once for all of a page's requests, since a refresh token may be good for one use.
func (p *Portal) renew(ctx context.Context, id string) (login.Session, error) {
	unlock, err := p.Locks.Lock(ctx, sessionKey(id))
	if err != nil {
		return login.Session{}, err
	}
	defer unlock()
	session, err := p.Session(ctx, id)
	if err != nil || !session.Tokens.AreDue(p.Now()) {
		return session, err
	}
	if session.Tokens, err = p.Provider.Renew(ctx, session.Tokens); err != nil {
		return session, err
	}
	return session, p.save(ctx, id, session)
}
