package broker

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

const authorizeWithin = 10 * time.Minute

var errBadState = refusal.New(refusal.InvalidRequest, "the state is unknown, used or expired; start again")

func stateKey(sub, state string) string {
	return "oauth/" + identity.Key(sub) + "/" + identity.Key(state)
}

// StartOAuth returns where to send the user.
func (b *Broker) StartOAuth(ctx context.Context, sub, name string) (string, error) {
	system, err := b.systemOfKind(ctx, name, credential.UserOAuth)
	if err != nil {
		return "", err
	}
	state, verifier := b.NewID(16), b.NewID(32)
	sealed, err := b.Cipher.Seal(ctx, []byte(verifier), "verifier\n"+purpose(sub, system))
	if err != nil {
		return "", err
	}
	target, err := url.Parse(system.OAuth.AuthorizeURL)
	if err != nil {
		return "", err
	}
	query, challenge := target.Query(), sha256.Sum256([]byte(verifier))
	for key, text := range map[string]string{
		"response_type": "code", "client_id": system.OAuth.ClientID, "redirect_uri": b.RedirectURL, "state": state,
		"code_challenge": base64.RawURLEncoding.EncodeToString(challenge[:]), "code_challenge_method": "S256",
		"scope": strings.Join(system.OAuth.Scopes, " "), "resource": system.OAuth.Resource,
	} {
		if text != "" {
			query.Set(key, text)
		}
	}
	target.RawQuery = query.Encode()
	return target.String(), b.Notes.PutNote(ctx, stateKey(sub, state), sealed, authorizeWithin)
}

// Callback is what a user brings back from a system. Iss is "" if the system does not name itself.
type Callback struct{ Code, State, Iss string }

// CompleteOAuth trades the code that the user came back with.
func (b *Broker) CompleteOAuth(ctx context.Context, user identity.User, name string, back Callback) (Connection, error) {
	sub := user.Sub
	system, err := b.systemOfKind(ctx, name, credential.UserOAuth)
	if err != nil {
		return Connection{}, err
	}
	return Connection{*system, true}, b.alone(ctx, sub, "connection/"+name, func() error {
		if err := b.checkStillHere(ctx, user); err != nil {
			return err
		}
		sealed, err := b.Notes.TakeNote(ctx, stateKey(sub, back.State))
		if err != nil {
			return err
		}
		if sealed == nil {
			return errBadState
		}
		// All systems share one redirect URI, so one could send the user on to another, and be handed that one's code.
		if back.Iss != "" && !system.OAuth.IsIssuer(back.Iss) {
			return refusal.New(refusal.InvalidCode, "the code's issuer (iss) is on the host of neither authorize_url nor token_url")
		}
		verifier, err := b.Cipher.Open(ctx, sealed, "verifier\n"+purpose(sub, system))
		if errors.Is(err, ports.ErrUnreadable) {
			return errBadState
		}
		secret, unknown := b.ClientSecrets.ClientSecret(ctx, name)
		if err := errors.Join(err, unknown); err != nil {
			return err
		}
		grant, err := b.OAuth.Exchange(ctx, system.OAuth, secret, back.Code, string(verifier), b.RedirectURL)
		if errors.Is(err, ports.ErrDeadGrant) {
			return refusal.New(refusal.InvalidCode, "the system refused the code; start again")
		}
		if err != nil {
			return err
		}
		return b.saveGrant(ctx, sub, system, grant)
	})
}
