package clickhouse

import (
	"context"
	"fmt"
	"iter"
	"math"
	"sync"
	"time"

	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// appendTimeout is short, since an answer waits for its row.
const appendTimeout = 3 * time.Second

// AuditLog implements the audit ports. It is the only writer of its chains, so it keeps their heads in memory.
type AuditLog struct {
	*database
	appends combiner[[]audit.Row]

	writer string                // these two are the combiner's
	heads  map[string]audit.Head // by project
	own    sync.Map              // every name that it has written under
}

// OpenAuditLog connects to a database, and makes or upgrades its tables. It starts chains of its own.
func OpenAuditLog(ctx context.Context, config Config) (*AuditLog, error) {
	const connections = 4
	db, err := open(ctx, config, "audit", connections)
	if err != nil {
		return nil, err
	}
	l := &AuditLog{database: db}
	l.appends.commit = l.commit
	l.startChains()
	return l, nil
}

// Close lets go of the database.
func (l *AuditLog) Close() error { return l.conn.Close() }

func (l *AuditLog) startChains() {
	l.writer, l.heads = ids.Text()[:12], map[string]audit.Head{}
	l.own.Store(l.writer, true)
}

type auditRow struct{ audit.Row }

var auditColumns = columns{"project", "writer", "seq", "hash", "at", "principal", "key_name", "subject", "action", "target", "outcome", "trace_ids", "detail"}

func (r *auditRow) fields() []any {
	return []any{&r.Project, &r.Writer, &r.Seq, &r.Hash, (*instant)(&r.At), &r.Principal, &r.KeyName, &r.Subject, &r.Action, &r.Target, (*string)(&r.Outcome), &r.TraceIDs, &r.Detail}
}

// AppendAudit implements ports.AuditWriter.
func (l *AuditLog) AppendAudit(_ context.Context, project tenancy.Project, entries ...audit.Entry) (head audit.Head, _ error) {
	rows := make([]audit.Row, len(entries))
	for i, entry := range entries {
		rows[i] = audit.Row{Entry: entry, Head: audit.Head{Project: project.Name()}}
	}
	err := l.appends.do(rows)
	if len(rows) > 0 {
		head = rows[len(rows)-1].Head
	}
	return head, err
}

func (l *AuditLog) commit(batches [][]audit.Row) error {
	ctx, cancel := context.WithTimeout(context.Background(), appendTimeout)
	defer cancel()
	var values [][]any
	for _, rows := range batches {
		for i, row := range rows {
			head := l.heads[row.Project]
			head.Project, head.Writer = row.Project, l.writer
			rows[i] = head.Append(row.Entry)
			l.heads[row.Project], values = rows[i].Head, append(values, (&auditRow{rows[i]}).fields())
		}
	}
	err := l.insert(ctx, "mcpd_audit", auditColumns, values)
	if err != nil { // the rows may have landed or not, so going on could fork a chain or leave a gap
		l.startChains()
	}
	return err
}

// ListAudit implements ports.AuditReader.
func (l *AuditLog) ListAudit(ctx context.Context, project tenancy.Project, f audit.Filter, paging filter.Paging) (filter.Page[audit.Row], error) {
	q, c := l.query(ctx), in(project.Name())
	c.within("at", f.Window)
	if f.Seq != 0 {
		c.add("seq = %d", f.Seq)
	}
	c.is(q, "principal", f.Principal)
	c.is(q, "key_name", f.KeyName)
	c.is(q, "subject", f.Subject)
	c.is(q, "action", f.Action)
	c.is(q, "outcome", string(f.Outcome))
	if f.Targets != nil {
		c.add("has(%[1]s, target) OR hasAny(trace_ids, %[1]s)", q.list(f.Targets))
	}
	order := c.page(q, "at", "writer || '/' || leftPad(toString(seq), 19, '0')", paging.After, paging.Limit+1)
	rows, err := q.auditRows(c, order)
	return filter.PageOf(rows, paging.Limit, audit.Row.Position), err
}

type headRow struct{ audit.Head }

func (r *headRow) fields() []any { return []any{&r.Project, &r.Writer, &r.Seq, &r.Hash} }

// AuditHeads implements ports.AuditReader.
func (l *AuditLog) AuditHeads(ctx context.Context, project tenancy.Project) (heads []audit.Head, _ error) {
	rows, err := all[headRow](l.query(ctx), fmt.Sprintf(`SELECT project, writer, max(seq), argMax(hash, seq) FROM (
			SELECT project, writer, seq, hash FROM mcpd_audit_heads WHERE %[1]v
			UNION ALL SELECT DISTINCT project, writer, 0, '' FROM mcpd_audit WHERE %[1]v
		) GROUP BY project, writer ORDER BY writer`, in(project.Name())))
	for _, row := range rows {
		heads = append(heads, row.Head)
	}
	return heads, err
}

// AuditChain implements ports.AuditReader.
func (l *AuditLog) AuditChain(ctx context.Context, project tenancy.Project, writer string) iter.Seq2[audit.Row, error] {
	return filter.InBatches(func(last *audit.Row, limit int) ([]audit.Row, error) {
		q, c, after := l.query(ctx), in(project.Name()), int64(math.MinInt64)
		if last != nil {
			after = last.Seq
		}
		c.add("writer = %s AND seq > %d", q.text(writer), after)
		return q.auditRows(c, fmt.Sprintf(" ORDER BY seq LIMIT %d", limit))
	})
}

func (q *query) auditRows(c conditions, order string) (rows []audit.Row, _ error) {
	found, err := all[auditRow](q, "SELECT "+auditColumns.String()+" FROM mcpd_audit FINAL WHERE "+c.String()+order)
	for _, row := range found {
		rows = append(rows, row.Row)
	}
	return rows, err
}
