package clickhouse

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

var refusalColumns = columns{"project", "anchor", "until", "erased_at"}

// EraseSubject implements ports.Remover. Once the traces are refused it looks for the rows again, and runs before again, to catch the writes that raced with it.
func (s *Store) EraseSubject(
	ctx context.Context, project tenancy.Project, identifiers []string, refuseUntil time.Time, before ports.BeforeRemoval,
) (erasure.Finding, error) {
	l, err := s.locateSubject(ctx, project.Name(), identifiers)
	if err == nil {
		err = before(ctx, l.Target)
	}
	if err == nil && len(l.TraceIDs) > 0 {
		if err = s.refuse(ctx, l, refuseUntil); err == nil {
			l, err = s.locate(ctx, l.project, identifiers, l.traceIDs())
		}
		if err == nil {
			err = before(ctx, l.Target)
		}
	}
	if err != nil {
		return erasure.Finding{}, err
	}
	finding, err := s.finding(ctx, l)
	if err == nil {
		err = s.remove(ctx, l)
	}
	return finding, err
}

func (s *Store) refuse(ctx context.Context, l *located, until time.Time) error {
	clock, err := s.now(ctx)
	if err != nil {
		return err
	}
	var rows [][]any
	for _, anchor := range l.Anchors() {
		rows = append(rows, []any{l.project, anchor, filter.Nanos(until), clock})
	}
	return s.insert(ctx, "mcpd_erased_traces", refusalColumns, rows)
}

// DeleteTrace implements ports.Remover.
func (s *Store) DeleteTrace(ctx context.Context, project tenancy.Project, traceID string, before ports.BeforeRemoval) (erasure.Counts, error) {
	l, err := s.locate(ctx, project.Name(), nil, []string{traceID})
	if err == nil {
		err = before(ctx, l.Target)
	}
	if err == nil {
		err = s.linkOutlived(ctx, l)
	}
	if err != nil {
		return erasure.Counts{}, err
	}
	return l.counts(), s.remove(ctx, l)
}

// remove hides all the rows in one insert. The links go last, so that a repeat still finds the traces.
func (s *Store) remove(ctx context.Context, l *located) error {
	doomed, touched, withSpans := rowIDs(l.records), l.traceIDs(), []string(nil)
	for _, r := range l.records {
		touched = append(touched, r.traceID)
	}
	for _, t := range l.traces {
		doomed, withSpans = append(doomed, t.pieces...), append(withSpans, t.id)
	}
	if err := s.bury(ctx, doomed); err != nil {
		return err
	}
	// A piece that came meanwhile stays, and the row that it shared with the others has just gone.
	if err := s.reproject(ctx, keysOf(l.project, withSpans), nil); err != nil {
		return err
	}
	return s.dropUnusedLinks(ctx, l.project, touched)
}

// bury hides rows from every read, and has them removed.
func (s *Store) bury(ctx context.Context, rowIDs []uuid.UUID) error {
	if len(rowIDs) == 0 {
		return nil
	}
	defer s.purger.wake()
	rows := make([][]any, len(rowIDs))
	for i, id := range rowIDs {
		rows[i] = []any{id}
	}
	return s.insert(ctx, "mcpd_tombstones", columns{"row_id"}, rows)
}

// dropUnusedLinks forgets whom traces named, once nothing of them is left.
func (s *Store) dropUnusedLinks(ctx context.Context, project string, traceIDs []string) error {
	if len(traceIDs) == 0 {
		return nil
	}
	q := s.query(ctx)
	theirs := append(in(project), "trace_id IN "+q.texts(traceIDs), alive)
	unused, err := column[uuid.UUID](q, fmt.Sprintf(`SELECT row_id FROM mcpd_subjects WHERE %[1]v
		AND trace_id NOT IN (SELECT trace_id FROM mcpd_pieces WHERE %[1]v UNION ALL SELECT trace_id FROM %[2]s AND %[1]v UNION ALL %[3]s)`,
		theirs, liveRecords, linkedTraces(project)))
	if err != nil {
		return err
	}
	return s.bury(ctx, unused)
}
