package ports

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
)

// ErrProviderRefused says that the identity provider answered, and said no.
var ErrProviderRefused = errors.New("the identity provider refused")

// LoginProvider is the identity provider, as the portal's confidential client sees it. A refusal wraps
// ErrProviderRefused, and any other error means that it could not be asked. No error holds a token.
type LoginProvider interface {
	// LoginURL is where to send the browser. A step-up demands a new login, with a second factor.
	LoginURL(ctx context.Context, attempt login.Attempt, state string) (string, error)
	// Redeem trades a code, and verifies the ID token but for its nonce.
	Redeem(ctx context.Context, code, verifier string) (login.Proof, error)
	Renew(ctx context.Context, old login.Tokens) (login.Tokens, error)
	// Exchange trades the access token for one with the audience (RFC 8693).
	Exchange(ctx context.Context, accessToken string, audience identity.Audience) (string, error)
}
