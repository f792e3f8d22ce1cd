// Package experiment records runs of a user's code over a dataset, and compares them.
package experiment

import (
	"cmp"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scoring"
)

// The documents.
const (
	Kind       document.Kind = "experiment"
	ResultKind document.Kind = "experiment_result"
)

// The verdicts.
const (
	Passed = "passed"
	Failed = "failed"
)

// Experiment is one run.
type Experiment struct {
	ID        string            `json:"id"`
	DatasetID string            `json:"dataset_id"`
	Name      string            `json:"name"`
	Scorers   scoring.Choices   `json:"scorers"`
	Metadata  redaction.Payload `json:"metadata"`
	Verdict   string            `json:"verdict,omitempty"`
	CreatedAt time.Time         `json:"created_at"`
}

// Key implements document.Storable.
func (e Experiment) Key() document.Key {
	return document.Key{Kind: Kind, ID: e.ID, Parent: e.DatasetID, Rank: e.CreatedAt.UnixNano()}
}

// Restored checks and redacts an experiment.
func (e Experiment) Restored(r *redaction.Redactor) (Experiment, error) {
	e.Metadata = r.Payload(e.Metadata.Value())
	_, err := e.Scorers.Parse()
	if e.Verdict != "" {
		err = cmp.Or(err, CheckVerdict(e.Verdict))
	}
	return e, cmp.Or(document.CheckName("name", e.Name), document.CheckName("dataset_id", e.DatasetID), err)
}

// CheckVerdict refuses all but the two.
func CheckVerdict(verdict string) error {
	if verdict != Passed && verdict != Failed {
		return fault.New(fault.Invalid, "verdict must be passed or failed")
	}
	return nil
}
