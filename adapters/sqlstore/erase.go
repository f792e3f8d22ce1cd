package sqlstore

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

const putErasedTrace = `INSERT INTO erased_traces VALUES (?, ?, ?) ON CONFLICT (project, anchor)
	DO UPDATE SET until = excluded.until WHERE erased_traces.until < excluded.until`

// EraseSubject implements ports.Remover, in one transaction.
func (s *Store) EraseSubject(
	ctx context.Context, project tenancy.Project, identifiers []string, refuseUntil time.Time, before ports.BeforeRemoval,
) (finding erasure.Finding, err error) {
	err = s.writer.do(project.Name(), func(tx *writeTx) error {
		l, err := tx.locate(project.Name(), identifiers)
		if err != nil {
			return err
		}
		if finding, err = l.finding(tx.session); err != nil {
			return err
		}
		for _, anchor := range l.Anchors() {
			if _, err := tx.exec(putErasedTrace, l.project, anchor, refuseUntil.UnixNano()); err != nil {
				return err
			}
		}
		return tx.remove(context.WithValue(ctx, removal{s.writer}, tx), l, before)
	})
	return finding, err
}

// DeleteTrace implements ports.Remover, in one transaction.
func (s *Store) DeleteTrace(ctx context.Context, project tenancy.Project, traceID string, before ports.BeforeRemoval) (counts erasure.Counts, err error) {
	err = s.writer.do(project.Name(), func(tx *writeTx) error {
		l, err := tx.locate(project.Name(), nil, traceID)
		if err != nil {
			return err
		}
		counts = l.counts()
		return tx.remove(context.WithValue(ctx, removal{s.writer}, tx), l, before)
	})
	return counts, err
}

func (tx *writeTx) remove(ctx context.Context, l *located, before ports.BeforeRemoval) error {
	if err := before(ctx, l.Target); err != nil {
		return err
	}
	for _, row := range l.traces {
		if err := tx.keepLink(l.project, row, linkedDocuments); err != nil {
			return err
		}
		if err := tx.removeTrace(l.project, row); err != nil {
			return err
		}
	}
	for _, key := range l.records {
		if err := tx.removeRecord(l.project, key); err != nil {
			return err
		}
	}
	for traceID := range l.TraceIDs {
		if err := tx.dropUnusedLinks(l.project, traceID); err != nil {
			return err
		}
	}
	return nil
}

// keepLink lets what outlives a trace, which a query selects by the project and the trace's id, still lead to its person.
func (tx *writeTx) keepLink(project string, row *traceRow, outliving string) error {
	user := row.Correlation[signal.UserID]
	if user == "" {
		return nil
	}
	outlived, err := tx.exists(outliving, project, row.ID)
	if outlived {
		_, err = tx.exec(putSubjectLink, project, user, row.ID)
	}
	return err
}

// removeTrace removes a trace's own rows, and takes it out of the rollups.
func (tx *writeTx) removeTrace(project string, row *traceRow) error {
	nodes, err := (&storedNodes{session: tx.session, row: row}).All()
	if err != nil {
		return err
	}
	rollups := tx.rollups(project)
	rollups.Trace(&row.Trace, -1)
	for _, node := range nodes {
		rollups.Span(node, -1)
	}
	chunks, err := column[int64](tx.session, "SELECT id FROM chunks WHERE trace = ?", row.id)
	if err != nil {
		return err
	}
	tx.chunkWords.removed = append(tx.chunkWords.removed, chunks...)
	return tx.execAll([]string{"DELETE FROM chunks WHERE trace = ?", "DELETE FROM spans WHERE trace = ?", "DELETE FROM traces WHERE id = ?"}, row.id)
}

func (tx *writeTx) removeRecord(project string, key *recordKey) error {
	if key.kind == signal.KindLog {
		tx.logWords.removed = append(tx.logWords.removed, key.seq)
	}
	if _, err := tx.exec("DELETE FROM records WHERE seq = ?", key.seq); err != nil || key.traceID == "" {
		return err
	}
	return tx.dropUnusedLinks(project, key.traceID)
}

// dropUnusedLinks forgets whom a trace named, once nothing of it is left.
func (tx *writeTx) dropUnusedLinks(project, traceID string) error {
	_, err := tx.exec(`DELETE FROM subjects INDEXED BY subjects_by_trace WHERE project = ?1 AND trace_id = ?2
		AND NOT EXISTS (SELECT 1 FROM traces WHERE project = ?1 AND trace_id = ?2)
		AND NOT EXISTS (SELECT 1 FROM records WHERE project = ?1 AND trace_id = ?2)
		AND NOT EXISTS (`+linkedDocuments+`)`, project, traceID)
	return err
}
