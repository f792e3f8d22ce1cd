package scoring

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/redaction"
)

// RuleKind is the document of a Rule.
const RuleKind document.Kind = "scoring_rule"

// Rule scores the traces that arrive after it was made.
type Rule struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Filter     json.RawMessage `json:"filter,omitempty"`
	SampleRate float64         `json:"sample_rate"`
	Scorers    Choices         `json:"scorers"`
	CreatedAt  time.Time       `json:"created_at"`
}

// Key implements document.Storable.
func (r Rule) Key() document.Key {
	return document.Key{Kind: RuleKind, ID: r.ID, Rank: r.CreatedAt.UnixNano()}
}

// Check says what is wrong with a rule.
func (r Rule) Check() error {
	if !(r.SampleRate > 0 && r.SampleRate <= 1) {
		return fault.New(fault.Invalid, "sample_rate must be above 0, and at most 1")
	}
	if len(r.Scorers) == 0 {
		return ErrNoScorers
	}
	_, filterErr := filter.ParseSaved(r.Filter)
	_, scorersErr := r.Scorers.Parse()
	return cmp.Or(document.CheckName("name", r.Name), filterErr, scorersErr)
}

// ErrNoScorers refuses work that would do nothing.
var ErrNoScorers = fault.New(fault.Invalid, `scorers must list at least one, such as {"name": "no_error"}`)

// Restored checks a rule from an export.
func (r Rule) Restored(*redaction.Redactor) (Rule, error) { return r, r.Check() }

// Samples decides alike on every replica, and apart from the sampling at ingest.
func (r Rule) Samples(traceID string) bool {
	return admission.Policy{SampleRate: r.SampleRate}.Keeps(r.ID + traceID)
}
