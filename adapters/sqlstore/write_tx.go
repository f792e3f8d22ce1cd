package sqlstore

import (
	"maps"

	"github.com/mcpd/mcpd/adapters/sqlstore/fts5"
	"github.com/mcpd/mcpd/domain/analytics"
)

// rowWriter is an engine's fastest way to write rows, within one transaction.
type rowWriter interface {
	// openTraces reads and holds each piece's trace. No trace may come twice. The next three methods
	// are for those traces, and what they are given may be unwritten until closeTraces.
	openTraces(pieces []*piece) ([]*storedNodes, error)
	// saveTrace gives a new trace, for which was is nil, its id.
	saveTrace(project string, was, now *traceRow) error
	addChunk(trace int64, frame []byte) (id int64, _ error)
	saveSpan(project string, row spanRow, replaces bool) error
	closeTraces() error

	// putRecords gives each its seq, and returns the earlier copies that it removed. No record may come twice.
	putRecords(records []*packedRecord) ([]*replacedRecord, error)
	changeRollups(project string, changes analytics.Rollups) error
	// changeIndex removes first.
	changeIndex(table string, changes indexChanges) error
}

// writeTx is a write transaction, with the work that is cheaper to do once at its end.
type writeTx struct {
	*session
	rows    rowWriter
	alone   bool               // it has its projects to itself
	entered map[string]bool    // by project
	noted   map[[2]string]bool // by project and form

	pieces           []*piece
	records          []*packedRecord
	rollupsByProject map[string]analytics.Rollups
	// Words wait because FTS5 writes a segment whenever another statement sets a savepoint.
	chunkWords, logWords indexChanges
}

type indexChanges struct {
	added   []indexEntry
	removed []int64
}

type indexEntry = fts5.Row

func newWriteTx(s *session, alone bool) *writeTx {
	return &writeTx{
		session: s, rows: s.rowWriter(s), alone: alone,
		entered: map[string]bool{}, noted: map[[2]string]bool{}, rollupsByProject: map[string]analytics.Rollups{},
	}
}

// enter comes before anything else that the transaction does in a project.
func (tx *writeTx) enter(project string) error {
	if tx.entered[project] {
		return nil
	}
	tx.entered[project] = true
	return tx.lockProject(tx.session, project, tx.alone)
}

func (tx *writeTx) rollups(project string) analytics.Rollups {
	if tx.rollupsByProject[project] == nil {
		tx.rollupsByProject[project] = analytics.Rollups{}
	}
	return tx.rollupsByProject[project]
}

func (tx *writeTx) finish() error {
	if err := tx.writePieces(); err != nil {
		return err
	}
	if err := tx.writeRecords(); err != nil {
		return err
	}
	for project, changes := range tx.rollupsByProject {
		if maps.DeleteFunc(changes, func(_ analytics.RollupKey, change *analytics.Tally) bool { return change.IsZero() }); len(changes) == 0 {
			continue
		}
		if err := tx.rows.changeRollups(project, changes); err != nil {
			return err
		}
	}
	if err := tx.rows.changeIndex("chunk_words", tx.chunkWords); err != nil {
		return err
	}
	return tx.rows.changeIndex("log_words", tx.logWords)
}
