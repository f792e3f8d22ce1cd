package memory

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

const ownWriter = "memory"

// AuditLog implements the audit ports. Its zero value is empty and ready.
type AuditLog struct {
	mu   sync.Mutex
	rows []audit.Row
}

func (l *AuditLog) head(project tenancy.Project, writer string) audit.Head {
	for _, row := range slices.Backward(l.rows) {
		if row.Project == project.Name() && row.Writer == writer {
			return row.Head
		}
	}
	return audit.Head{Project: project.Name(), Writer: writer}
}

// AppendAudit implements ports.AuditWriter.
func (l *AuditLog) AppendAudit(_ context.Context, project tenancy.Project, entries ...audit.Entry) (audit.Head, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, entry := range entries {
		l.rows = append(l.rows, l.head(project, ownWriter).Append(entry))
	}
	return l.head(project, ownWriter), nil
}

// RestoreAudit implements ports.AuditRestorer.
func (l *AuditLog) RestoreAudit(_ context.Context, project tenancy.Project, rows []audit.Row) (refused []int, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, row := range rows {
		if head := l.head(project, row.Writer); row.Writer != ownWriter && head.ContinuesWith(row) {
			l.rows = append(l.rows, head.Append(row.Entry))
		} else if row.Project != project.Name() || !slices.ContainsFunc(l.rows, func(held audit.Row) bool { return held.Head == row.Head }) {
			refused = append(refused, i)
		}
	}
	return refused, nil
}

func (l *AuditLog) where(project tenancy.Project, admits func(audit.Row) bool) []audit.Row {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.rows), func(row audit.Row) bool { return row.Project != project.Name() || !admits(row) })
}

// ListAudit implements ports.AuditReader.
func (l *AuditLog) ListAudit(_ context.Context, project tenancy.Project, f audit.Filter, paging filter.Paging) (filter.Page[audit.Row], error) {
	return pageOf(l.where(project, f.Admits), paging, audit.Row.Position), nil
}

// AuditHeads implements ports.AuditReader.
func (l *AuditLog) AuditHeads(_ context.Context, project tenancy.Project) (heads []audit.Head, _ error) {
	byWriter := map[string]audit.Head{}
	for _, row := range l.where(project, audit.Filter{}.Admits) {
		byWriter[row.Writer] = row.Head
	}
	for _, writer := range slices.Sorted(maps.Keys(byWriter)) {
		heads = append(heads, byWriter[writer])
	}
	return heads, nil
}

// AuditChain implements ports.AuditReader.
func (l *AuditLog) AuditChain(_ context.Context, project tenancy.Project, writer string) iter.Seq2[audit.Row, error] {
	return sequence(l.where(project, func(row audit.Row) bool { return row.Writer == writer }))
}
