package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

type markRow struct {
	erasure.Mark
	until int64
}

func (r *markRow) fields() []any {
	return []any{(*string)(&r.Kind), &r.Form, &r.UserID, &r.TraceID, &r.Anchor, &r.until}
}

// Marks implements ports.Ledger.
func (s *Store) Marks(ctx context.Context, project tenancy.Project) iter.Seq2[erasure.Mark, error] {
	return filter.InBatches(func(last *erasure.Mark, limit int) (marks []erasure.Mark, _ error) {
		q, last := s.query(ctx), cmp.Or(last, &erasure.Mark{})
		rows, err := all[markRow](q, fmt.Sprintf(`SELECT kind, form, person, trace, anchor, max(until) FROM (
				SELECT 'erased_trace' AS kind, '' AS form, '' AS person, '' AS trace, anchor, until FROM mcpd_erased_traces WHERE %[1]v
				UNION ALL SELECT 'redaction_key', form, '', '', '', 0 FROM mcpd_identifier_forms WHERE %[1]v AND form != ''
				UNION ALL SELECT 'subject_link', '', user_id, trace_id, '', 0 FROM mcpd_subjects WHERE %[1]v AND %[2]s
				UNION ALL SELECT 'subject_link', '', arrayJoin(former_user_ids), trace_id, '', 0 FROM %[3]s WHERE %[1]v AND live AND revised
			) WHERE (kind, form, person, trace, anchor) > (%[4]s, %[5]s, %[6]s, %[7]s, %[8]s) GROUP BY ALL ORDER BY ALL LIMIT %[9]d`,
			in(project.Name()), alive, liveTraces, q.text(string(last.Kind)), q.text(last.Form), q.text(last.UserID), q.text(last.TraceID), q.text(last.Anchor), limit))
		for _, row := range rows {
			if row.Kind == erasure.ErasedMark {
				row.Until = timeOf(row.until)
			}
			marks = append(marks, row.Mark)
		}
		return marks, err
	})
}

// RestoreMarks implements ports.Ledger.
func (s *Store) RestoreMarks(ctx context.Context, project tenancy.Project, marks []erasure.Mark) error {
	if len(marks) == 0 {
		return nil
	}
	var forms []string
	var links, refusals [][]any
	for _, m := range marks {
		switch m.Kind {
		case erasure.KeyMark:
			forms = append(forms, m.Form)
		case erasure.LinkMark:
			links = append(links, []any{project.Name(), m.UserID, m.TraceID, uuid.New()})
		case erasure.ErasedMark:
			refusals = append(refusals, []any{project.Name(), m.Anchor, filter.Nanos(m.Until), int64(0)})
		}
	}
	if err := s.noteProject(ctx, project.Name(), forms); err != nil {
		return err
	}
	if err := s.insert(ctx, "mcpd_subjects", linkColumns, links); err != nil {
		return err
	}
	return s.insert(ctx, "mcpd_erased_traces", refusalColumns, refusals)
}
