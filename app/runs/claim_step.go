package runs

import (
	"context"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/run"
)

// recheck finds a task whose wake-up was lost with another daemon.
const recheck = 5 * time.Second

// ClaimStep leases tasks to a worker.
type ClaimStep struct {
	Engine Engine
	Lobby  *Lobby
}

// Patience begins a wait, and returns a channel that is closed when it is over.
type Patience func() <-chan struct{}

// Run looks once and, if there is no task, waits for one as long as patience lasts. A nil patience does not wait.
func (uc ClaimStep) Run(ctx context.Context, claim run.Claim, patience Patience) ([]run.Grant, error) {
	// It enters before it looks, so that no task can come unnoticed between the two.
	w := uc.Lobby.enter(claim)
	var owed []run.Lane
	defer func() { uc.Lobby.leave(w, owed) }()
	for over := (<-chan struct{})(nil); ; {
		owed = append(owed, uc.Lobby.collect(w)...)
		outcome, err := uc.Engine.Apply(ctx, claim.Reach, claim)
		if err != nil {
			return nil, err
		}
		if owed = untaken(owed, claim, outcome); len(outcome.Grants) > 0 {
			return outcome.Grants, nil
		}
		if outcome.PassedOver {
			continue
		}
		if patience == nil {
			return nil, nil
		}
		if over == nil {
			over = patience()
		}
		select {
		case <-w.woken:
		case <-time.After(recheck):
		case <-over:
			return nil, nil
		}
	}
}

// untaken is what may be left of the tasks that a claim was woken for.
func untaken(owed []run.Lane, claim run.Claim, outcome run.Outcome) []run.Lane {
	if len(outcome.Grants) < claim.Max && !outcome.PassedOver {
		return nil // its lanes are empty
	}
	for _, grant := range outcome.Grants {
		if i := slices.Index(owed, grant.Lane); i >= 0 {
			owed = slices.Delete(owed, i, i+1)
		}
	}
	return owed
}
