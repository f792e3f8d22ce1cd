package bootstrap

import (
	"context"

	"github.com/mcpd/mcpd/app/access"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/app/privacy"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// recordings implements ports.Recordings with the daemon's own use cases.
type recordings struct {
	ingest *ingest.IngestSignals
	audit  *access.RecordAccess
	erase  privacy.EraseSubject
}

func (r recordings) StoreSpans(ctx context.Context, project string, spans []signal.Signal) error {
	_, err := r.ingest.Run(ctx, ingest.Request{Caller: scope.NewKeyring(nil, nil).Identify(""), Project: project, Signals: spans, Whole: true})
	return err
}

func (r recordings) StoreAudit(ctx context.Context, name string, entries []audit.Entry) error {
	project, err := tenancy.Everything().Enter(name)
	if err != nil {
		return err
	}
	return r.audit.RunAll(ctx, project, entries)
}

func (r recordings) EraseSubject(ctx context.Context, name, sub string) (report erasure.Report, _ error) {
	project, err := tenancy.Everything().Enter(name)
	if err == nil {
		report, err = r.erase.Run(ctx, project, sub)
	}
	if err == nil {
		r.audit.Run(ctx, name, audit.Entry{
			Principal: string(identity.OffboardingRole), Action: "erase_subject", Target: r.erase.Redactor.Identifier(sub), TraceIDs: report.TraceIDs, Outcome: audit.Served,
		})
	}
	return report, err
}
