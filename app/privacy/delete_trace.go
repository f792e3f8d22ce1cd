package privacy

import (
	"context"

	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
)

// DeleteTrace removes one trace and all that hangs on it. Unlike an erased trace, it may be sent again.
type DeleteTrace struct {
	Remover ports.Remover
	Catalog ports.Catalog
	Derived []ports.DerivedEraser
}

// Deletion is what DeleteTrace did.
type Deletion struct {
	Rows    int64
	Pending bool
}

// Run gives trace.ErrNotFound when nothing of the trace is stored.
func (uc DeleteTrace) Run(ctx context.Context, project tenancy.Project, traceID string) (Deletion, error) {
	backend, err := uc.Catalog.Capabilities(ctx)
	if err != nil {
		return Deletion{}, err
	}
	counts, err := uc.Remover.DeleteTrace(ctx, project, traceID, eraseDerived(uc.Derived, project))
	if err == nil && counts.Rows() == 0 {
		err = trace.ErrNotFound
	}
	return Deletion{Rows: counts.Rows(), Pending: backend.BackgroundDeletes}, err
}
