package privacy

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// linkReplays makes the person's the traces that experiments made of their cases, so that those go with the rest.
func (uc EraseSubject) linkReplays(ctx context.Context, project tenancy.Project, userID string) error {
	if uc.Cases == nil {
		return nil
	}
	finding, err := uc.Finder.FindSubject(ctx, project, uc.Redactor.Identifiers(userID))
	if err != nil {
		return err
	}
	found, err := uc.Cases.FindCases(ctx, project, finding.TraceIDs)
	var links []erasure.Mark
	for _, traceID := range found.Replays {
		links = append(links, erasure.Mark{Kind: erasure.LinkMark, UserID: uc.Redactor.Identifier(userID), TraceID: traceID})
	}
	if err != nil || len(links) == 0 {
		return err
	}
	return uc.Ledger.RestoreMarks(ctx, project, links)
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
