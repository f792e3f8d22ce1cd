package clickhouse

import (
	"context"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// RestoreAudit implements ports.AuditRestorer.
func (l *AuditLog) RestoreAudit(ctx context.Context, project tenancy.Project, rows []audit.Row) (refused []int, _ error) {
	current, err := l.AuditHeads(ctx, project)
	if err != nil {
		return nil, err
	}
	q := l.query(ctx)
	places := q.set(len(rows), func(i int) []any { return []any{rows[i].Writer, rows[i].Seq} }, "String", "Int64")
	stored, err := q.auditRows(append(in(project.Name()), "(writer, seq) IN "+places), "")
	if err != nil {
		return nil, err
	}
	heads, held := map[string]audit.Head{}, map[audit.Head]bool{}
	for _, head := range current {
		heads[head.Writer] = head
	}
	for _, row := range stored {
		held[row.Head] = true
	}
	var added [][]any
	for i, row := range rows {
		head := heads[row.Writer]
		head.Project, head.Writer = project.Name(), row.Writer
		if _, own := l.own.Load(row.Writer); !own && head.ContinuesWith(row) {
			heads[row.Writer], held[row.Head] = row.Head, true
			added = append(added, (&auditRow{head.Append(row.Entry)}).fields())
		} else if !held[row.Head] {
			refused = append(refused, i)
		}
	}
	return refused, l.insert(ctx, "mcpd_audit", auditColumns, added)
}
