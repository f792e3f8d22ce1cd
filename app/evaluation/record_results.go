package evaluation

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// RecordResults redacts, scores and stores what the user's code made of some cases.
type RecordResults struct {
	Library
	Grader Grader
}

// attempt is a result with what its scorers read.
type attempt struct {
	experiment.Result
	item    dataset.Item
	subject scoring.Subject
}

// Run returns the results as they were stored. A fault in one stores none.
func (uc RecordResults) Run(ctx context.Context, project tenancy.Project, e experiment.Experiment, drafts []experiment.Draft) ([]experiment.Result, error) {
	scorers, err := uc.Grader.Choose(e.Scorers)
	if err != nil {
		return nil, err
	}
	attempts, err := uc.check(ctx, project, e, scorers, drafts)
	if err != nil {
		return nil, err
	}
	results, err := inParallel(uc.withTraces(ctx, project, attempts), func(a attempt) experiment.Result { return uc.score(ctx, scorers, a) })
	if err != nil {
		return nil, err
	}
	return results, putOrEmpty(ctx, uc.Results, project, results)
}

func (uc RecordResults) check(ctx context.Context, project tenancy.Project, e experiment.Experiment, scorers []scoring.Scorer, drafts []experiment.Draft) ([]attempt, error) {
	wanted := map[string]bool{}
	for _, draft := range drafts {
		wanted[dataset.ItemID(e.DatasetID, draft.ItemID)] = true
	}
	items, err := uc.Items.All(ctx, project, document.Query{IDs: slices.AppendSeq([]string{}, maps.Keys(wanted))})
	if err != nil {
		return nil, err
	}
	unused := map[string]dataset.Item{}
	for _, item := range items {
		unused[item.ID] = item
	}
	attempts, now := make([]attempt, len(drafts)), uc.Now().UTC()
	for i, draft := range drafts {
		item, found := unused[draft.ItemID]
		delete(unused, draft.ItemID)
		draft.ExperimentID, draft.SourceTraceID, draft.CreatedAt = e.ID, item.Link(), now.Add(time.Duration(i))
		result, err := draft.Redacted(uc.Redactor)
		if !found {
			err = errors.New("item_id names no case of the experiment's dataset, or one that an earlier result names too")
		}
		for _, scorer := range scorers {
			if slices.ContainsFunc(result.Scores, func(s experiment.Score) bool { return s.Name == scorer.Name }) {
				err = fmt.Errorf("the experiment has a scorer of its own named %q", scorer.Name)
			}
		}
		if err != nil {
			return nil, at(fmt.Sprintf("items[%d]", i), err)
		}
		attempts[i] = attempt{Result: result, item: item}
	}
	return attempts, nil
}

// withTraces opens each attempt's trace only as it is needed.
func (uc RecordResults) withTraces(ctx context.Context, project tenancy.Project, attempts []attempt) iter.Seq2[attempt, error] {
	return func(yield func(attempt, error) bool) {
		for _, a := range attempts {
			var stored trace.Served
			var err error
			if a.TraceID != "" {
				if stored.Trace, stored.Spans, err = uc.Traces.GetTrace(ctx, project, a.TraceID); err == nil {
					a.subject = scoring.OfTrace(stored)
				} else if errors.Is(err, trace.ErrNotFound) {
					err = nil
				}
			}
			if !yield(a, err) {
				return
			}
		}
	}
}

func (uc RecordResults) score(ctx context.Context, scorers []scoring.Scorer, a attempt) experiment.Result {
	if a.item.IsErased() { // the code may have read the case before that
		return a.Emptied()
	}
	result, subject := a.Measured(a.subject)
	subject.Input, subject.Expected = a.item.Input.Value(), a.item.Expected.Value()
	if result.Error != "" {
		for _, scorer := range scorers {
			result.Scores = append(result.Scores, experiment.Score{Name: scorer.Name, Value: new(0.0), Reason: "The code failed on this case."})
		}
		return result
	}
	for _, grade := range uc.Grader.grade(ctx, scorers, subject) {
		score := experiment.Score{Name: grade.Scorer.Name, Value: &grade.Value, Reason: uc.Redactor.Text(grade.Reason), Model: grade.Model}
		if grade.Err != nil {
			score = experiment.Score{Name: score.Name, Error: grade.Err.Error(), Model: score.Model}
		}
		result.Scores = append(result.Scores, score)
	}
	return result
}
