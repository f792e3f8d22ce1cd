package e2e

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	_ "modernc.org/sqlite"
)

var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// written is all that the daemon has put on disk: each file in its folder, log
// included, each blob decompressed, and each word of its search indexes.
func (d *daemon) written() []byte { return d.writtenIn(func(string) bool { return true }) }

// writtenOutsideRuns leaves out the run store, which is not redacted.
func (d *daemon) writtenOutsideRuns() []byte {
	return d.writtenIn(func(name string) bool { return !strings.HasPrefix(name, "mcpd.runs.db") })
}

func (d *daemon) writtenIn(picked func(name string) bool) []byte {
	d.t.Helper()
	unzip, err := zstd.NewReader(nil)
	must(d.t, err)
	defer unzip.Close()
	paths, err := filepath.Glob(filepath.Join(d.dir, "*"))
	must(d.t, err)
	var all []byte
	for _, path := range paths {
		if !picked(filepath.Base(path)) {
			continue
		}
		content, _ := os.ReadFile(path) // a folder, or a temporary file that is gone, adds nothing
		all = append(all, content...)
		if filepath.Ext(path) != ".db" {
			continue
		}
		db := openDatabase(d.t, path)
		for _, table := range cells(d.t, db, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0") {
			for _, cell := range cells(d.t, db, `SELECT * FROM "`+string(table)+`"`) {
				if bytes.HasPrefix(cell, zstdMagic) {
					cell, err = unzip.DecodeAll(cell, nil)
					must(d.t, err)
				}
				all = append(append(all, cell...), '\n')
			}
		}
		// An index stores a word as its difference from the one before, so the file's bytes do not show it.
		for _, index := range cells(d.t, db, "SELECT name FROM sqlite_schema WHERE sql LIKE '%USING fts5%'") {
			vocabulary := "temp.vocabulary_" + string(index)
			_, err := db.Exec("CREATE VIRTUAL TABLE " + vocabulary + " USING fts5vocab(main, " + string(index) + ", row)")
			must(d.t, err)
			all = append(all, bytes.Join(cells(d.t, db, "SELECT term FROM "+vocabulary), []byte{'\n'})...)
		}
		must(d.t, db.Close())
	}
	return all
}

func openDatabase(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)")
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// cells returns every column of every row, as bytes.
func cells(t *testing.T, db *sql.DB, query string) (all [][]byte) {
	t.Helper()
	rows, err := db.Query(query)
	must(t, err)
	defer rows.Close()
	names, err := rows.Columns()
	must(t, err)
	for rows.Next() {
		row, targets := make([][]byte, len(names)), make([]any, len(names))
		for i := range row {
			targets[i] = &row[i]
		}
		must(t, rows.Scan(targets...))
		all = append(all, row...)
	}
	must(t, rows.Err())
	return all
}

// alterFile runs SQL on one of the SQLite files in a daemon's folder.
func alterFile(t *testing.T, dir, name, statements string) {
	t.Helper()
	db := openDatabase(t, filepath.Join(dir, name))
	_, err := db.Exec(statements)
	must(t, err)
	must(t, db.Close())
}
