package sqlstore

import (
	"context"
	"database/sql"
)

// PlanWatcher is told each step of SQLite's plan for a statement that is about to run.
type PlanWatcher func(query, step string)

func (s *Store) WatchPlans(watch PlanWatcher)    { s.db.engine = watchedEngine{s.db.engine, watch} }
func (l *AuditLog) WatchPlans(watch PlanWatcher) { l.db.engine = watchedEngine{l.db.engine, watch} }
func (s *RunStore) WatchPlans(watch PlanWatcher) { s.db.engine = watchedEngine{s.db.engine, watch} }

type watchedEngine struct {
	engine
	watch PlanWatcher
}

func (e watchedEngine) statement(s *session, query string) (statement, error) {
	prepared, err := e.engine.statement(s, query)
	return watchedStatement{prepared, func(ctx context.Context, args []any) error {
		steps, err := s.tx.Tx.QueryContext(ctx, "EXPLAIN QUERY PLAN "+query, args...)
		if err != nil {
			return err
		}
		defer steps.Close()
		for steps.Next() {
			var step string
			if err := steps.Scan(new(int), new(int), new(int), &step); err != nil {
				return err
			}
			e.watch(query, step)
		}
		return steps.Err()
	}}, err
}

type watchedStatement struct {
	statement
	explain func(ctx context.Context, args []any) error
}

func (w watchedStatement) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	if err := w.explain(ctx, args); err != nil {
		return nil, err
	}
	return w.statement.ExecContext(ctx, args...)
}

func (w watchedStatement) QueryContext(ctx context.Context, args ...any) (*sql.Rows, error) {
	if err := w.explain(ctx, args); err != nil {
		return nil, err
	}
	return w.statement.QueryContext(ctx, args...)
}
