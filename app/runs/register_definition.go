package runs

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
	"github.com/mcpd/mcpd/ports"
)

// RegisterDefinition checks a workflow, and stores it as a new version if it has changed.
type RegisterDefinition struct {
	Registry ports.WorkflowRegistry
	Now      func() time.Time
}

// Run stores nothing of a definition that it refuses.
func (uc RegisterDefinition) Run(ctx context.Context, project tenancy.Project, document value.Value) (_ *workflow.Version, created bool, _ error) {
	w, err := workflow.Parse(document)
	if err != nil {
		return nil, false, err
	}
	return uc.Registry.RegisterWorkflow(ctx, project, w, uc.Now().UTC())
}
