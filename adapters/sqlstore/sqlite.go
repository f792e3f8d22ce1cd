package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/uptrace/bun"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/mcpd/mcpd/domain/fault"
)

// sqliteFile is the engine for a file that one daemon writes.
type sqliteFile struct{ path string }

func (sqliteFile) name() string { return "sqlite" }

var sqliteSpelling = spelling{
	rowsWithWord: "%s(?)",
	amongHits:    "%s IN (%s)",
	amongFewHits: "%s IN (%s)",
	term:         `"%s"`,
	elements:     "json_each(%s)",
	jsonList:     "nullif(json_group_array(%[1]s ORDER BY %[1]s), '[]')",
	isDigest:     "(%s GLOB 'sha256:" + strings.Repeat("[0-9a-f]", 24) + "')",
}

func (sqliteFile) spelling() *spelling { return &sqliteSpelling }

// statement's result is closed with the transaction.
func (sqliteFile) statement(s *session, query string) (statement, error) {
	return s.tx.PrepareContext(s.ctx, query)
}

func (sqliteFile) readOptions() *sql.TxOptions { return nil }

// lockProject has nothing to do: a write transaction holds the whole file.
func (sqliteFile) lockProject(*session, string, bool) error { return nil }

func (sqliteFile) lostRace(error) bool { return false }
func (sqliteFile) isOutage(error) bool { return false }

func (sqliteFile) explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_FULL:
		return fault.Busy("the store's disk is full", err)
	case sqlite3.SQLITE_IOERR:
		return fault.Busy("the store's file cannot be read or written: its disk is full, over a quota, or failing", err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fault.Damaged(err)
	}
	return err
}

// sqliteCode is an error's primary result code, or 0.
func sqliteCode(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return 0
}

func (sqliteFile) rowWriter(s *session) rowWriter { return newSQLiteRows(s) }

func (sqliteFile) storedVersion(ctx context.Context, tx bun.Tx, schema string) (int, error) {
	used, err := tx.NewSelect().Table("sqlite_schema").Exists(ctx)
	if err != nil {
		return 0, err
	}
	if !used {
		_, err := tx.NewCreateTable().Model((*migration)(nil)).Exec(ctx)
		return 0, err
	}
	version, err := lastMigration(ctx, tx, schema)
	if sqliteCode(err) == sqlite3.SQLITE_CORRUPT {
		return 0, err
	}
	if err != nil || version == 0 {
		return 0, errors.New("it holds other data than mcpd expects there, and was left as it is")
	}
	return version, nil
}
