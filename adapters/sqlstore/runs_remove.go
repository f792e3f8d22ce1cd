package sqlstore

import (
	"context"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// familyBatch is how many roots one transaction removes.
const familyBatch = 100

// removeFamily takes a root's id, and the text that follows all of its children's.
var removeFamily = []string{
	"DELETE FROM run_steps WHERE run_id >= ? AND run_id < ?",
	"DELETE FROM run_events WHERE run_id >= ? AND run_id < ?",
	"DELETE FROM run_signals WHERE run_id >= ? AND run_id < ?",
	"DELETE FROM run_blobs WHERE root >= ? AND root < ?",
	"DELETE FROM runs WHERE id >= ? AND id < ?",
}

type rootRow struct {
	id       string
	finished bool
}

func (r *rootRow) fields() []any { return []any{&r.id, &r.finished} }

// FindRuns implements ports.RunRemover.
func (s *RunStore) FindRuns(ctx context.Context, project tenancy.Project, person run.Person) (found erasure.Runs, _ error) {
	roots, err := read(ctx, s.db, func(tx *session) ([]*rootRow, error) {
		return all[rootRow](tx, "SELECT id, finished_at IS NOT NULL FROM runs WHERE id IN ("+tx.idsOfPerson()+") AND parent_id IS NULL ORDER BY id", personArgs(project, person)...)
	})
	for _, root := range roots {
		if root.finished {
			found.Finished = append(found.Finished, root.id)
		} else {
			found.InFlight = append(found.InFlight, root.id)
		}
	}
	return found, err
}

// EraseRuns implements ports.RunRemover. A run that is retried, or ends, while it works counts as in flight.
func (s *RunStore) EraseRuns(ctx context.Context, project tenancy.Project, person run.Person) (erasure.Runs, error) {
	found, err := s.FindRuns(ctx, project, person)
	if err != nil {
		return found, err
	}
	erased := erasure.Runs{InFlight: found.InFlight}
	for roots := range slices.Chunk(found.Finished, familyBatch) {
		removed, err := s.removeFinished(ctx, "id IN ("+s.valuesOfParameter()+")", jsonText(roots))
		if err != nil {
			return erased, err
		}
		erased.Finished = append(erased.Finished, removed...)
		erased.InFlight = append(erased.InFlight, slices.DeleteFunc(roots, func(id string) bool { return slices.Contains(removed, id) })...)
	}
	if slices.Sort(erased.InFlight); len(erased.InFlight) == 0 {
		return erased, nil
	}
	return erased, s.engine.holdOutbox(ctx, func(_, write transactor) error {
		return write(func(tx *session) error { return dropSpans(tx, erased.InFlight) })
	})
}

func (s *RunStore) valuesOfParameter() string { return (&session{engine: s.db.engine}).valuesOf("?") }

// SweepRuns implements ports.RunRemover.
func (s *RunStore) SweepRuns(ctx context.Context, project tenancy.Project, cutoff time.Time) (swept int, _ error) {
	const oldest = "id IN (SELECT id FROM runs WHERE project = ?1 AND finished_at < ?2 ORDER BY finished_at LIMIT ?3) AND finished_at < ?2"
	for {
		removed, err := s.removeFinished(ctx, oldest, project.Name(), filter.Nanos(cutoff), familyBatch)
		if swept += len(removed); err != nil || len(removed) == 0 {
			return swept, err
		}
	}
}

// removeFinished removes the families whose roots have finished and meet a condition, and returns those roots.
func (s *RunStore) removeFinished(ctx context.Context, condition string, args ...any) (roots []string, _ error) {
	err := s.engine.holdOutbox(ctx, func(_, write transactor) error {
		return write(func(tx *session) (err error) {
			roots, err = column[string](tx, "SELECT id FROM runs WHERE "+condition+" AND finished_at IS NOT NULL ORDER BY id"+s.engine.rowLock(), args...)
			for i := 0; i < len(roots) && err == nil; i++ {
				err = tx.execAll(removeFamily, roots[i], roots[i]+".")
			}
			if err != nil {
				return err
			}
			return dropSpans(tx, roots)
		})
	})
	if err != nil {
		return nil, err
	}
	if len(roots) > 0 {
		s.blobs.clear()
	}
	return roots, nil
}

func dropSpans(tx *session, roots []string) error {
	_, err := tx.exec("DELETE FROM run_outbox WHERE root IN ("+tx.valuesOf("?")+")", jsonText(roots))
	return err
}
