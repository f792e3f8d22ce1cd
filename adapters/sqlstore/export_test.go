package sqlstore

import (
	"context"
	"database/sql"
)

// PlanWatcher is told each step of the plan of a statement that is about to run.
// On Postgres it hears of queries alone, with what each step did when it was tried.
type PlanWatcher func(query, step string)

func (s *Store) WatchPlans(watch PlanWatcher)    { s.db.engine = watchedEngine{s.db.engine, watch} }
func (l *AuditLog) WatchPlans(watch PlanWatcher) { l.db.engine = watchedEngine{l.db.engine, watch} }

// WatchPlans does not hear of writes, which have a session of their own.
func (s *RunStore) WatchPlans(watch PlanWatcher) { s.db.engine = watchedEngine{s.db.engine, watch} }

type watchedEngine struct {
	engine
	watch PlanWatcher
}

func (e watchedEngine) statement(s *session, query string) (statement, error) {
	prepared, err := e.engine.statement(s, query)
	return watchedStatement{prepared, e, s, query}, err
}

type watchedStatement struct {
	statement
	watched watchedEngine
	session *session
	query   string
}

func (w watchedStatement) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	if w.watched.name() == "sqlite" {
		if err := w.explain(ctx, args); err != nil {
			return nil, err
		}
	}
	return w.statement.ExecContext(ctx, args...)
}

func (w watchedStatement) QueryContext(ctx context.Context, args ...any) (*sql.Rows, error) {
	if err := w.explain(ctx, args); err != nil {
		return nil, err
	}
	return w.statement.QueryContext(ctx, args...)
}

func (w watchedStatement) explain(ctx context.Context, args []any) error {
	var step string
	verb, columns := "EXPLAIN ANALYZE ", []any{&step}
	if w.watched.name() == "sqlite" {
		verb, columns = "EXPLAIN QUERY PLAN ", []any{new(int), new(int), new(int), &step}
	}
	explaining, err := w.watched.engine.statement(w.session, verb+w.query)
	if err != nil {
		return err
	}
	steps, err := explaining.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	defer steps.Close()
	for steps.Next() {
		if err := steps.Scan(columns...); err != nil {
			return err
		}
		w.watched.watch(w.query, step)
	}
	return steps.Err()
}
