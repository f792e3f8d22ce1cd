// Package policy holds the questions that the gateway asks of policies, and the rules around their answers.
package policy

import (
	"regexp"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

// MaxTextBytes is the most that one server's policies, or one override, may hold.
const MaxTextBytes = 1 << 20

// Hash is what a text is approved by.
func Hash(text string) string { return tool.Digest([]byte(text)) }

// Action is what a user wants to do.
type Action string

// The actions.
const (
	Call      Action = "call"
	Arguments Action = "arguments"
	Read      Action = "read"
)

// Question is one decision to make. For Read it has no tool.
type Question struct {
	User      identity.User
	Now       time.Time
	Action    Action
	System    string
	Tool      string
	Risk      tool.Risk
	Arguments value.Object
}

// Prefixed is a tool's name among those of all servers.
func Prefixed(system, name string) string { return system + "__" + name }

// Split is its reverse. No system's name holds an underscore.
func Split(prefixed string) (system, name string) {
	system, name, _ = strings.Cut(prefixed, "__")
	return system, name
}

// Matches names the policies that held, or could not be evaluated.
type Matches struct{ Permits, Forbids, Errors []string }

// Reason is the true cause of a decision, which a client is never told.
type Reason string

// The reasons.
const (
	Allowed          Reason = "allowed"
	UnknownTool      Reason = "unknown_tool"
	NotApproved      Reason = "not_approved"
	NoPermit         Reason = "no_permit"
	Forbidden        Reason = "forbidden"
	PolicyError      Reason = "policy_error"
	KillSwitch       Reason = "kill_switch"
	OutOfScope       Reason = "out_of_scope"
	ClientNotAllowed Reason = "client_not_allowed"
	Filtered         Reason = "filtered"
	Misspelt         Reason = "misspelt_argument"
)

// Decision is a reason, and the policies that gave it.
type Decision struct {
	Reason   Reason
	Policies []string
}

// Allows reports whether the user may go on.
func (d Decision) Allows() bool { return d.Reason == Allowed }

// Decide lets a forbid beat a permit, and denies on any error. Arguments need no permit.
func (m Matches) Decide(action Action) Decision {
	switch {
	case len(m.Forbids) > 0:
		return Decision{Forbidden, m.Forbids}
	case len(m.Errors) > 0:
		return Decision{PolicyError, m.Errors}
	case len(m.Permits) == 0 && action != Arguments:
		return Decision{Reason: NoPermit}
	}
	return Decision{Allowed, m.Permits}
}

// Override is an emergency rule, of forbid policies only.
type Override struct {
	ID     string
	System string // "" for all
	Text   string
}

var overrideID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// CheckID refuses an id that a path or a row could not show plainly.
func (o Override) CheckID() error {
	if !overrideID.MatchString(o.ID) {
		return refusal.New(refusal.InvalidRequest, "an override's id is 1 to 64 of A-Z, a-z, 0-9, _, . and -, and begins with a letter or a digit")
	}
	return nil
}

// Covers reports whether it applies to a system.
func (o Override) Covers(system string) bool { return o.System == "" || o.System == system }
