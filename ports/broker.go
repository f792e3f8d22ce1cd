package ports

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/credential"
)

// BrokerStore is all that the broker keeps or reads in a database.
type BrokerStore interface {
	Systems
	Connections
	Authenticators
	Offboardings
}

// Systems keeps the broker's record of each system.
type Systems interface {
	// System returns nil for one that is unknown.
	System(ctx context.Context, name string) (*credential.System, error)
	// Systems lists them by name.
	Systems(ctx context.Context) ([]credential.System, error)
	// SaveSystem deletes a system if it is given nil. With that, or a new Binding, its connections go at once.
	SaveSystem(ctx context.Context, name string, system *credential.System) error
}

// Connections keeps users' sealed grants. It does not keep their ids.
type Connections interface {
	// Connection returns nil if there is none.
	Connection(ctx context.Context, sub, system string) ([]byte, error)
	// SaveConnection deletes one if it is given nil.
	SaveConnection(ctx context.Context, sub, system string, sealed []byte) error
}

// Authenticators keeps users' Authenticators. One with no Seed is none.
type Authenticators interface {
	Authenticator(ctx context.Context, sub string) (confirmation.Authenticator, error)
	SaveAuthenticator(ctx context.Context, sub string, a confirmation.Authenticator) error
}

// ErrUnreadable says that a ciphertext is damaged, or was sealed for something else or under a key that is gone.
var ErrUnreadable = errors.New("the ciphertext does not decrypt")

// Cipher encrypts.
type Cipher interface {
	// Seal binds the ciphertext to a purpose.
	Seal(ctx context.Context, plain []byte, purpose string) ([]byte, error)
	// Open gives ErrUnreadable for any other. Another error means that it could not try.
	Open(ctx context.Context, sealed []byte, purpose string) ([]byte, error)
}

// ClientSecrets keeps each system's OAuth client secret. "" is none.
type ClientSecrets interface {
	ClientSecret(ctx context.Context, system string) (string, error)
	SaveClientSecret(ctx context.Context, system, secret string) error
}

// ServiceAccounts reads the keys that the operator wrote.
type ServiceAccounts interface {
	// ServiceAccount gives the zero Grant for a key that is missing or damaged.
	ServiceAccount(ctx context.Context, system string) (credential.Grant, error)
}

// ErrDeadGrant says that an authorization server has refused a code or a refresh token for good.
var ErrDeadGrant = errors.New("the grant is no longer valid")

// OAuthClient speaks to systems' authorization servers, through the address guard. Its errors hold no secret.
type OAuthClient interface {
	// CheckURL refuses an endpoint that the guard would.
	CheckURL(ctx context.Context, url string) error
	Exchange(ctx context.Context, client credential.OAuth, secret, code, verifier, redirectURL string) (credential.Grant, error)
	Refresh(ctx context.Context, client credential.OAuth, secret string, old credential.Grant) (credential.Grant, error)
	Revoke(ctx context.Context, client credential.OAuth, secret string, grant credential.Grant) error
}

// OneTimeCodes is RFC 6238.
type OneTimeCodes interface {
	// NewSeed returns a seed in base32, and the otpauth URI for an app.
	NewSeed(account string) (seed, uri string, err error)
	CodeAt(seed string, at time.Time) (string, error)
}
