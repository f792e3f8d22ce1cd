// Package privacy holds the use cases that find and remove stored data.
package privacy

import (
	"context"
	"iter"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// EraseSubject removes a person from one project, or shows what that would remove. Each method takes
// the id as the instrumentation set it, or its digest, and looks under the current and the retired keys.
type EraseSubject struct {
	Finder   ports.SubjectFinder
	Remover  ports.Remover
	Catalog  ports.Catalog
	Derived  []ports.DerivedEraser
	Runs     ports.RunRemover // nil when there is no run store
	Cases    ports.CaseEraser // nil when there are no datasets
	Ledger   ports.Ledger     // needed only with Runs or Cases
	Redactor *redaction.Redactor
	Now      func() time.Time
	// Export yields some traces with all that hangs on them. It is needed only with Cases.
	Export func(context.Context, tenancy.Project, filter.Traces) iter.Seq2[signal.Signal, error]
}

// Run erases. It is safe to repeat, and a repeat completes one that was interrupted.
func (uc EraseSubject) Run(ctx context.Context, project tenancy.Project, userID string) (erasure.Report, error) {
	report, err := uc.survey(ctx, project, userID)
	if err != nil {
		return report, err
	}
	backend, err := uc.Catalog.Capabilities(ctx)
	if err != nil {
		return report, err
	}
	if report.Runs, err = uc.eraseRuns(ctx, project, userID); err != nil {
		return report, err
	}
	if err := uc.linkReplays(ctx, project, userID); err != nil {
		return report, err
	}
	report.Removed, report.DeletesPending = true, backend.BackgroundDeletes
	report.Finding, err = uc.Remover.EraseSubject(ctx, project, uc.Redactor.Identifiers(userID),
		uc.Now().Add(erasure.RefusalPeriod), uc.emptyingCases(project, &report.Cases, eraseDerived(uc.Derived, project)))
	return report, err
}

// Count gives the report of Run, and changes nothing.
func (uc EraseSubject) Count(ctx context.Context, project tenancy.Project, userID string) (erasure.Report, error) {
	report, err := uc.survey(ctx, project, userID)
	if err == nil {
		report.Runs, err = uc.findRuns(ctx, project, userID)
	}
	if err == nil {
		report.Finding, report.Cases, err = uc.findTraces(ctx, project, userID)
	}
	if err == nil {
		err = uc.countReplays(ctx, project, userID, &report)
	}
	return report, err
}

// Signals yields exactly what Run would remove.
func (uc EraseSubject) Signals(ctx context.Context, project tenancy.Project, userID string) iter.Seq2[signal.Signal, error] {
	return func(yield func(signal.Signal, error) bool) {
		for s, err := range uc.Finder.SubjectSignals(ctx, project, uc.Redactor.Identifiers(userID)) {
			if !yield(s, err) || err != nil {
				return
			}
		}
		if _, cases, err := uc.findTraces(ctx, project, userID); err != nil {
			yield(nil, err)
		} else {
			uc.replayed(ctx, project, userID, cases.Replays)(yield)
		}
	}
}

func (uc EraseSubject) survey(ctx context.Context, project tenancy.Project, userID string) (report erasure.Report, err error) {
	report.Hashed, report.Searched = redaction.IsDigest(uc.Redactor.Identifier(userID)), uc.Redactor.Fingerprints()
	if redaction.IsDigest(userID) {
		// A digest cannot be hashed again under a retired key, so at most one key's rows can match it.
		report.Searched = report.Searched[:min(1, len(report.Searched))]
	}
	report.Census, err = uc.Finder.Census(ctx, project, report.Hashed)
	return report, err
}

func eraseDerived(modules []ports.DerivedEraser, project tenancy.Project) ports.BeforeRemoval {
	return func(ctx context.Context, target erasure.Target) error {
		for _, module := range modules {
			if err := module.EraseDerived(ctx, project, target); err != nil {
				return err
			}
		}
		return nil
	}
}

// link makes some traces the person's, so that they go with the rest.
func (uc EraseSubject) link(ctx context.Context, project tenancy.Project, userID string, traceIDs []string) error {
	var links []erasure.Mark
	for _, traceID := range traceIDs {
		links = append(links, erasure.Mark{Kind: erasure.LinkMark, UserID: uc.Redactor.Identifier(userID), TraceID: traceID})
	}
	return uc.Ledger.RestoreMarks(ctx, project, links)
}
