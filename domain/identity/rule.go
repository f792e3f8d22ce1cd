package identity

import (
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/refusal"
)

// Rule is what a route of the internal port demands.
type Rule struct {
	Role     Role
	Audience Audience // "" if it takes no token
	Admin    bool
	MFA      MFA
}

// CheckRole comes first, before the token is looked at.
func (r Rule) CheckRole(role Role) error {
	if role != r.Role {
		return refusal.New(refusal.WrongCertificate, "this route needs the certificate of %s", r.Role)
	}
	return nil
}

// CheckUser judges a verified token.
func (r Rule) CheckUser(u User, now time.Time) error {
	switch {
	case u.Client != string(PortalRole):
		return refusal.New(refusal.ClientNotAllowed, "the token must have been issued to the client %s", PortalRole)
	case r.Admin && !slices.Contains(u.Groups, AdminGroup):
		return refusal.New(refusal.NotAdmin, "this needs the group %s", AdminGroup)
	}
	return r.MFA.Check(u, now)
}
