// Package login holds the portal's side of signing in: an attempt, and the session that it leads to.
package login

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
)

// The portal's own refusals.
const (
	Required         refusal.Code = "login_required"
	Failed           refusal.Code = "login_failed"
	MFAMissing       refusal.Code = "mfa_missing"
	OtherUser        refusal.Code = "other_user"
	ExchangeRefused  refusal.Code = "exchange_refused"
	ConnectionFailed refusal.Code = "connection_failed"
)

const (
	// Home is the portal's first page, under which all others lie.
	Home = "/portal/"
	// AttemptLife is how long a person may take at the provider, or at a system.
	AttemptLife = 10 * time.Minute
	// SessionLife is counted from the login, and use does not prolong it.
	SessionLife = 8 * time.Hour

	renewAhead    = 30 * time.Second
	longestReturn = 512
)

// Attempt is one visit to the identity provider.
type Attempt struct {
	Browser   string // a digest of the cookie of the browser that began it
	Nonce     string
	Verifier  string
	ReturnTo  string
	StepUp    bool
	ExpiresAt time.Time
}

// CheckReturn refuses any place to come back to that a browser would not read as a page of the portal.
func CheckReturn(to string) error {
	target, err := url.Parse(to)
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' }
	if err != nil || len(to) > longestReturn || !strings.HasPrefix(to, Home) || strings.ContainsFunc(to, isOdd) || path.Clean(target.Path) != strings.TrimSuffix(target.Path, "/") {
		return refusal.New(refusal.InvalidRequest, "return_to must be a path under %s, of %d characters at most", Home, longestReturn)
	}
	return nil
}

// Tokens are what the provider gave the portal. They never leave the server.
type Tokens struct {
	Access, Refresh string
	ExpiresAt       time.Time // of Access; zero if the provider did not say
}

// AreDue reports whether they can be renewed, and should be.
func (t Tokens) AreDue(now time.Time) bool {
	return t.Refresh != "" && !t.ExpiresAt.IsZero() && !now.Before(t.ExpiresAt.Add(-renewAhead))
}

// Proof is what a redeemed code gives: a verified ID token's claims, and the tokens.
type Proof struct {
	User        identity.User
	Name, Nonce string
	Tokens      Tokens
}

// Session is a person who is signed in.
type Session struct {
	Sub, Name string
	Admin     bool // for the pages alone: the gateway and the broker decide from the exchanged token
	Since     time.Time
	MFAAt     time.Time // zero without a second factor
	Tokens    Tokens
}

// Conclude turns the provider's answer to this attempt into a session. current is the user who was signed in, if any.
func (a Attempt) Conclude(proof Proof, current string, now time.Time) (Session, error) {
	user := proof.User
	switch {
	case proof.Nonce != a.Nonce || user.Client != "" && user.Client != string(identity.PortalRole):
		return Session{}, refusal.New(Failed, "the ID token was issued for another login")
	case a.StepUp && current != "" && current != user.Sub:
		return Session{}, refusal.New(OtherUser, "the second factor was given by another user")
	case a.StepUp && identity.FreshMFA.Check(user, now) != nil:
		return Session{}, refusal.New(MFAMissing, "the ID token shows no fresh second factor in acr or amr, with auth_time")
	}
	session := Session{Sub: user.Sub, Name: proof.Name, Admin: slices.Contains(user.Groups, identity.AdminGroup), Since: now, Tokens: proof.Tokens}
	if user.Proof {
		session.MFAAt = user.AuthTime
	}
	return session, nil
}

// HasFreshMFA reports whether its second factor is fresh even to a replica whose clock runs ahead.
// If such a session meets mfa_required, the provider has lost the proof in the exchange.
func (s Session) HasFreshMFA(now time.Time) bool {
	return identity.FreshMFA.Check(identity.User{Proof: true, AuthTime: s.MFAAt}, now.Add(identity.ClockSkew)) == nil
}

// Left is how much of its life remains.
func (s Session) Left(now time.Time) time.Duration { return s.Since.Add(SessionLife).Sub(now) }
