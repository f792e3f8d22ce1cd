package memory

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// AuditLog implements the audit ports. Its zero value is empty and ready.
type AuditLog struct {
	mu     sync.Mutex
	chains map[string][]audit.Row // by project
}

// AppendAudit implements ports.AuditWriter.
func (l *AuditLog) AppendAudit(_ context.Context, project tenancy.Project, entry audit.Entry) (audit.Row, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	chain, head := l.chains[project.Name()], audit.Head{Project: project.Name(), Writer: "memory"}
	if len(chain) > 0 {
		head = chain[len(chain)-1].Head
	}
	row := head.Append(entry)
	put(&l.chains, project.Name(), append(chain, row))
	return row, nil
}

func (l *AuditLog) chain(project tenancy.Project) []audit.Row {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.chains[project.Name()])
}

// ListAudit implements ports.AuditReader.
func (l *AuditLog) ListAudit(_ context.Context, project tenancy.Project, f audit.Filter, paging filter.Paging) (filter.Page[audit.Row], error) {
	return pageOf(slices.DeleteFunc(l.chain(project), func(row audit.Row) bool { return !f.Admits(row) }), paging, audit.Row.Position), nil
}

// AuditHeads implements ports.AuditReader.
func (l *AuditLog) AuditHeads(_ context.Context, project tenancy.Project) ([]audit.Head, error) {
	if chain := l.chain(project); len(chain) > 0 {
		return []audit.Head{chain[len(chain)-1].Head}, nil
	}
	return nil, nil
}

// AuditChain implements ports.AuditReader.
func (l *AuditLog) AuditChain(_ context.Context, project tenancy.Project, writer string) iter.Seq2[audit.Row, error] {
	return func(yield func(audit.Row, error) bool) {
		for _, row := range l.chain(project) {
			if row.Writer == writer && !yield(row, nil) {
				return
			}
		}
	}
}
