package access

import (
	"context"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// VerifyAudit checks that a project's audit log is as it was written.
type VerifyAudit struct {
	Store ports.AuditReader
}

// Verdict is what VerifyAudit found.
type Verdict struct {
	Rows   int64 // found sound
	Heads  []audit.Head
	Broken *audit.Break // nil when the log is intact
}

// Run stops at the first altered or missing row.
func (uc VerifyAudit) Run(ctx context.Context, project tenancy.Project) (verdict Verdict, err error) {
	verdict.Heads, err = uc.Store.AuditHeads(ctx, project)
	for i := 0; i < len(verdict.Heads) && err == nil && verdict.Broken == nil; i++ {
		var sound int64
		sound, verdict.Broken, err = audit.Verify(verdict.Heads[i], uc.Store.AuditChain(ctx, project, verdict.Heads[i].Writer))
		verdict.Rows += sound
	}
	return verdict, err
}
