package sqlstore

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

type markRow struct{ erasure.Mark }

func (r *markRow) fields() []any {
	return []any{&r.Kind, &r.Form, &r.UserID, &r.TraceID, (*nanos)(&r.Until)}
}

// Marks implements ports.Ledger.
func (s *Store) Marks(ctx context.Context, project tenancy.Project) iter.Seq2[erasure.Mark, error] {
	return filter.InBatches(func(last *erasure.Mark, limit int) ([]erasure.Mark, error) {
		last = cmp.Or(last, &erasure.Mark{})
		return read(ctx, s.db, func(s *session) (marks []erasure.Mark, err error) {
			// Each kind goes on from the last mark if that was of its kind, and from its start if it comes later.
			rows, err := all[markRow](s, `
				SELECT * FROM (SELECT 'erased_trace' AS kind, '' AS form, '' AS user_id, anchor, until FROM erased_traces
					WHERE project = ?1 AND ?2 <= 'erased_trace' AND anchor > ?5 ORDER BY anchor LIMIT ?6) erased
				UNION ALL SELECT * FROM (SELECT 'redaction_key' AS kind, form, '' AS user_id, '' AS trace_id, 0 FROM identifier_forms
					WHERE project = ?1 AND ?2 <= 'redaction_key' AND form > ?3 ORDER BY form LIMIT ?6) keys
				UNION ALL SELECT * FROM (SELECT 'subject_link' AS kind, '' AS form, user_id, trace_id, 0 FROM subjects
					WHERE project = ?1 AND (user_id, trace_id) > (?4, ?5) ORDER BY user_id, trace_id LIMIT ?6) links
				ORDER BY 1, 2, 3, 4 LIMIT ?6`, project.Name(), last.Kind, last.Form, last.UserID, last.TraceID+last.Anchor, limit)
			for _, row := range rows {
				if row.Kind == erasure.ErasedMark {
					row.Anchor, row.TraceID = row.TraceID, ""
				} else {
					row.Until = time.Time{}
				}
				marks = append(marks, row.Mark)
			}
			return marks, err
		})
	})
}

// RestoreMarks implements ports.Ledger.
func (s *Store) RestoreMarks(_ context.Context, project tenancy.Project, marks []erasure.Mark) error {
	return s.writer.do(project.Name(), func(tx *writeTx) (err error) {
		if len(marks) > 0 {
			err = tx.noteProject(project, nil)
		}
		for i := 0; i < len(marks) && err == nil; i++ {
			switch m := marks[i]; m.Kind {
			case erasure.KeyMark:
				err = tx.noteProject(project, []string{m.Form})
			case erasure.LinkMark:
				_, err = tx.exec(putSubjectLink, project.Name(), m.UserID, m.TraceID)
			case erasure.ErasedMark:
				_, err = tx.exec(putErasedTrace, project.Name(), m.Anchor, filter.Nanos(m.Until))
			}
		}
		return err
	})
}
