package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"iter"

	"github.com/uptrace/bun"
)

// session runs statements within one transaction, preparing each once. Values
// are bound by the driver: Bun would write them into the SQL text, which servers log.
type session struct {
	engine
	ctx      context.Context // a session lives no longer than its transaction
	conn     bun.Conn
	tx       bun.Tx
	prepared map[string]statement
}

func (db *database) inSession(ctx context.Context, pool *bun.DB, options *sql.TxOptions, work func(*session) error) error {
	if !db.isShared() {
		return db.transact(ctx, pool, options, work)
	}
	return db.watchdog.Run(ctx, func(ctx context.Context) error { return db.transact(ctx, pool, options, work) })
}

func (db *database) transact(ctx context.Context, pool *bun.DB, options *sql.TxOptions, work func(*session) error) error {
	var err error
	// After the server's restart each idle connection fails once, as its transaction begins.
	for tries, stale := 0, true; stale && tries <= readConnections; tries++ {
		var conn bun.Conn
		if conn, err = pool.Conn(ctx); err != nil {
			break
		}
		began := false
		err = func() error {
			defer conn.Close()
			return conn.RunInTx(ctx, options, func(ctx context.Context, tx bun.Tx) error {
				began = true
				return work(&session{engine: db.engine, ctx: ctx, conn: conn, tx: tx, prepared: map[string]statement{}})
			})
		}()
		stale = !began && db.isOutage(err)
	}
	if err != nil && ctx.Err() == nil {
		return db.explain(err)
	}
	return err
}

func (db *database) write(ctx context.Context, work func(*session) error) error {
	return db.inSession(ctx, db.writer, nil, work)
}

// read gives work one snapshot of the database.
func read[T any](ctx context.Context, db *database, work func(*session) (T, error)) (result T, err error) {
	err = db.inSession(ctx, db.reader, db.readOptions(), func(s *session) error {
		result, err = work(s)
		return err
	})
	return result, err
}

func (s *session) prepare(query string) (prepared statement, err error) {
	if prepared = s.prepared[query]; prepared == nil {
		if prepared, err = s.statement(s, query); err == nil {
			s.prepared[query] = prepared
		}
	}
	return prepared, err
}

// valuesOf selects the items of a JSON list.
func (s *session) valuesOf(list string) string {
	return "SELECT value FROM " + fmt.Sprintf(s.spelling().elements, list)
}

func (s *session) exec(query string, args ...any) (sql.Result, error) {
	statement, err := s.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(s.ctx, args...)
}

// exists reports whether a query has any row.
func (s *session) exists(query string, args ...any) (bool, error) {
	found, err := first[single[bool]](s, "SELECT EXISTS ("+query+")", args...)
	return err == nil && found.value, err
}

// execAll runs statements that take the same arguments.
func (s *session) execAll(statements []string, args ...any) (err error) {
	for i := 0; i < len(statements) && err == nil; i++ {
		_, err = s.exec(statements[i], args...)
	}
	return err
}

// row is a pointer to one of the row types.
type row[T any] interface {
	*T
	fields() []any
}

// each yields a query's rows. No other statement of the session may run until it ends.
func each[T any, R row[T]](s *session, query string, args ...any) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		statement, err := s.prepare(query)
		if err != nil {
			yield(nil, err)
			return
		}
		rows, err := statement.QueryContext(s.ctx, args...)
		if err != nil {
			yield(nil, err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			next := R(new(T))
			if err := rows.Scan(next.fields()...); !yield(next, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}
}

func all[T any, R row[T]](s *session, query string, args ...any) (rows []R, err error) {
	for next, err := range each[T, R](s, query, args...) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, next)
	}
	return rows, nil
}

// first returns nil when there is no row.
func first[T any, R row[T]](s *session, query string, args ...any) (R, error) {
	for next, err := range each[T, R](s, query, args...) {
		return next, err
	}
	return nil, nil
}

// column returns the values of a query for one column.
func column[T any](s *session, query string, args ...any) ([]T, error) {
	rows, err := all[single[T]](s, query, args...)
	values := make([]T, len(rows))
	for i, next := range rows {
		values[i] = next.value
	}
	return values, err
}
