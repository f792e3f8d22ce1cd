package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// RestoreAudit implements ports.AuditRestorer. It commits often, so that new rows do not wait long.
func (l *AuditLog) RestoreAudit(ctx context.Context, project tenancy.Project, rows []audit.Row) (refused []int, err error) {
	const atOnce = 200
	for start := 0; start < len(rows) && err == nil; start += atOnce {
		err = l.db.write(ctx, func(s *session) error {
			for i := start; i < min(start+atOnce, len(rows)); i++ {
				held, err := l.restore(s, project, rows[i])
				if err != nil {
					return err
				}
				if !held {
					refused = append(refused, i)
				}
			}
			return nil
		})
	}
	return refused, err
}

func (l *AuditLog) restore(s *session, project tenancy.Project, row audit.Row) (held bool, _ error) {
	head, err := appendPoint(s, project, row.Writer)
	if err != nil {
		return false, err
	}
	if row.Writer != l.writer && head.ContinuesWith(row) {
		return true, (&auditRow{head.Append(row.Entry)}).insert(s)
	}
	return s.exists("SELECT 1 FROM audit WHERE project = ? AND writer = ? AND seq = ? AND hash = ?", project.Name(), row.Writer, row.Seq, row.Hash)
}
