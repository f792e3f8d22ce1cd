package tool

import (
	"slices"
	"time"
)

// Risk is how much harm a call can do.
type Risk string

// The risks, from the least.
const (
	ReadOnly    Risk = "READ_ONLY"
	Update      Risk = "UPDATE"
	Destructive Risk = "DESTRUCTIVE"
)

func (r Risk) rank() int { return slices.Index([]Risk{ReadOnly, Update, Destructive}, r) }

// IsValid reports whether it is one of the three.
func (r Risk) IsValid() bool { return r.rank() >= 0 }

// State says how a tool as last read stands to what was approved.
type State string

// The states. Only an Approved tool is listed or called.
const (
	Pending  State = "pending"
	Approved State = "approved"
	Changed  State = "changed"
	Missing  State = "missing"
)

// KillSwitch disables a server or a tool.
type KillSwitch struct {
	Reason string
	At     time.Time
}

// Tool is all that is known of one name on one server.
type Tool struct {
	Seen     Definition // as last read
	Absent   bool       // from the last complete list
	Proposed Risk
	Pinned   Definition // as last approved; the zero Definition if never
	Risk     Risk       // the same
	Killed   *KillSwitch
}

// State compares the two definitions.
func (t *Tool) State() State {
	switch {
	case t.Absent:
		return Missing
	case t.Pinned.Hash == "":
		return Pending
	case t.Seen.Hash != t.Pinned.Hash || t.Seen.Problem != "":
		return Changed
	}
	return Approved
}

// IsLoweredBy reports whether a risk is below the proposal, or below the one last approved for this name.
func (t *Tool) IsLoweredBy(risk Risk) bool {
	return risk.rank() < max(t.Proposed.rank(), t.Risk.rank())
}
