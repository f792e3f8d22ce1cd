// Package oidc checks the tokens of an OpenID provider.
package oidc

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/json" // unlike the standard one, it does not take a claim Groups for groups
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
)

const maxRemembered = 4096

var algorithms = []jose.SignatureAlgorithm{jose.RS256, jose.PS256, jose.ES256, jose.EdDSA}

// Verifier implements ports.TokenVerifier.
type Verifier struct {
	Issuer   string
	Client   *http.Client
	MaxAge   time.Duration // of the key set
	Factors  identity.Factors
	TestKeys bool // are admitted
	Now      func() time.Time

	mu       sync.Mutex
	keys     *keySet
	fetching sync.Mutex
	last     attempt
}

type claims struct {
	jwt.Claims
	Party    string           `json:"azp"`
	ClientID string           `json:"client_id"`
	Groups   []string         `json:"groups"`
	AuthTime *jwt.NumericDate `json:"auth_time"`
	ACR      string           `json:"acr"`
	AMR      []string         `json:"amr"`
}

func invalid(why string) error { return refusal.New(refusal.InvalidToken, "%s", why) }

// Verify implements ports.TokenVerifier.
func (v *Verifier) Verify(ctx context.Context, token string, audience identity.Audience) (none identity.User, _ error) {
	c, err := v.signedClaims(ctx, token)
	switch now := v.Now(); {
	case err != nil:
		return none, err
	case c.Issuer != v.Issuer:
		return none, invalid("the token is of another issuer")
	case !c.Audience.Contains(string(audience)):
		return none, invalid("the token's audience must be " + string(audience))
	case c.Subject == "" || c.Subject == identity.Itself.Sub || c.IssuedAt == nil || c.Expiry == nil:
		return none, invalid("the token must have a user's sub, iat and exp")
	case c.ValidateWithLeeway(jwt.Expected{Time: now}, identity.ClockSkew) != nil:
		return none, invalid("the token has expired, or is not valid yet")
	}
	return identity.User{
		Sub: c.Subject, Client: cmp.Or(c.Party, c.ClientID), Groups: c.Groups, IssuedAt: c.IssuedAt.Time(), ExpiresAt: c.Expiry.Time(),
		AuthTime: c.AuthTime.Time(), Proof: v.Factors.Prove(c.ACR, c.AMR),
	}, nil
}

// signedClaims checks a signature once for each key set, since a client sends the same token many times.
func (v *Verifier) signedClaims(ctx context.Context, token string) (*claims, error) {
	if c := v.remembered(token); c != nil {
		return c, nil
	}
	signed, err := jose.ParseSignedCompact(token, algorithms)
	if err != nil || signed.Signatures[0].Header.KeyID == "" {
		return nil, invalid("send Authorization: Bearer and a JWT that has a kid, signed with RS256, PS256, ES256 or EdDSA")
	}
	header := signed.Signatures[0].Header
	if identity.IsTestKey(header.KeyID) && !v.TestKeys {
		return nil, invalid("the token is signed with a test key")
	}
	set, err := v.keysWith(ctx, header.KeyID)
	if err != nil {
		return nil, err
	}
	for _, key := range set.byID[header.KeyID] {
		payload, err := signed.Verify(key.Key)
		if err != nil || key.Algorithm != "" && key.Algorithm != header.Algorithm {
			continue
		}
		var c claims
		if json.Unmarshal(payload, &c) != nil {
			return nil, invalid("a claim of the token has the wrong type; groups and amr are lists of strings")
		}
		v.mu.Lock()
		defer v.mu.Unlock()
		if len(set.verified) >= maxRemembered {
			clear(set.verified)
		}
		set.verified[token] = &c
		return &c, nil
	}
	return nil, invalid("the token is not signed by a key of the provider")
}

func (v *Verifier) remembered(token string) *claims {
	set := v.youngKeys()
	if set == nil {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return set.verified[token]
}
