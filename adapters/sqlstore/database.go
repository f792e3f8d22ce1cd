package sqlstore

import (
	"context"
	"database/sql"
	"errors"

	"github.com/uptrace/bun"

	"github.com/mcpd/mcpd/adapters/watchdog"
	"github.com/mcpd/mcpd/domain/erasure"
)

// readConnections bounds the reads that run at once, and with them the memory that they take.
const readConnections = 8

// database is a single connection that writes, and a pool that reads.
type database struct {
	engine
	writer, reader *bun.DB
	watchdog       *watchdog.Watchdog // nil for a file
}

// isShared reports whether other daemons may be using it.
func (db *database) isShared() bool { return db.watchdog != nil }

// close closes the writer last, so that SQLite folds the write-ahead log into the file.
func (db *database) close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

// engine is all that SQLite and Postgres do differently. Everything else is written once, in SQLite's spelling.
type engine interface {
	name() string
	spelling() *spelling
	// statement makes a query ready to run within a session.
	statement(s *session, query string) (statement, error)
	// readOptions make a transaction read one snapshot.
	readOptions() *sql.TxOptions
	// planSearch readies a session for a search.
	planSearch(s *session, project string, words []string) (scope, error)
	// lockProject keeps other daemons from removing from a project until the transaction ends or, if alone, from writing to it too.
	lockProject(s *session, project string, alone bool) error
	rowWriter(s *session) rowWriter
	// lostRace reports whether a write failed only because of another daemon's.
	lostRace(err error) bool
	// isOutage reports whether an error says that the database cannot be reached or used for now.
	isOutage(err error) bool
	// explain turns an error that an operator can act on into a fault, and returns any other as it is.
	explain(err error) error
	// storedVersion locks out other daemons' migrations, and returns 0 for a schema that has yet to be made.
	storedVersion(ctx context.Context, tx bun.Tx, schema string) (int, error)
	// rest gives back the room that a burst of writes took, if it can without waiting.
	rest(ctx context.Context, db *database)
	scrub(ctx context.Context, db *database) (erasure.Scrubbed, error)
}

// statement is what a session needs of *sql.Stmt.
type statement interface {
	ExecContext(ctx context.Context, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, args ...any) (*sql.Rows, error)
}

// spelling is the few pieces of SQL that have no common form. Each is a format for fmt.Sprintf.
type spelling struct {
	rowsWithWord string // of an index's name: a table of rowid, with a parameter for the term
	amongHits    string // of a column, and of a SELECT of the ids that have a word
	amongFewHits string // the same for the word that leads a search
	term         string // of a word, which holds no quote
	elements     string // of a JSON list: a table of value
	jsonList     string // of a column: an aggregate, NULL for no rows
	isDigest     string // of a column: redaction.IsDigest
}
