// Package runs holds the use cases of durable runs. The rules are those of domain/run.
package runs

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Engine applies a command, and stores what follows from it. A command with no further rule,
// such as run.Complete, run.Signal or run.Cancel, needs no other use case.
type Engine struct {
	Store ports.RunUpdater
	Now   func() time.Time
}

// Apply returns once the outcome is durable.
func (e Engine) Apply(ctx context.Context, reach tenancy.Reach, command run.Command) (run.Outcome, error) {
	return e.Store.UpdateRuns(ctx, func(stored run.Stored) (run.Outcome, error) { return run.Apply(stored, reach, e.Now(), command) })
}
