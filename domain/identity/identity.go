// Package identity says who is calling the gateway, and what they have proved.
package identity

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/refusal"
)

// Audience is who a provider's token is meant for.
type Audience string

// The audiences.
const (
	Gateway      Audience = "mcp-gateway"
	GatewayAdmin Audience = "mcp-gateway-admin"
	BrokerAdmin  Audience = "mcp-credential-broker"
)

// Role is the common name of an internal certificate.
type Role string

// The roles. The portal's is also its client id at the provider.
const (
	GatewayRole     Role = "mcp-gateway"
	BrokerRole      Role = "mcp-credential-broker"
	PortalRole      Role = "mcp-portal-bff"
	OffboardingRole Role = "mcp-offboarding"
)

const (
	// AdminGroup is the group whose members administer the gateway.
	AdminGroup = "mcp-platform-admin"
	// ClockSkew is how far the provider's clock may be from the gateway's.
	ClockSkew = 30 * time.Second

	freshFor = 5 * time.Minute
)

// User is what a verified token says.
type User struct {
	Sub       string
	Client    string
	Groups    []string
	IssuedAt  time.Time
	ExpiresAt time.Time
	AuthTime  time.Time // zero when the token does not say
	Proof     bool      // of a second factor
}

// Itself is the user of the gateway's own requests.
var Itself = User{Sub: "system:gateway", Client: string(GatewayRole)}

// Factors are the claims that count as proof of a second factor.
type Factors struct{ ACR, AMR []string }

// Prove reports whether a token's acr and amr do.
func (f Factors) Prove(acr string, amr []string) bool {
	return acr != "" && slices.Contains(f.ACR, acr) || slices.ContainsFunc(amr, func(method string) bool { return slices.Contains(f.AMR, method) })
}

// MFAAge is the time since the user gave a second factor, if the token shows it.
func (u User) MFAAge(now time.Time) (age time.Duration, known bool) {
	age = now.Sub(u.AuthTime)
	return max(age, 0), u.Proof && !u.AuthTime.IsZero() && age >= -ClockSkew
}

// MFA is how much proof of a second factor an operation needs.
type MFA int

// The levels.
const (
	NoMFA MFA = iota
	AnyMFA
	FreshMFA
)

// Check refuses a user who has proved less.
func (need MFA) Check(u User, now time.Time) error {
	if age, known := u.MFAAge(now); need == FreshMFA && (!known || age > freshFor) {
		return refusal.New(refusal.MFARequired, "this needs a second factor given in the last 5 minutes; the token must show it in acr or amr, with auth_time")
	}
	if need == AnyMFA && !u.Proof {
		return refusal.New(refusal.MFARequired, "this needs a login with a second factor; the token must show it in acr or amr")
	}
	return nil
}

// CheckOffboarding refuses a token from before its user was offboarded. The zero time means never.
func (u User) CheckOffboarding(at time.Time) error {
	if !at.IsZero() && !u.IssuedAt.After(at) {
		return refusal.New(refusal.InvalidToken, "the token is no longer accepted; sign in again")
	}
	return nil
}

// Key stands for a user in the record of their offboarding, which outlives their erasure.
func Key(sub string) string {
	sum := sha256.Sum256([]byte(sub))
	return hex.EncodeToString(sum[:])
}

// IsTestKey reports whether a key's id marks it as one for the development profile only.
func IsTestKey(id string) bool {
	return strings.HasPrefix(id, "test-") || strings.HasPrefix(id, "dev-")
}

// Use is what an internal token may be used for.
type Use string

// The uses.
const (
	UseCall       Use = "call"
	UsePolicyData Use = "policy-data"
)

// Grant is what an internal token tells one server.
type Grant struct {
	System string
	Use    Use
	User   User
	Tool   string // on a tool call
	// Revision is that of the policy data. Only a manifest server has one, and only it is told the user's groups.
	Revision int64
}
