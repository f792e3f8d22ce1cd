package portal

import (
	"context"
	"encoding/base64"
	"errors"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

const attemptPurpose = "portal/attempt"

var errBadState = refusal.New(login.Failed, "the state is unknown or expired, or another browser began the login")

// BeginLogin returns where to send the browser, which holds the given secret. The attempt travels
// sealed in the state, so that nobody who is not signed in makes the portal store anything.
func (p *Portal) BeginLogin(ctx context.Context, browser, returnTo string, stepUp bool) (string, error) {
	if err := login.CheckReturn(returnTo); err != nil {
		return "", err
	}
	attempt := login.Attempt{
		Browser: identity.Key(browser), Nonce: p.NewID(16), Verifier: p.NewID(32),
		ReturnTo: returnTo, StepUp: stepUp, ExpiresAt: p.Now().Add(login.AttemptLife),
	}
	sealed, err := p.seal(ctx, attempt, attemptPurpose)
	if err != nil {
		return "", err
	}
	return p.Provider.LoginURL(ctx, attempt, base64.RawURLEncoding.EncodeToString(sealed))
}

// Callback is what a browser brings back from the provider.
type Callback struct {
	Browser, SessionID string
	State              string
	Code               string // "" if the provider refused
}

// FinishLogin opens a session under a new id, in place of the browser's last. If it fails, that one stays.
func (p *Portal) FinishLogin(ctx context.Context, back Callback) (sessionID, returnTo string, _ error) {
	attempt, err := p.attemptOf(ctx, back)
	if err != nil {
		return "", "", err
	}
	proof, err := p.Provider.Redeem(ctx, back.Code, attempt.Verifier)
	if errors.Is(err, ports.ErrProviderRefused) {
		err = refusal.New(login.Failed, "%v", err)
	}
	if err != nil {
		return "", "", err
	}
	current, err := p.Session(ctx, back.SessionID)
	if err != nil && !refusal.Is(err, login.Required) {
		return "", "", err
	}
	session, err := attempt.Conclude(proof, current.Sub, p.Now())
	if err != nil {
		return "", "", err
	}
	sessionID = p.NewID(32)
	if err := p.save(ctx, sessionID, session); err != nil {
		return "", "", err
	}
	return sessionID, attempt.ReturnTo, p.SignOut(ctx, back.SessionID)
}

func (p *Portal) attemptOf(ctx context.Context, back Callback) (attempt login.Attempt, _ error) {
	sealed, err := base64.RawURLEncoding.DecodeString(back.State)
	if err != nil {
		return attempt, errBadState
	}
	switch err := p.open(ctx, sealed, attemptPurpose, &attempt); {
	case err != nil && !errors.Is(err, ports.ErrUnreadable):
		return attempt, err
	case err != nil || attempt.Browser != identity.Key(back.Browser) || !p.Now().Before(attempt.ExpiresAt):
		return attempt, errBadState
	case back.Code == "" && attempt.StepUp:
		return attempt, refusal.New(login.MFAMissing, "the identity provider did not confirm a second factor")
	case back.Code == "":
		return attempt, refusal.New(login.Failed, "the identity provider sent no code")
	}
	return attempt, nil
}
