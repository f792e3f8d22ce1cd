// Package upstream is what the gateway knows of an MCP server, and what an administrator approved of it.
package upstream

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

// The limits on one server.
const (
	MaxTools = 2000
	MaxCalls = 1000
)

var (
	systemName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,23}$`)
	// With mcp- in front, these are the gateway's own audiences, roles and groups.
	reservedNames = []string{"gateway", "gateway-admin", "credential-broker", "portal-bff", "offboarding", "platform"}
)

// CheckSystem says why a name cannot be a system's.
func CheckSystem(name string) error {
	if !systemName.MatchString(name) {
		return refusal.New(refusal.InvalidRequest, "a system's name is a lower-case letter and up to 23 more of a-z, 0-9 and -")
	}
	if slices.Contains(reservedNames, name) {
		return refusal.New(refusal.InvalidRequest, "the name %s is reserved", name)
	}
	return nil
}

// ErrNoServer answers an administrator who names a server that was never added.
var ErrNoServer = refusal.New(refusal.NotFound, "no such server")

// Server is one system's MCP server.
type Server struct {
	System      string
	Endpoint    Endpoint
	Manifest    bool
	Certificate *Certificate // as last seen; nil over plain HTTP
	Killed      *tool.KillSwitch
	LastError   Failure
	Offer       Offer
	Tools       map[string]*tool.Tool
	Risks       map[string]tool.Risk // the manifest's proposals
	Policies    string               // the approved text
	Approved    bool                 // whether there is one: it may be empty
	Pending     *string              // a draft, or a manifest's text that differs
	Scopes      policy.ScopeMapping
	Revision    int64 // of the registry, when this last changed
}

// Clone returns a copy that may be changed. What is only ever replaced whole is shared.
func (s *Server) Clone() *Server {
	if s == nil {
		return nil
	}
	clone := *s
	clone.Tools = maps.Clone(s.Tools)
	for name, t := range s.Tools {
		clone.Tools[name] = new(*t)
	}
	return &clone
}

// Failure says why the last read failed. The zero Failure is none.
type Failure struct {
	Code    refusal.Code
	Message string
}

// Offer is what a server said of itself.
type Offer struct {
	Revisions    []string
	Capabilities value.Object
}

// Says reports whether a capability's flag, such as tools.listChanged, is true.
func (o Offer) Says(path ...string) bool {
	return value.At(o.Capabilities, path...) == value.Bool(true)
}

// IsOpen reports whether policies get to decide at all.
func (s *Server) IsOpen() bool {
	return s.Endpoint.Trust != "" && s.Approved && (!s.Manifest || s.Pending == nil)
}

// Move takes a new URL, which needs a new approval.
func (s *Server) Move(url string, seen *Certificate) {
	if s.Certificate = seen; url != s.Endpoint.URL {
		s.Endpoint, s.LastError = Endpoint{URL: url}, Failure{}
	}
}

// Propose puts a policy text up for approval, unless it is the one in force.
func (s *Server) Propose(text string) {
	if s.Pending = &text; s.Approved && text == s.Policies {
		s.Pending = nil
	}
}

// ApprovePolicies puts the pending text in force, if it is the one that the administrator saw.
func (s *Server) ApprovePolicies(hash string) error {
	switch {
	case s.Pending != nil && hash == policy.Hash(*s.Pending):
		s.Policies, s.Approved, s.Pending = *s.Pending, true, nil
	case s.Pending != nil || !s.Approved || hash != policy.Hash(s.Policies):
		return refusal.New(refusal.HashMismatch, "that is not the hash of the policies that await approval; read them again")
	}
	return nil
}

// MapScopes replaces the scope mapping. It may name a tool that is still to come, but not one that the
// server has under another spelling: that would guard nothing.
func (s *Server) MapScopes(mapping policy.ScopeMapping) error {
	spelt := make(map[string]string, 2*len(s.Tools))
	for name := range s.Tools {
		spelt[tool.Fold(name)], spelt[tool.Fold(policy.Prefixed(s.System, name))] = name, name
	}
	for given := range mapping.Arguments {
		if name := spelt[tool.Fold(given)]; name != "" && s.Tools[given] == nil {
			return refusal.New(refusal.InvalidRequest, "arguments must name a tool as its server does: %s, not %s", name, given)
		}
	}
	s.Scopes = mapping
	return mapping.Check()
}

// SetKillSwitch disables the server or, with a name, one tool. A nil switch lifts it.
func (s *Server) SetKillSwitch(name string, killed *tool.KillSwitch) error {
	switch {
	case name == "":
		s.Killed = killed
	case s.Tools[name] == nil:
		return refusal.New(refusal.NotFound, "the server has no such tool")
	default:
		s.Tools[name].Killed = killed
	}
	return nil
}

// IsKilled reports whether a kill switch covers a tool or, with no name, the server.
func (s *Server) IsKilled(name string) bool {
	return s.Killed != nil || s.Tools[name] != nil && s.Tools[name].Killed != nil
}

// Changes is what happened to the registry after some revision.
type Changes struct {
	Revision          int64
	Servers           map[string]*Server // nil for one that was deleted
	Overrides         map[string]*policy.Override
	OverridesRevision int64                // 0 unless one changed
	Offboarded        map[string]time.Time // by identity.Key
}
