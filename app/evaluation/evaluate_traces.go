package evaluation

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

// How many traces are scored between two writes. With a model few are, so that little of what was paid for can be lost.
const (
	pageSize      = 500
	modelPageSize = 16
)

// EvaluateTraces scores stored traces, and stores each score on its trace.
type EvaluateTraces struct {
	Library
	Grader  Grader
	Signals ports.SignalWriter
}

// Outcome is a score that was stored, or else why there is none.
type Outcome struct {
	Score   *signal.Score
	TraceID string
	Name    string // "" if the trace is not stored
	Err     error
}

var errNotStored = errors.New("no such trace in this project")

// Run yields each trace's outcomes, newest trace first, and holds one page at a time. A limit of 0 is none. An error ends the sequence.
func (uc EvaluateTraces) Run(ctx context.Context, project tenancy.Project, scorers []scoring.Scorer, f filter.Traces, limit int) iter.Seq2[[]Outcome, error] {
	return func(yield func([]Outcome, error) bool) {
		missing, left := filter.IDSet{}, cmp.Or(limit, math.MaxInt)
		if f.Among != nil {
			missing = maps.Clone(*f.Among)
		}
		for paging := (filter.Paging{}); left > 0; {
			paging.Limit = min(left, pageSizeFor(scorers))
			page, err := uc.Traces.ListTraces(ctx, project, f, filter.Newest, paging)
			var scored [][]Outcome
			if err == nil {
				scored, err = uc.score(ctx, project, scorers, page.Items)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, outcomes := range scored {
				if delete(missing, outcomes[0].TraceID); !yield(outcomes, nil) {
					return
				}
			}
			if paging.After, left = page.Next, left-len(page.Items); page.Next == nil {
				break
			}
		}
		for _, traceID := range slices.Sorted(maps.Keys(missing)) {
			if !yield([]Outcome{{TraceID: traceID, Err: errNotStored}}, nil) {
				return
			}
		}
	}
}

func pageSizeFor(scorers []scoring.Scorer) int {
	if slices.ContainsFunc(scorers, scoring.Scorer.IsJudge) {
		return modelPageSize
	}
	return pageSize
}

// score takes at least one scorer.
func (uc EvaluateTraces) score(ctx context.Context, project tenancy.Project, scorers []scoring.Scorer, listed []*trace.Trace) ([][]Outcome, error) {
	scored, err := inParallel(uc.Traces.OpenTraces(ctx, project, listed), func(t trace.Served) (outcomes []Outcome) {
		for _, grade := range uc.Grader.grade(ctx, scorers, scoring.OfTrace(t)) {
			outcome := Outcome{TraceID: t.ID, Name: grade.Scorer.Name, Err: grade.Err}
			if grade.Err == nil {
				outcome.Score = &signal.Score{
					Header: headerOn(project, t.Trace, "score "+outcome.Name, uc.Now()), Name: outcome.Name, Value: grade.Value, Reason: grade.Reason,
					Scorer: grade.Scorer.Kind,
				}
				if grade.Model != "" {
					outcome.Score.Scorer += ":" + grade.Model
					outcome.Score.Metadata = value.Object{}.With("model", value.String(grade.Model))
				}
			}
			outcomes = append(outcomes, outcome)
		}
		return outcomes
	})
	if err != nil {
		return nil, err
	}
	var scores []signal.Signal
	for _, outcome := range slices.Concat(scored...) {
		if outcome.Score != nil {
			scores = append(scores, outcome.Score)
		}
	}
	erased, err := writeRecords(ctx, uc.Signals, uc.Redactor, project, scores)
	return slices.DeleteFunc(scored, func(outcomes []Outcome) bool { return erased[outcomes[0].TraceID] }), err
}

// headerOn gives a record the same id each time, so that a repeat or another replica replaces it.
func headerOn(project tenancy.Project, t *trace.Trace, what string, now time.Time) signal.Header {
	correlation := t.Correlation
	correlation[signal.UserID] = "" // the trace leads to its person, and a digest would read as one that a sender had hashed
	return signal.Header{
		Common: signal.Common{Project: project.Name(), TraceID: t.ID, Correlation: correlation, ReceivedAt: now.UTC()},
		ID:     document.DerivedID(t.ID, what), Timestamp: now.UTC(),
	}
}

// writeRecords redacts them in place.
func writeRecords(ctx context.Context, store ports.SignalWriter, redactor *redaction.Redactor, project tenancy.Project, records []signal.Signal) (erased map[string]bool, _ error) {
	if len(records) == 0 {
		return nil, nil
	}
	for _, record := range records {
		if err := record.Normalize(); err != nil {
			return nil, err
		}
	}
	return store.Write(ctx, project, redactor.Batch(records))
}
