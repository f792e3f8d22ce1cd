package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/sqlitedialect"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const waitForLocks = "busy_timeout(10000)"

// openSQLite opens or creates the file and brings it to the newest version of the schema.
func openSQLite(ctx context.Context, path, schema string, log logSize) (*database, error) {
	// As durable as fsync, and what Linux distributions build SQLite with. Other systems have no such call.
	_, _ = sqlite.Fdatasync(true)
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Creating it here sets the mode, which SQLite copies to the write-ahead log, and gives a better error.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return nil, fmt.Errorf("cannot write to %s: %w", path, err)
	}
	if err := file.Close(); err != nil {
		return nil, err
	}

	db := &database{
		engine: sqliteFile{path},
		// Immediate, because a transaction that reads first and then writes can fail despite busy_timeout.
		writer: connect(path, 1, "immediate", "synchronous(FULL)", "secure_delete(on)", "cache_size(-24576)",
			fmt.Sprintf("wal_autocheckpoint(%d)", log/pageSize), fmt.Sprintf("journal_size_limit(%d)", 2*log)),
		reader: connect(path, readConnections, "deferred", "query_only(on)", "cache_size(-4096)", "temp_store(memory)"),
	}
	// The journal mode comes last: setting it would change a file that turns out to be someone else's.
	if err = migrate(ctx, db, schema); err == nil {
		_, err = db.writer.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	if err != nil {
		return nil, errors.Join(explainOpen(path, err), db.close())
	}
	return db, nil
}

func connect(path string, connections int, lock string, pragmas ...string) *bun.DB {
	options := url.Values{"_txlock": {lock}, "_pragma": append(pragmas, waitForLocks)}
	source := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: options.Encode()}
	pool, _ := sql.Open("sqlite", source.String()) // fails only for an unknown driver
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return bun.NewDB(pool, sqlitedialect.New())
}

func explainOpen(path string, err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%s is damaged, and was left as it is; restore it from a backup", path)
	case sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%s is not a SQLite database, and was left as it is", path)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("cannot write beside %s: its folder must be writable too", path)
	}
	return fmt.Errorf("cannot open %s: %w", path, err)
}
