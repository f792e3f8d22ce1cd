package ports

import (
	"context"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// SubjectEraser removes what is stored about a person.
type SubjectEraser interface {
	// EraseSubject removes, from one project, each trace in which any span has ever named one of the
	// identifiers, the records that hang on those traces, and the records that name an identifier
	// themselves. Totals and search results lose them too. With nothing stored it counts zeros.
	EraseSubject(ctx context.Context, project tenancy.Project, identifiers []string) (erasure.Counts, error)
}

// DerivedEraser is a module that keeps something made from signals, and so registers with erasure and deletion.
type DerivedEraser interface {
	// EraseDerived removes what came from the target. It runs before the signals go, and an
	// error keeps them, so that repeating the removal can still find what they point to.
	EraseDerived(ctx context.Context, project tenancy.Project, target erasure.Target) error
}
