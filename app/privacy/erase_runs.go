package privacy

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
)

func (uc EraseSubject) person(userID string) run.Person {
	return run.Person{UserID: userID, Subjects: uc.Redactor.Identifiers(userID)}
}

func (uc EraseSubject) findRuns(ctx context.Context, project tenancy.Project, userID string) (erasure.Runs, error) {
	if uc.Runs == nil {
		return erasure.Runs{}, nil
	}
	return uc.Runs.FindRuns(ctx, project, uc.person(userID))
}

// eraseRuns comes before the signals, so that no span leaves the outbox after them. It first links each run's trace
// to the person: a worker's own spans may be there already, and name nobody until the run's spans arrive.
func (uc EraseSubject) eraseRuns(ctx context.Context, project tenancy.Project, userID string) (erasure.Runs, error) {
	found, err := uc.findRuns(ctx, project, userID)
	traceIDs := slices.Concat(found.Finished, found.InFlight)
	if err != nil || len(traceIDs) == 0 {
		return found, err
	}
	if err := uc.link(ctx, project, userID, traceIDs); err != nil {
		return found, err
	}
	return uc.Runs.EraseRuns(ctx, project, uc.person(userID))
}
