package access

import (
	"context"
	"slices"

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
		sound, verdict.Broken, err = uc.verifyChain(ctx, project, verdict.Heads[i])
		verdict.Rows += sound
	}
	return verdict, err
}

// verifyChain also accounts for rows beyond the head. One that was appended meanwhile has
// moved the head with it; any other was slipped in, or had the head set back from under it.
func (uc VerifyAudit) verifyChain(ctx context.Context, project tenancy.Project, head audit.Head) (int64, *audit.Break, error) {
	var beyond []int64
	sound, broken, err := audit.Verify(head, func(yield func(audit.Row, error) bool) {
		for row, err := range uc.Store.AuditChain(ctx, project, head.Writer) {
			if err == nil && head.Hash != "" && row.Seq > head.Seq {
				beyond = append(beyond, row.Seq)
			} else if !yield(row, err) {
				return
			}
		}
	})
	if err != nil || broken != nil || beyond == nil {
		return sound, broken, err
	}
	heads, err := uc.Store.AuditHeads(ctx, project)
	if err != nil {
		return sound, nil, err
	}
	for _, seq := range beyond {
		if !slices.ContainsFunc(heads, func(now audit.Head) bool { return now.Writer == head.Writer && now.Seq >= seq }) {
			return sound, &audit.Break{Writer: head.Writer, Seq: seq, Problem: audit.Altered}, nil
		}
	}
	return sound, nil, nil
}
