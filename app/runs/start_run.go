package runs

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// StartRun begins a run, or finds the one that holds its idempotency key.
type StartRun struct {
	Engine   Engine
	Read     ReadRun
	Redactor *redaction.Redactor
	NewID    func() string
}

// Run fills in the command's ID and Subject.
func (uc StartRun) Run(ctx context.Context, start run.Start) (_ Detail, created bool, _ error) {
	start.ID, start.Subject = uc.NewID(), uc.Redactor.Identifier(start.Correlation[signal.UserID.String()])
	reach := tenancy.Only(start.Project.Name())
	outcome, err := uc.Engine.Apply(ctx, reach, start)
	if err != nil {
		return Detail{}, false, err
	}
	if outcome.Run.ID != start.ID {
		detail, err := uc.Read.Detail(ctx, reach, outcome.Run.ID)
		return detail, false, err
	}
	// All of a new run is in the outcome, which saves reading it back.
	detail := Detail{Run: new(*outcome.Run)}
	for _, s := range outcome.NewSteps {
		if s.RunID == start.ID && s.Seq <= detailSteps {
			detail.Steps = append(detail.Steps, new(*s))
		}
	}
	fill := newFiller(func(_, ref string) ([]byte, error) {
		return outcome.Blobs[slices.IndexFunc(outcome.Blobs, func(b run.Blob) bool { return b.Ref == ref })].JSON, nil
	})
	return detail, true, fill.detail(detail)
}
