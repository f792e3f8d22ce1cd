package ports

import (
	"context"
	"iter"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// AuditWriter adds to the audit log. Nothing removes a row.
type AuditWriter interface {
	// AppendAudit durably adds entries to this writer's chain of the project, in their order and in
	// one write, and returns the chain's head after them. It does not wait behind ingest.
	AppendAudit(ctx context.Context, project tenancy.Project, entries ...audit.Entry) (audit.Head, error)
}

// AuditReader reads the audit log.
type AuditReader interface {
	// ListAudit pages through the rows that pass the filter, newest first.
	ListAudit(ctx context.Context, project tenancy.Project, f audit.Filter, paging filter.Paging) (filter.Page[audit.Row], error)
	// AuditHeads returns each chain's head, by writer. It is kept apart from the rows, so that a
	// removed last row shows. A chain that has lost its head has one with no Seq or Hash.
	AuditHeads(ctx context.Context, project tenancy.Project) ([]audit.Head, error)
	// AuditChain yields a chain's rows in order of Seq. An error ends the sequence.
	AuditChain(ctx context.Context, project tenancy.Project, writer string) iter.Seq2[audit.Row, error]
}

// AuditMeter counts for the daemon's own metrics.
type AuditMeter interface {
	CountAuditFailure()
}

// AuditRestorer takes in the chains of another store, so that a project can move with its history.
type AuditRestorer interface {
	// RestoreAudit adds each row that continues its chain, passes over each that is there already, and
	// returns the indexes of the others. It never adds to the chain that this store's own writer keeps.
	RestoreAudit(ctx context.Context, project tenancy.Project, rows []audit.Row) (refused []int, err error)
}
