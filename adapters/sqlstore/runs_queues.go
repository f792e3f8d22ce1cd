package sqlstore

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/domain/run"
)

type queuedRow struct {
	run.Ref
	lane    run.Lane
	at, seq int64
}

func (r *queuedRow) fields() []any {
	return []any{&r.RunID, &r.Key, &r.lane.Project, &r.lane.Task, &r.at, &r.seq}
}

// Queued hops from lane to lane of the index and reads only the head of each, so a backlog that the worker does not serve costs it nothing.
func (v *runView) Queued(wanted run.Wanted, limit int) ([]run.Ref, error) {
	depth := limit + v.store.engine.spare()
	// The limit is in the text: SQLite plans a statement anew each time that a bound one is set.
	query := `SELECT run_id, key, project, task, queued_at, seq FROM run_steps INDEXED BY run_steps_queued
		WHERE queue = ? AND (project, task) >= (?, ?) ORDER BY project, task, queued_at, seq LIMIT ` + strconv.Itoa(depth)
	var heads []*queuedRow
	for from, more := (run.Lane{}), true; more; {
		rows, err := all[queuedRow](v.session, query, wanted.Queue, from.Project, from.Task)
		if err != nil {
			return nil, err
		}
		if more = len(rows) == depth; more {
			if from = rows[depth-1].lane; from == rows[0].lane {
				from.Task += " " // the least that is beyond it, since no name holds a space
			} else {
				rows = slices.DeleteFunc(rows, func(r *queuedRow) bool { return r.lane == from }) // the next read has more of it
			}
		}
		for _, row := range rows {
			if wanted.Has(run.Lane{Queue: wanted.Queue, Project: row.lane.Project, Task: row.lane.Task}) {
				heads = append(heads, row)
			}
		}
	}
	slices.SortFunc(heads, func(a, b *queuedRow) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.seq, b.seq)) })
	candidates := make([]run.Ref, min(len(heads), depth))
	for i := range candidates {
		candidates[i] = heads[i].Ref
	}
	return v.store.engine.share(v.session, candidates, limit)
}

type dueRow struct {
	run.Ref
	at time.Time
}

func (r *dueRow) fields() []any { return []any{&r.RunID, &r.Key, (*nanos)(&r.at)} }

// DueSteps implements ports.RunTimers.
func (s *RunStore) DueSteps(ctx context.Context, now time.Time, limit int) (due []run.Ref, next time.Time, err error) {
	const query = "SELECT run_id, key, due_at FROM run_steps WHERE due_at IS NOT NULL ORDER BY due_at LIMIT ?"
	due, err = read(ctx, s.db, func(tx *session) (due []run.Ref, _ error) {
		for row, err := range each[dueRow](tx, query, limit+1) {
			if err != nil {
				return nil, err
			}
			if row.at.After(now) || len(due) == limit {
				next = row.at
				break
			}
			due = append(due, row.Ref)
		}
		return due, nil
	})
	return due, next, err
}
