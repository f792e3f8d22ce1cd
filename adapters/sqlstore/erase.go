package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// tracesOfSubject selects the ids of the traces that have ever named a person. It takes the project and the person twice.
const tracesOfSubject = `
	SELECT id FROM traces WHERE project = ? AND user_id = ?
	UNION
	SELECT named.id FROM subjects CROSS JOIN traces named USING (project, trace_id) WHERE project = ? AND subjects.user_id = ?`

// EraseSubject implements ports.SubjectEraser.
func (s *Store) EraseSubject(_ context.Context, project tenancy.Project, identifiers []string) (erasure.Counts, error) {
	counts := erasure.NewCounts()
	err := s.writer.do(func(tx *writeTx) error {
		r := removal{writeTx: tx, project: project.Name(), counts: &counts}
		for _, id := range identifiers {
			if err := r.subject(id); err != nil {
				return err
			}
		}
		return nil
	})
	return counts, err
}

// removal deletes from one project, keeps its rollups and indexes true, and counts.
type removal struct {
	*writeTx
	project string
	counts  *erasure.Counts
}

func (r removal) subject(id string) error {
	rows, err := all[traceRow](r.session, "SELECT "+traceColumns.String()+" FROM traces WHERE id IN ("+tracesOfSubject+")", r.project, id, r.project, id)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = r.trace(rows[i])
	}
	if err != nil {
		return err
	}
	if err := r.records("user_id = ?", id); err != nil {
		return err
	}
	return r.records("author_id = ?", id)
}

func (r removal) trace(row *traceRow) error {
	nodes, err := (&storedNodes{session: r.session, row: row}).All()
	if err != nil {
		return err
	}
	rollups := r.rollups(r.project)
	rollups.Trace(&row.Trace, -1)
	for _, node := range nodes {
		rollups.Span(node, -1)
		if err := r.records("span_id = ? AND trace_id IS NULL", node.SpanID); err != nil {
			return err
		}
	}
	r.counts.Traces++
	r.counts.Signals[signal.KindSpan] += int64(len(nodes))
	if err := r.records("trace_id = ?", row.ID); err != nil {
		return err
	}
	for _, statement := range []string{
		"DELETE FROM chunk_words WHERE rowid IN (SELECT id FROM chunks WHERE trace = ?)",
		"DELETE FROM chunks WHERE trace = ?",
		"DELETE FROM spans WHERE trace = ?",
		"DELETE FROM subjects WHERE (project, trace_id) = (SELECT project, trace_id FROM traces WHERE id = ?)",
		"DELETE FROM traces WHERE id = ?",
	} {
		if _, err := r.exec(statement, row.id); err != nil {
			return err
		}
	}
	return nil
}

type removedRecord struct {
	seq  int64
	kind signal.Kind
}

func (r *removedRecord) fields() []any { return []any{&r.seq, &r.kind} }

func (r removal) records(condition string, value any) error {
	removed, err := all[removedRecord](r.session, "DELETE FROM records WHERE project = ? AND "+condition+" RETURNING seq, kind", r.project, value)
	for i := 0; i < len(removed) && err == nil; i++ {
		if r.counts.Signals[removed[i].kind]++; removed[i].kind == signal.KindLog {
			_, err = r.exec("DELETE FROM log_words WHERE rowid = ?", removed[i].seq)
		}
	}
	return err
}
