package document

import (
	"time"

	"github.com/mcpd/mcpd/domain/filter"
)

// ProgressKind is the document of a Progress.
const ProgressKind Kind = "progress"

// Progress is how far a job has followed a project's traces, by the time of their arrival.
type Progress struct {
	Job       string           `json:"job"`
	From      time.Time        `json:"from"` // all that went quiet earlier is done
	To        time.Time        `json:"to"`   // with After: the stretch that is under way, and the place in its list
	After     *filter.Position `json:"after,omitempty"`
	Failures  int              `json:"failures,omitempty"` // in a row, of the next page
	Holder    string           `json:"holder,omitempty"`   // the replica at work
	HeldUntil time.Time        `json:"held_until"`
}

// Key implements Storable.
func (p Progress) Key() Key { return Key{Kind: ProgressKind, ID: p.Job} }
