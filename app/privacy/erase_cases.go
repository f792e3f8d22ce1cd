package privacy

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// findTraces follows a person's traces to their cases, those to their replays, and so on, since a replay can be captured too.
func (uc EraseSubject) findTraces(ctx context.Context, project tenancy.Project, userID string) (finding erasure.Finding, cases erasure.Cases, err error) {
	finding, err = uc.Finder.FindSubject(ctx, project, uc.Redactor.Identifiers(userID))
	if err != nil || uc.Cases == nil {
		return finding, cases, err
	}
	var replays []string
	seen := filter.IDSet{}
	for next := finding.TraceIDs; len(next) > 0; replays = append(replays, next...) {
		for _, traceID := range next {
			seen[traceID] = true
		}
		found, err := uc.Cases.FindCases(ctx, project, next)
		if err != nil {
			return finding, cases, err
		}
		cases, next = cases.Plus(found), slices.DeleteFunc(found.Replays, func(traceID string) bool { return seen[traceID] })
	}
	cases.Replays = replays
	return finding, cases, nil
}

// replayed yields the signals of replays, less those that name the person, which the Finder gives.
func (uc EraseSubject) replayed(ctx context.Context, project tenancy.Project, userID string, replays []string) iter.Seq2[signal.Signal, error] {
	return func(yield func(signal.Signal, error) bool) {
		if len(replays) == 0 {
			return
		}
		theirs := uc.Redactor.Identifiers(userID)
		for s, err := range uc.Export(ctx, project, filter.Among(replays)) {
			feedback, _ := s.(*signal.Feedback)
			named := err == nil && (slices.Contains(theirs, s.Base().Correlation[signal.UserID]) || feedback != nil && slices.Contains(theirs, feedback.AuthorID))
			if !named && !yield(s, err) {
				return
			}
		}
	}
}

// countReplays adds to a report what linkReplays would make the person's.
func (uc EraseSubject) countReplays(ctx context.Context, project tenancy.Project, userID string, report *erasure.Report) error {
	stored := filter.IDSet{}
	for s, err := range uc.replayed(ctx, project, userID, report.Cases.Replays) {
		if err != nil {
			return err
		}
		if report.Count(s.Kind()); s.Kind() == signal.KindSpan {
			stored[s.Base().TraceID] = true
		}
	}
	report.Traces += int64(len(stored))
	report.TraceIDs = slices.Sorted(slices.Values(slices.Concat(report.TraceIDs, report.Cases.Replays)))
	return nil
}

// linkReplays links the person to the traces that experiments made of their cases.
func (uc EraseSubject) linkReplays(ctx context.Context, project tenancy.Project, userID string) error {
	_, found, err := uc.findTraces(ctx, project, userID)
	if err != nil || len(found.Replays) == 0 {
		return err
	}
	return uc.link(ctx, project, userID, found.Replays)
}

// emptyingCases adds to what a removal does first, and counts into emptied.
func (uc EraseSubject) emptyingCases(project tenancy.Project, emptied *erasure.Cases, before ports.BeforeRemoval) ports.BeforeRemoval {
	return func(ctx context.Context, target erasure.Target) error {
		if err := before(ctx, target); err != nil || uc.Cases == nil {
			return err
		}
		found, err := uc.Cases.EmptyCases(ctx, project, slices.Collect(maps.Keys(target.TraceIDs)))
		*emptied = emptied.Plus(found)
		return err
	}
}
