package sqlstore

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// FindSubject implements ports.SubjectFinder.
func (s *Store) FindSubject(ctx context.Context, project tenancy.Project, identifiers []string) (erasure.Finding, error) {
	return read(ctx, s.db, func(s *session) (erasure.Finding, error) {
		l, err := s.locate(project.Name(), identifiers)
		if err != nil {
			return erasure.Finding{}, err
		}
		return l.finding(s)
	})
}

// SubjectSignals implements ports.SubjectFinder. What is removed while it streams is left out.
func (s *Store) SubjectSignals(ctx context.Context, project tenancy.Project, identifiers []string) iter.Seq2[signal.Signal, error] {
	return func(yield func(signal.Signal, error) bool) {
		l, err := read(ctx, s.db, func(s *session) (*located, error) { return s.locate(project.Name(), identifiers) })
		if err != nil {
			yield(nil, err)
			return
		}
		traces := make([]*trace.Trace, len(l.traces))
		for i, row := range l.traces {
			traces[i] = &row.Trace
		}
		for served, err := range s.OpenTraces(ctx, project, traces) {
			if !signal.YieldAll(yield, served.Spans, err) {
				return
			}
		}
		for seqs := range slices.Chunk(slices.Sorted(maps.Keys(l.records)), 200) {
			records, err := read(ctx, s.db, func(s *session) ([]signal.Record, error) { return l.readRecords(s, seqs) })
			if !signal.YieldAll(yield, records, err) {
				return
			}
		}
	}
}

func (l *located) readRecords(s *session, seqs []int64) (records []signal.Record, _ error) {
	for _, seq := range seqs {
		row, err := first[recordRow](s, "SELECT "+recordColumns.String()+" FROM records WHERE seq = ? AND project = ?", seq, l.project)
		if err != nil {
			return nil, err
		}
		if row == nil {
			continue
		}
		record, err := row.unpack()
		if err != nil {
			return nil, err
		}
		if l.Covers(record) { // a seq can pass to another record once its own is removed
			records = append(records, record)
		}
	}
	return records, nil
}

// Census implements ports.SubjectFinder. It counts rows only in a project that has ever held the other form.
func (s *Store) Census(ctx context.Context, project tenancy.Project, hashed bool) (erasure.Census, error) {
	return read(ctx, s.db, func(s *session) (census erasure.Census, err error) {
		if census.Forms, err = column[string](s, "SELECT form FROM identifier_forms WHERE project = ? ORDER BY form", project.Name()); err != nil {
			return census, err
		}
		census.Attributed, err = s.exists(`
			SELECT 1 FROM traces INDEXED BY traces_by_user WHERE project = ?1 AND user_id IS NOT NULL
			UNION ALL SELECT 1 FROM subjects WHERE project = ?1
			UNION ALL SELECT 1 FROM records INDEXED BY records_by_user WHERE project = ?1 AND user_id IS NOT NULL
			UNION ALL SELECT 1 FROM records INDEXED BY records_by_author WHERE project = ?1 AND author_id IS NOT NULL`, project.Name())
		if err != nil || !census.HasHeldOtherForm(hashed) {
			return census, err
		}
		// A link counts only where no span shows the same id: its trace has expired, or the span was replaced.
		user, author := fmt.Sprintf(s.spelling().isDigest, "user_id"), fmt.Sprintf(s.spelling().isDigest, "author_id")
		other, err := first[single[int64]](s, `SELECT
			(SELECT count(*) FROM traces WHERE project = ?1 AND `+user+` <> ?2) +
			(SELECT count(*) FROM spans WHERE project = ?1 AND `+user+` <> ?2) +
			(SELECT count(*) FROM records WHERE project = ?1 AND (`+user+` <> ?2 OR `+author+` <> ?2)) +
			(SELECT count(*) FROM subjects link WHERE project = ?1 AND `+user+` <> ?2 AND NOT EXISTS (
				SELECT 1 FROM traces t CROSS JOIN spans s ON s.trace = t.id
				WHERE t.project = ?1 AND t.trace_id = link.trace_id AND s.user_id = link.user_id))`,
			project.Name(), hashed)
		if err == nil {
			census.OtherForm = other.value
		}
		return census, err
	})
}
