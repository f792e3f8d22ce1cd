package sqlstore

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/domain/analytics"
)

var (
	rollupKeyIs  = " WHERE (" + rollupKeyColumns.String() + ") = (" + rollupKeyColumns.placeholders() + ")"
	selectRollup = "SELECT " + rollupColumns.String() + " FROM rollups" + rollupKeyIs
	deleteRollup = "DELETE FROM rollups" + rollupKeyIs
	putRollup    = "INSERT OR REPLACE " + rollupColumns.into("rollups")
)

// writeTx is a write transaction, with the work that is cheaper to do once at its end.
type writeTx struct {
	*session
	sparse           map[sparseKey]string
	rollupsByProject map[string]analytics.Rollups
	// Words wait because FTS5 writes a segment whenever another statement sets a savepoint.
	chunkWords, logWords indexChanges
}

type indexChanges struct {
	added   []indexEntry
	removed []int64
}

type indexEntry struct {
	row   int64
	words string
}

func newWriteTx(s *session) *writeTx {
	return &writeTx{session: s, sparse: map[sparseKey]string{}, rollupsByProject: map[string]analytics.Rollups{}}
}

func (tx *writeTx) rollups(project string) analytics.Rollups {
	if tx.rollupsByProject[project] == nil {
		tx.rollupsByProject[project] = analytics.Rollups{}
	}
	return tx.rollupsByProject[project]
}

func (tx *writeTx) finish() error {
	for project, changes := range tx.rollupsByProject {
		for key, change := range changes {
			if err := tx.changeRollup(&rollupRow{project: project, key: key, Tally: *change}); err != nil {
				return err
			}
		}
	}
	if err := tx.changeIndex("INSERT", "chunk_words", tx.chunkWords); err != nil {
		return err
	}
	return tx.changeIndex("INSERT OR REPLACE", "log_words", tx.logWords)
}

func (tx *writeTx) changeRollup(change *rollupRow) error {
	if change.IsZero() {
		return nil
	}
	stored, err := first[rollupRow](tx.session, selectRollup, change.keyFields()...)
	if err != nil {
		return err
	}
	if stored != nil {
		change.Merge(&stored.Tally)
	}
	if change.IsZero() {
		_, err = tx.exec(deleteRollup, change.keyFields()...)
	} else {
		_, err = tx.exec(putRollup, change.fields()...)
	}
	return err
}

// changeIndex goes in order of row, since FTS5 also writes a segment at each step back.
func (tx *writeTx) changeIndex(insert, table string, changes indexChanges) error {
	insert, remove := insert+" INTO "+table+" (rowid, words) VALUES (?, ?)", "DELETE FROM "+table+" WHERE rowid = ?"
	slices.Sort(changes.removed)
	for _, row := range changes.removed {
		if _, err := tx.exec(remove, row); err != nil {
			return err
		}
	}
	slices.SortStableFunc(changes.added, func(a, b indexEntry) int { return cmp.Compare(a.row, b.row) })
	for _, entry := range changes.added {
		if _, err := tx.exec(insert, entry.row, entry.words); err != nil {
			return err
		}
	}
	return nil
}
