package experiment

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// MostResultsAtOnce bounds one request.
const MostResultsAtOnce = 1000

const (
	mostScores = 100
	erasedText = "[erased]"
)

// Result is what the user's code made of one case.
type Result struct {
	ExperimentID  string            `json:"experiment_id"`
	ItemID        string            `json:"item_id"`
	Output        redaction.Payload `json:"output"`
	Error         string            `json:"error,omitempty"`
	TraceID       string            `json:"trace_id,omitempty"`
	SourceTraceID string            `json:"source_trace_id,omitempty"` // the case's, whose text the output may repeat
	DurationMS    *float64          `json:"duration_ms,omitempty"`
	CostUSD       *float64          `json:"cost_usd,omitempty"`
	Scores        []Score           `json:"scores"`
	CreatedAt     time.Time         `json:"created_at"`
}

// Score has a value or an error.
type Score struct {
	Name   string   `json:"name"`
	Value  *float64 `json:"value,omitempty"`
	Reason string   `json:"reason,omitempty"`
	Error  string   `json:"error,omitempty"`
	Model  string   `json:"model,omitempty"`
}

// Draft is a result as it was sent.
type Draft struct {
	Result
	RawOutput value.Value
}

// ResultID is the id of a result's document.
func ResultID(experimentID, itemID string) string { return experimentID + "/" + itemID }

// Key implements document.Storable.
func (r Result) Key() document.Key {
	return document.Key{
		Kind: ResultKind, ID: ResultID(r.ExperimentID, r.ItemID), Parent: r.ExperimentID, Rank: r.CreatedAt.UnixNano(),
		Traces: [2]string{r.TraceID, r.SourceTraceID},
	}
}

// Redacted checks a draft, and makes a result of it.
func (d Draft) Redacted(redactor *redaction.Redactor) (Result, error) {
	r := d.Result
	r.Output, r.Error, r.Scores = redactor.Payload(d.RawOutput), redactor.Text(r.Error), slices.Clone(r.Scores)
	for _, id := range []*string{&r.TraceID, &r.SourceTraceID} {
		var err error
		if *id, err = signal.TraceID(*id); err != nil {
			return r, fault.New(fault.Invalid, "%v", err)
		}
	}
	if !within(r.DurationMS, 1e12) || !within(r.CostUSD, 1e5) {
		return r, fault.New(fault.Invalid, "duration_ms must be from 0 to a trillion, and cost_usd from 0 to 100,000")
	}
	if len(r.Scores) > mostScores {
		return r, fault.New(fault.Invalid, "it has over %d scores", mostScores)
	}
	for i, score := range r.Scores {
		if err := document.CheckName("a score's name", score.Name); err != nil {
			return r, err
		}
		if !within(score.Value, 1) || (score.Value == nil) == (score.Error == "") {
			return r, fault.New(fault.Invalid, "the score %q needs a value from 0 to 1", score.Name)
		}
		if slices.ContainsFunc(r.Scores[:i], func(earlier Score) bool { return earlier.Name == score.Name }) {
			return r, fault.New(fault.Invalid, "two scores are named %q", score.Name)
		}
		r.Scores[i].Reason = redactor.Text(score.Reason)
	}
	return r, document.CheckName("item_id", r.ItemID)
}

func within(n *float64, most float64) bool { return n == nil || *n >= 0 && *n <= most }

// Restored checks and redacts a result from an export.
func (r Result) Restored(redactor *redaction.Redactor) (Result, error) {
	r, err := Draft{r, r.Output.Value()}.Redacted(redactor)
	return r, cmp.Or(err, document.CheckName("experiment_id", r.ExperimentID))
}

// Measured completes a result from the subject of its trace, if it has one, and that subject from the result.
func (r Result) Measured(s scoring.Subject) (Result, scoring.Subject) {
	if r.DurationMS != nil {
		s.Duration = new(time.Duration(*r.DurationMS * float64(time.Millisecond)))
	} else if s.Duration != nil {
		r.DurationMS = new(float64(*s.Duration) / float64(time.Millisecond))
	}
	if r.CostUSD != nil {
		s.Cost = signal.Dollars(*r.CostUSD)
	} else if s.Cost != nil {
		r.CostUSD = new(s.Cost.USD())
	}
	if r.Output.Value() != nil {
		s.Output = r.Output.Value()
	}
	return r, s
}

// Emptied is what an erasure leaves of a result: its numbers.
func (r Result) Emptied() Result {
	r.Output, r.TraceID, r.SourceTraceID, r.Scores = redaction.Erased, "", "", slices.Clone(r.Scores)
	if r.Error != "" {
		r.Error = erasedText
	}
	for i := range r.Scores {
		if r.Scores[i].Reason = ""; r.Scores[i].Error != "" {
			r.Scores[i].Error = erasedText
		}
	}
	return r
}

// Numbers is all of a result that a summary or a comparison reads.
func (r Result) Numbers() Result { return r.Emptied() }

func (r Result) score(name string) *float64 {
	if at := slices.IndexFunc(r.Scores, func(s Score) bool { return s.Name == name }); at >= 0 {
		return r.Scores[at].Value
	}
	return nil
}
