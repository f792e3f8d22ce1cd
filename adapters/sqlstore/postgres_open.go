package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/mcpd/mcpd/adapters/watchdog"
)

const (
	oldestPostgres = 15
	connectTimeout = 5 * time.Second
)

// sessionSettings suit short transactions, keep a frozen daemon from holding its locks, let a write
// see what was committed while it waited for a lock, and make every commit durable.
const sessionSettings = `SET jit = off; SET work_mem = '32MB'; SET idle_in_transaction_session_timeout = '1min';
	SET default_transaction_isolation = 'read committed';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// openPostgres connects, and brings a schema to its newest version. Its errors never show the password.
func openPostgres(ctx context.Context, url, schema string, readers int) (*database, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // the error itself quotes the URL
		return nil, fmt.Errorf("the URL cannot be used: %w", cmp.Or(errors.Unwrap(err), errors.New("one of its options is wrong")))
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "mcpd")
	// Values are bound by the server, and no plan is kept that was made while a table was empty.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	pool := func(connections int) *bun.DB {
		pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(prepareConnection))
		pool.SetMaxOpenConns(connections)
		pool.SetMaxIdleConns(connections)
		return bun.NewDB(pool, pgdialect.New())
	}
	db := &database{engine: postgres{}, writer: pool(1), reader: pool(readers)}
	db.watchdog = &watchdog.Watchdog{Probe: func(ctx context.Context) {
		probe := config.Config.Copy()
		probe.ConnectTimeout = 0
		if conn, err := pgconn.ConnectConfig(ctx, probe); err == nil {
			_ = conn.Close(ctx)
		}
	}}
	if err = db.writer.PingContext(ctx); err == nil {
		err = migrate(ctx, db, schema)
	}
	if err != nil {
		return nil, errors.Join(explainPostgres(err), db.close())
	}
	return db, nil
}

func prepareConnection(ctx context.Context, conn *pgx.Conn) (err error) {
	var major int
	version, encoding := conn.PgConn().ParameterStatus("server_version"), conn.PgConn().ParameterStatus("server_encoding")
	if _, err = fmt.Sscanf(version, "%d", &major); err != nil || major < oldestPostgres {
		err = fmt.Errorf("the server is Postgres %s, and mcpd needs %d or later", version, oldestPostgres)
	} else if encoding != "UTF8" {
		err = fmt.Errorf("the database's encoding is %s, and mcpd needs UTF8", encoding)
	} else if _, err = conn.Exec(ctx, sessionSettings); err == nil {
		return nil
	}
	return errors.Join(err, conn.Close(ctx))
}

func explainPostgres(err error) error {
	const duplicateTable, undefinedColumn = "42P07", "42703"
	if state := sqlState(err); state == duplicateTable || state == undefinedColumn {
		return fmt.Errorf("%w; the schema holds another program's tables, so give mcpd a database of its own, or a schema with ?search_path=NAME", err)
	}
	return err
}
