package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/uptrace/bun"

	"github.com/mcpd/mcpd/adapters/watchdog"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
)

// postgres is the engine for a database that several daemons share.
type postgres struct{}

func (postgres) name() string { return "postgres" }

var postgresSpelling = spelling{
	// The offset keeps the planner from testing the rows one by one, which would unpack every vector.
	rowsWithWord: "(SELECT rowid FROM %s WHERE words @@ CAST(? AS text)::tsquery OFFSET 0)",
	// A plain IN becomes a join, which gathers the hits again for every row of a project that the statistics do not know yet.
	// IS TRUE makes them one hash table, and ARRAY one list, by which an index can seek.
	amongHits:    "(%s IN (%s)) IS TRUE",
	amongFewHits: "%s = ANY (ARRAY(%s))",
	term:         "'%s'",
	elements:     "json_array_elements_text(%s)",
	jsonList:     "json_agg(%[1]s ORDER BY %[1]s)",
	isDigest:     "(%s ~ '^sha256:[0-9a-f]{24}$')",
}

func (postgres) spelling() *spelling { return &postgresSpelling }

// sqliteOnly is SQLite's placeholders, and the hints that steer its planner.
var sqliteOnly = regexp.MustCompile(`\?\d*| INDEXED BY \w+|\bCROSS |\+\b`)

func (postgres) statement(s *session, query string) (statement, error) {
	count := 0
	return postgresStatement{s.tx.Tx, sqliteOnly.ReplaceAllStringFunc(query, func(found string) string {
		if found == "?" {
			count++
			return "$" + strconv.Itoa(count)
		}
		if number, ok := strings.CutPrefix(found, "?"); ok {
			return "$" + number
		}
		return ""
	})}, nil
}

// postgresStatement is planned for its values each time that it runs.
type postgresStatement struct {
	tx    *sql.Tx
	query string
}

func (p postgresStatement) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	return p.tx.ExecContext(ctx, p.query, cleanText(args)...)
}

func (p postgresStatement) QueryContext(ctx context.Context, args ...any) (*sql.Rows, error) {
	return p.tx.QueryContext(ctx, p.query, cleanText(args)...)
}

// cleanText does to a filter what ingest did to the rows, since Postgres refuses NUL and invalid UTF-8.
func cleanText(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = signal.CleanText(text)
		}
	}
	return args
}

func (postgres) readOptions() *sql.TxOptions {
	return &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
}

// planSearch lets the first rare word lead, since the planner has no statistics of words.
func (postgres) planSearch(s *session, project string, words []string) (scope, error) {
	plan := scope{project: project}
	// The table of words looks small enough to read, since its vectors are stored apart.
	if _, err := s.exec("SET LOCAL enable_seqscan = off"); err != nil {
		return plan, err
	}
	for _, word := range words {
		if hits, err := s.countHits(word, rareHits); err != nil || hits < rareHits {
			plan.lead = word
			return plan, err
		}
	}
	return plan, nil
}

func (postgres) lockProject(s *session, project string, alone bool) error {
	lock := "pg_advisory_xact_lock_shared"
	if alone {
		lock = "pg_advisory_xact_lock"
	}
	_, err := s.exec("SELECT "+lock+"(hashtextextended('mcpd project ' || current_schema() || ' ' || ?, 0))", project)
	return err
}

func (postgres) rowWriter(s *session) rowWriter { return &postgresRows{session: s} }

func sqlState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

func (postgres) lostRace(err error) bool {
	const uniqueViolation, deadlock = "23505", "40P01"
	return sqlState(err) == uniqueViolation || sqlState(err) == deadlock
}

// outageStates begin the codes for a lost connection, a full disk or pool, a shutdown, and a read cancelled on a standby.
var outageStates = []string{"08", "53", "57", "40"}

func (postgres) isOutage(err error) bool {
	if _, failed := errors.AsType[*pgconn.ConnectError](err); failed {
		return true
	}
	return watchdog.IsLostConnection(err, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed) ||
		slices.ContainsFunc(outageStates, func(class string) bool { return strings.HasPrefix(sqlState(err), class) })
}

func (postgres) rest(context.Context, *database) {}

func (p postgres) explain(err error) error {
	switch state := sqlState(err); {
	case state == "53100":
		return fault.Busy("the database's disk is full", err)
	case state == "XX001", state == "XX002":
		return fault.Damaged(err)
	case p.isOutage(err):
		return fault.Busy("the database cannot be reached", err)
	}
	return err
}

func (postgres) storedVersion(ctx context.Context, tx bun.Tx, schema string) (int, error) {
	_, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtextextended('mcpd migrations ' || current_schema(), 0))")
	var made bool
	if err == nil { // IF NOT EXISTS would ask for the right to create even when there is nothing to do
		err = tx.QueryRowContext(ctx, "SELECT to_regclass('migrations') IS NOT NULL").Scan(&made)
	}
	if err == nil && !made {
		_, err = tx.NewCreateTable().Model((*migration)(nil)).Exec(ctx)
	}
	if err != nil {
		return 0, err
	}
	return lastMigration(ctx, tx, schema)
}
