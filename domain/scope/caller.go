package scope

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/tenancy"
)

var (
	errNoKey       = fault.New(fault.Unauthenticated, "this endpoint needs an API key; send it as `Authorization: Bearer <key>`")
	errUnknownKey  = fault.New(fault.Unauthenticated, "that key is not one this daemon knows")
	errForeignPage = fault.New(fault.Unauthenticated,
		"this daemon has no key for this endpoint, so it does not serve pages of other sites or under other host names; set a key, or allow the site with --allow-origin")
)

// Caller is whoever sent one request.
type Caller struct {
	ring      *Keyring
	holder    *holder // nil unless the key is known
	presented bool

	// ForeignPage says that a web page of another site may have sent the request. Then only ingest is open.
	ForeignPage bool
}

// Presented returns the key in a request's X-Mcpd-Key or Authorization header, or "".
// The former wins, since a proxy on the way may use the latter for itself.
func Presented(mcpdKey, authorization string) string {
	if mcpdKey = strings.TrimSpace(mcpdKey); mcpdKey != "" {
		return mcpdKey
	}
	scheme, credentials, _ := strings.Cut(strings.TrimSpace(authorization), " ")
	switch credentials = strings.TrimSpace(credentials); strings.ToLower(scheme) {
	case "bearer":
		return credentials
	case "basic":
		if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(credentials, "=")); err == nil {
			_, password, _ := strings.Cut(string(decoded), ":")
			return password
		}
	}
	return ""
}

// Principal names the caller without giving its key away.
func (c Caller) Principal() string {
	if c.holder == nil {
		return "anonymous"
	}
	return c.holder.principal
}

// KeyName is the name that the operator gave the key, or "".
func (c Caller) KeyName() string {
	if c.holder == nil {
		return ""
	}
	return c.holder.name
}

// Reach returns the projects in which the caller holds s, or the refusal if there are none.
func (c Caller) Reach(s Scope) (tenancy.Reach, error) {
	switch {
	case c.ring.IsOpen(s) && c.ForeignPage && s != Ingest:
		return tenancy.Reach{}, errForeignPage
	case c.ring.IsOpen(s):
		return tenancy.Everything(), nil
	case !c.presented:
		return tenancy.Reach{}, errNoKey
	case c.holder == nil:
		return tenancy.Reach{}, errUnknownKey
	case c.holder.reach[s].IsEmpty():
		return tenancy.Reach{}, wrongScope(s)
	}
	return c.holder.reach[s], nil
}

// Enter returns the named project if the caller holds s in it.
func (c Caller) Enter(s Scope, project string) (tenancy.Project, error) {
	reach, err := c.Reach(s)
	if err != nil {
		return tenancy.Project{}, err
	}
	if !reach.Covers(project) && c.holder.listed.Covers(project) {
		return tenancy.Project{}, wrongScope(s)
	}
	return reach.Enter(project)
}

// SoleProject is the project of a request that names none: the key's, if it reaches only one; else "".
func (c Caller) SoleProject(s Scope) string {
	if c.holder == nil {
		return ""
	}
	return cmp.Or(c.holder.listed.Sole(), c.holder.reach[s].Sole())
}

// Account is whose room and line a request takes up. That is the project that it names only if the
// caller reaches it, so that no key can use up another project's share, or escape its own.
func (c Caller) Account(s Scope, project string) string {
	if reach, _ := c.Reach(s); reach.Covers(project) {
		return project
	}
	return cmp.Or(c.SoleProject(s), "\x00"+c.Principal()) // no project has such a name
}

func wrongScope(s Scope) error {
	return fault.New(fault.Forbidden, "that key is not valid for %s", s.Activity())
}
