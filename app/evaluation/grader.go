package evaluation

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/ports"
)

// atOnce is how many subjects one piece of work scores, or asks a model about, at a time.
const atOnce = 4

var errNoJudge = fault.New(fault.Invalid, "the judge scorer needs a model: start mcpd with --judge-url and --judge-model")

// Grader applies scorers.
type Grader struct {
	Judge ports.Model // nil unless one is configured
}

// Grade is a verdict, or why a scorer could give none.
type Grade struct {
	scoring.Verdict
	Scorer scoring.Scorer
	Model  string // the judge's
	Err    error
}

// Choose refuses scorers that cannot be used.
func (g Grader) Choose(choices scoring.Choices) ([]scoring.Scorer, error) {
	scorers, err := choices.Parse()
	if g.Judge == nil && slices.ContainsFunc(scorers, scoring.Scorer.IsJudge) {
		return nil, errNoJudge
	}
	return scorers, err
}

func (g Grader) grade(ctx context.Context, scorers []scoring.Scorer, subject scoring.Subject) []Grade {
	grades := make([]Grade, len(scorers))
	for i, scorer := range scorers {
		grade := &grades[i]
		if grade.Scorer = scorer; !scorer.IsJudge() {
			grade.Verdict, grade.Err = scorer.Score(subject)
			continue
		}
		var reply string
		grade.Model = g.Judge.Name()
		if reply, grade.Err = g.Judge.Ask(ctx, scorer.Rubric.Prompt(subject)); grade.Err == nil {
			grade.Verdict, grade.Err = scoring.ReadVerdict(reply)
		}
	}
	return grades
}

// inParallel works on a few items at a time, and keeps their order.
func inParallel[T, R any](items iter.Seq2[T, error], work func(T) R) (results []R, err error) {
	var working sync.WaitGroup
	var slots []*R
	var panicked atomic.Bool
	turns := make(chan struct{}, atOnce)
	for item, itemErr := range items {
		if err = itemErr; err != nil {
			break
		}
		slot := new(R)
		slots = append(slots, slot)
		turns <- struct{}{}
		working.Go(func() {
			defer func() {
				panicked.CompareAndSwap(false, recover() != nil) // no middleware stands above this goroutine
				<-turns
			}()
			*slot = work(item)
		})
	}
	if working.Wait(); panicked.Load() {
		return nil, errors.New("a scorer panicked")
	}
	for _, slot := range slots {
		results = append(results, *slot)
	}
	return results, err
}
