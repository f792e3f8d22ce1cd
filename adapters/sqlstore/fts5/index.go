// Package fts5 changes the SQLite store's indexes of words: FTS5 tables of one column,
// without content, and with contentless_delete=1, detail=none and tokenize=ascii.
//
// FTS5 turns rows into a segment word by word, which would be the largest cost of ingest. So for
// many rows this package writes the segment itself, in the form that "FTS5 Data Structures"
// (sqlite.org/fts5.html) describes. FTS5 reads, merges and deletes from it as from its own.
package fts5

import (
	"cmp"
	"slices"
)

// Tx is a write transaction.
type Tx interface {
	Exec(query string, args ...any) error
	// Bytes returns the one value that a query selects, or nil.
	Bytes(query string, args ...any) ([]byte, error)
}

// Row is an id, which the index does not hold yet, and its words. Each word is followed
// by a space, and holds no ASCII but lower-case letters and digits.
type Row struct {
	ID    int64
	Words string
}

// Index is a table, as one transaction sees it.
type Index struct {
	Tx
	Table string
}

// Change removes rows and then adds rows. A transaction changes an index once.
func (x Index) Change(removed []int64, added []Row) error {
	// FTS5 writes a segment at each step back in the order of rows.
	slices.Sort(removed)
	slices.SortFunc(added, func(a, b Row) int { return cmp.Compare(a.ID, b.ID) })

	// After a removal FTS5 has the totals in memory, and would write them over those of a load.
	if len(removed) == 0 && worthLoading(added) {
		if loaded, err := x.load(added); loaded || err != nil {
			return err
		}
	}
	insert, remove := "INSERT INTO "+x.Table+" (rowid, words) VALUES (?, ?)", "DELETE FROM "+x.Table+" WHERE rowid = ?"
	for _, id := range removed {
		if err := x.Exec(remove, id); err != nil {
			return err
		}
	}
	for _, row := range added {
		if err := x.Exec(insert, row.ID, row.Words); err != nil {
			return err
		}
	}
	return nil
}

// Purge is the statements after which a table holds no word of a removed row.
func Purge(table string) []string {
	optimize := "INSERT INTO " + table + " (" + table + ") VALUES ('optimize')"
	// The first may only finish a merge that is under way, and keep what that had copied before the removal.
	return []string{optimize, optimize}
}
