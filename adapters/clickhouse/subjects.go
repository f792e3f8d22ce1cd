package clickhouse

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// FindSubject implements ports.SubjectFinder.
func (s *Store) FindSubject(ctx context.Context, project tenancy.Project, identifiers []string) (erasure.Finding, error) {
	l, err := s.locateSubject(ctx, project.Name(), identifiers)
	if err != nil {
		return erasure.Finding{}, err
	}
	return s.finding(ctx, l)
}

// SubjectSignals implements ports.SubjectFinder. What is removed while it streams is left out.
func (s *Store) SubjectSignals(ctx context.Context, project tenancy.Project, identifiers []string) iter.Seq2[signal.Signal, error] {
	return func(yield func(signal.Signal, error) bool) {
		l, err := s.locateSubject(ctx, project.Name(), identifiers)
		if err != nil {
			yield(nil, err)
			return
		}
		traces := make([]*trace.Trace, len(l.traces))
		for i, t := range l.traces {
			traces[i] = &trace.Trace{ID: t.id, SpanCount: int64(len(t.spanIDs))}
		}
		for served, err := range s.OpenTraces(ctx, project, traces) {
			if !signal.YieldAll(yield, served.Spans, err) {
				return
			}
		}
		for keys := range slices.Chunk(l.records, 500) {
			q := s.query(ctx)
			records, err := q.records(append(l.coveredRecords(q), "row_id IN "+q.uuids(rowIDs(keys))), "")
			if !signal.YieldAll(yield, records, err) {
				return
			}
		}
	}
}

func rowIDs(records []*recordKey) (ids []uuid.UUID) {
	for _, r := range records {
		ids = append(ids, r.rowID)
	}
	return ids
}

// Census implements ports.SubjectFinder. It counts rows only in a project that has ever held the other form.
func (s *Store) Census(ctx context.Context, project tenancy.Project, hashed bool) (census erasure.Census, err error) {
	scope := in(project.Name())
	census.Forms, err = column[string](s.query(ctx), fmt.Sprintf("SELECT DISTINCT form FROM mcpd_identifier_forms WHERE %v AND form != '' ORDER BY form", scope))
	if err != nil {
		return census, err
	}
	census.Attributed, err = one[bool](s.query(ctx), fmt.Sprintf(`SELECT true FROM (
		(SELECT 1 FROM mcpd_pieces WHERE %[1]v AND %[2]s AND notEmpty(user_ids) LIMIT 1)
		UNION ALL (SELECT 1 FROM mcpd_subjects WHERE %[1]v AND %[2]s LIMIT 1)
		UNION ALL (SELECT 1 FROM %[3]s AND %[1]v AND (user_id != '' OR author_id != '') LIMIT 1)) LIMIT 1`, scope, alive, liveRecords))
	if err != nil || !census.HasHeldOtherForm(hashed) {
		return census, err
	}
	isOther := func(column string) string {
		return fmt.Sprintf(`(%[1]s != '' AND (length(%[1]s) = 31 AND match(%[1]s, '^sha256:[0-9a-f]{24}')) != %[2]t)`, column, hashed)
	}
	// A link counts only where its trace, if that has begun again, does not name the same person.
	census.OtherForm, err = one[int64](s.query(ctx), fmt.Sprintf(`SELECT toInt64(sum(n)) FROM (
		SELECT sum(arrayCount(id -> %[5]s, arrayConcat([user_id], spans.user_id, former_user_ids))) AS n FROM %[3]s WHERE %[1]v AND live
		UNION ALL SELECT count() FROM %[4]s AND %[1]v AND (%[6]s OR %[7]s)
		UNION ALL SELECT uniqExact(user_id, trace_id) FROM mcpd_subjects WHERE %[1]v AND %[2]s AND %[6]s AND (user_id, trace_id) NOT IN (
			SELECT arrayJoin(user_ids), trace_id FROM mcpd_pieces WHERE %[1]v AND %[2]s AND trace_id IN (SELECT trace_id FROM mcpd_subjects WHERE %[1]v)))`,
		scope, alive, liveTraces, liveRecords, isOther("id"), isOther("user_id"), isOther("author_id")))
	return census, err
}
