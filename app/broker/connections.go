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
func (b *Broker) Connect(ctx context.Context, sub, name, secret string) (Connection, error) {
	system, err := b.systemOfKind(ctx, name, credential.UserSecret)
	if err != nil {
		return Connection{}, err
	}
	if secret = strings.TrimSpace(secret); !credential.IsSecret(secret) {
		return Connection{}, refusal.New(refusal.InvalidRequest, "secret must be one line of printable ASCII, of 16 KiB at most")
	}
	return Connection{*system, true}, b.saveGrant(ctx, sub, system, credential.Grant{Secret: secret})
}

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
func (b *Broker) CompleteOAuth(ctx context.Context, sub, name string, back Callback) (Connection, error) {
	system, err := b.systemOfKind(ctx, name, credential.UserOAuth)
	if err != nil {
		return Connection{}, err
	}
	return Connection{*system, true}, b.alone(ctx, sub, "connection/"+name, func() error {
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

// Offboard revokes and deletes all that is kept for a user. A grant that could not be revoked stays, for a repeat to finish.
func (b *Broker) Offboard(ctx context.Context, sub string) (connections int, hadAuthenticator bool, _ error) {
	systems, err := b.Store.Systems(ctx)
	for _, system := range systems {
		err = errors.Join(err, b.alone(ctx, sub, "connection/"+system.Name, func() error {
			had, err := b.revoke(ctx, sub, &system)
			if err != nil {
				return err
			}
			if had {
				connections++
			}
			return b.Store.SaveConnection(ctx, sub, system.Name, nil)
		}))
	}
	hadAuthenticator, unknown := b.IsEnrolled(ctx, sub)
	return connections, hadAuthenticator, errors.Join(err, unknown, b.RemoveAuthenticator(ctx, sub))
}
