package sqlstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"strings"

	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// AuditLog implements the audit ports.
type AuditLog struct {
	db     *database
	writer string // the one write connection puts its rows in line
}

// AuditPath is where the audit log of a data file lives: mcpd.audit.db beside mcpd.db.
func AuditPath(dataPath string) string {
	extension := filepath.Ext(dataPath)
	return strings.TrimSuffix(dataPath, extension) + ".audit" + extension
}

// OpenAuditLog opens the SQLite file at path, or creates it with mode 0600.
func OpenAuditLog(ctx context.Context, path string) (*AuditLog, error) {
	db, err := openSQLite(ctx, path, "audit", shortLog)
	if err != nil {
		return nil, err
	}
	log := &AuditLog{db: db}
	if err := db.reader.NewSelect().Table("audit_writer").Column("writer").Scan(ctx, &log.writer); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return log, nil
}

// OpenPostgresAuditLog connects to a Postgres database, and makes or upgrades its tables. It starts chains of its own.
func OpenPostgresAuditLog(ctx context.Context, url string) (*AuditLog, error) {
	db, err := openPostgres(ctx, url, "audit", 2)
	if err != nil {
		return nil, err
	}
	return &AuditLog{db: db, writer: ids.Text()[:12]}, nil
}

// Close lets go of the database.
func (l *AuditLog) Close() error { return l.db.close() }

type headRow struct{ audit.Head }

var headColumns = columns{"project", "writer", "seq", "hash"}

func (r *headRow) fields() []any { return []any{&r.Project, &r.Writer, &r.Seq, &r.Hash} }

type auditRow struct{ audit.Row }

var auditColumns = columns{"project", "writer", "seq", "hash", "at", "principal", "key_name", "subject", "action", "target", "outcome", "detail"}

// auditPosition restates the ID of audit.Row.Position.
const auditPosition = "a.writer || '/' || substr('0000000000000000000' || a.seq, length(CAST(a.seq AS TEXT)) + 1)"

// fields are those of auditColumns, and the row's traces.
func (r *auditRow) fields() []any {
	return []any{
		&r.Project, &r.Writer, &r.Seq, &r.Hash, (*nanos)(&r.At), &r.Principal, &r.KeyName, &r.Subject, &r.Action, &r.Target, &r.Outcome, &r.Detail,
		asJSON[[]string]{&r.TraceIDs},
	}
}

// AppendAudit implements ports.AuditWriter.
func (l *AuditLog) AppendAudit(ctx context.Context, project tenancy.Project, entries ...audit.Entry) (audit.Head, error) {
	var last audit.Head
	err := l.db.write(ctx, func(s *session) error {
		head, err := appendPoint(s, project, l.writer)
		if err != nil {
			return err
		}
		last = head.Head
		for _, entry := range entries {
			row := auditRow{last.Append(entry)}
			if err := row.store(s); err != nil {
				return err
			}
			last = row.Head
		}
		return moveHead(s, last)
	})
	return last, err
}

// insert stores the row, and makes it its chain's head.
func (r *auditRow) insert(s *session) error {
	if err := r.store(s); err != nil {
		return err
	}
	return moveHead(s, r.Head)
}

var insertAudit = "INSERT " + auditColumns.into("audit")

func (r *auditRow) store(s *session) error {
	if _, err := s.exec(insertAudit, r.fields()[:len(auditColumns)]...); err != nil {
		return err
	}
	if len(r.TraceIDs) > 0 {
		if _, err := s.exec("INSERT INTO audit_traces SELECT ?, ?, ?, value FROM ("+s.valuesOf("?")+") served", r.Project, r.Writer, r.Seq, asJSON[[]string]{&r.TraceIDs}); err != nil {
			return err
		}
	}
	return nil
}

func moveHead(s *session, head audit.Head) error {
	_, err := s.exec("INSERT "+headColumns.into("audit_heads")+" ON CONFLICT (project, writer) DO UPDATE SET seq = excluded.seq, hash = excluded.hash", (&headRow{head}).fields()...)
	return err
}

// appendPoint is the chain's head, unless tampering has left a row in the place after it. Then
// recording goes on past the last row, and leaves a gap so that the damage still shows.
func appendPoint(s *session, project tenancy.Project, writer string) (*headRow, error) {
	head, err := first[headRow](s, "SELECT "+headColumns.String()+" FROM audit_heads WHERE project = ? AND writer = ?", project.Name(), writer)
	if err != nil {
		return nil, err
	}
	if head == nil {
		head = &headRow{audit.Head{Project: project.Name(), Writer: writer}}
	}
	gap, err := column[int64](s, `SELECT (SELECT max(seq) + 1 FROM audit WHERE project = ?1 AND writer = ?2)
		FROM audit WHERE project = ?1 AND writer = ?2 AND seq = ?3`, head.Project, head.Writer, head.Seq+1)
	if len(gap) > 0 {
		head.Seq, head.Hash = gap[0], ""
	}
	return head, err
}

// ListAudit implements ports.AuditReader.
func (l *AuditLog) ListAudit(ctx context.Context, project tenancy.Project, f audit.Filter, paging filter.Paging) (filter.Page[audit.Row], error) {
	rows, err := l.rows(ctx, func(s *session, q selection) {
		scope{project: project.Name(), fromIndex: f.Targets != nil}.restrict(q, "a")
		q.within("a.at", f.Window)
		if f.Seq != 0 {
			q.where("a.seq = ?", f.Seq)
		}
		q.whereIs("a.principal", f.Principal)
		q.whereIs("a.key_name", f.KeyName)
		q.whereIs("a.subject", f.Subject)
		q.whereIs("a.action", f.Action)
		q.whereIs("a.outcome", string(f.Outcome))
		if f.Targets != nil {
			cleaned := make([]string, len(f.Targets))
			for i, target := range f.Targets {
				cleaned[i] = signal.CleanText(target)
			}
			targets, _ := json.Marshal(cleaned) // strings always marshal
			// SQLite seeks by a row of values only if they come from a simple SELECT.
			q.where(`(a.project, a.writer, a.seq) IN (SELECT project, writer, seq FROM (
				SELECT project, writer, seq FROM audit WHERE project = ? AND target IN (`+s.valuesOf("?")+`)
				UNION ALL SELECT project, writer, seq FROM audit_traces WHERE project = ? AND trace_id IN (`+s.valuesOf("?")+`)) hits)`,
				project.Name(), string(targets), project.Name(), string(targets))
		}
		q.page("a.at", auditPosition, paging.After, paging.Limit+1)
	})
	return filter.PageOf(rows, paging.Limit, audit.Row.Position), err
}

// AuditHeads implements ports.AuditReader.
func (l *AuditLog) AuditHeads(ctx context.Context, project tenancy.Project) ([]audit.Head, error) {
	return read(ctx, l.db, func(s *session) (heads []audit.Head, err error) {
		rows, err := all[headRow](s, `
			SELECT project, writer, seq, hash FROM audit_heads WHERE project = ?1
			UNION
			SELECT project, writer, 0, '' FROM audit WHERE project = ?1 AND writer NOT IN (SELECT writer FROM audit_heads WHERE project = ?1)
			ORDER BY writer`, project.Name())
		for _, row := range rows {
			heads = append(heads, row.Head)
		}
		return heads, err
	})
}

// AuditChain implements ports.AuditReader.
func (l *AuditLog) AuditChain(ctx context.Context, project tenancy.Project, writer string) iter.Seq2[audit.Row, error] {
	return filter.InBatches(func(last *audit.Row, limit int) ([]audit.Row, error) {
		after := int64(math.MinInt64)
		if last != nil {
			after = last.Seq
		}
		return l.rows(ctx, func(_ *session, q selection) {
			q.where("a.project = ? AND a.writer = ? AND a.seq > ?", project.Name(), writer, after)
			q.OrderExpr("a.seq").Limit(int64(limit))
		})
	})
}

func (l *AuditLog) rows(ctx context.Context, narrow func(*session, selection)) ([]audit.Row, error) {
	return read(ctx, l.db, func(s *session) (rows []audit.Row, err error) {
		q := s.selectFrom("audit a", auditColumns.of("a")+", (SELECT "+fmt.Sprintf(s.spelling().jsonList, "trace_id")+
			" FROM audit_traces t WHERE (t.project, t.writer, t.seq) = (a.project, a.writer, a.seq))")
		narrow(s, q)
		found, err := fetch[auditRow](s, q)
		for _, row := range found {
			rows = append(rows, row.Row)
		}
		return rows, err
	})
}
