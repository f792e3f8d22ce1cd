package sqlstore

import (
	"github.com/mcpd/mcpd/adapters/sqlstore/fts5"
	"github.com/mcpd/mcpd/domain/analytics"
)

var (
	rollupKeyIs  = " WHERE (" + rollupKeyColumns.String() + ") = (" + rollupKeyColumns.placeholders() + ")"
	selectRollup = "SELECT " + rollupColumns.String() + " FROM rollups" + rollupKeyIs
	deleteRollup = "DELETE FROM rollups" + rollupKeyIs
	putRollup    = "INSERT OR REPLACE " + rollupColumns.into("rollups")
)

// sqliteRows implements rowWriter with a prepared statement for each row.
type sqliteRows struct {
	*session
	sparse map[sparseKey]string
	values []any // reused by insertSet

	// Every span is written through these, so that the list of its fields is made once.
	span       spanRow
	project    string
	spanFields []any
}

func newSQLiteRows(s *session) *sqliteRows {
	w := &sqliteRows{session: s, sparse: map[sparseKey]string{}}
	w.spanFields = append(w.span.fields(), &w.project)
	return w
}

func (w *sqliteRows) openTraces(pieces []*piece) ([]*storedNodes, error) {
	opened := make([]*storedNodes, len(pieces))
	for i, p := range pieces {
		row, err := w.storedTrace(p)
		if err != nil {
			return nil, err
		}
		opened[i] = &storedNodes{session: w.session, row: row, arrivals: len(p.spans)}
	}
	return opened, nil
}

// storedTrace first asks whether a trace that seems new is, since the driver describes every column even of no row.
func (w *sqliteRows) storedTrace(p *piece) (*traceRow, error) {
	if p.recent.row == 0 {
		if stored, err := w.exists("SELECT 1 FROM traces WHERE project = ? AND trace_id = ?", p.key.project, p.key.traceID); !stored {
			return nil, err
		}
	}
	return first[traceRow](w.session, selectTrace, p.key.project, p.key.traceID)
}

func (w *sqliteRows) saveTrace(project string, was, now *traceRow) (err error) {
	if was == nil {
		now.id, err = w.insertSet("INSERT", "traces", writtenTraceColumns, now.written(project))
		return err
	}
	return w.updateChanged("traces", now.id, writtenTraceColumns, was.written(project), now.written(project))
}

func (w *sqliteRows) addChunk(trace int64, frame []byte) (int64, error) {
	return w.insert("INSERT INTO chunks (trace, body) VALUES (?, ?)", trace, frame)
}

func (w *sqliteRows) saveSpan(project string, row spanRow, _ bool) error {
	w.span, w.project = row, project
	_, err := w.insertSet("INSERT OR REPLACE", "spans", writtenSpanColumns, w.spanFields)
	return err
}

func (w *sqliteRows) closeTraces() error { return nil }

func (w *sqliteRows) putRecords(records []*packedRecord) (replaced []*replacedRecord, _ error) {
	insert := "INSERT OR IGNORE " + writtenRecordColumns.into("records")
	for _, r := range records {
		var err error
		if r.seq, err = w.insert(insert, r.written()...); r.seq == 0 && err == nil {
			var old []*replacedRecord
			old, err = all[replacedRecord](w.session, "DELETE FROM records WHERE project = ? AND kind = ? AND id = ? RETURNING "+recordKeyColumns+", project", r.Project, r.kind, r.ID)
			if replaced = append(replaced, old...); err == nil {
				r.seq, err = w.insert(insert, r.written()...)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return replaced, nil
}

// insert returns the new row's id, or 0 if the row was ignored.
func (w *sqliteRows) insert(query string, args ...any) (int64, error) {
	result, err := w.exec(query, args...)
	if err != nil {
		return 0, err
	}
	if added, err := result.RowsAffected(); added == 0 {
		return 0, err
	}
	return result.LastInsertId()
}

func (w *sqliteRows) changeRollups(project string, changes analytics.Rollups) error {
	for key, tally := range changes {
		change := &rollupRow{project: project, key: key, Tally: *tally}
		stored, err := first[rollupRow](w.session, selectRollup, change.keyFields()...)
		if err != nil {
			return err
		}
		if stored != nil {
			change.Merge(&stored.Tally)
		}
		if change.IsZero() {
			_, err = w.exec(deleteRollup, change.keyFields()...)
		} else {
			_, err = w.exec(putRollup, change.fields()...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *sqliteRows) changeIndex(table string, changes indexChanges) error {
	return fts5.Index{Tx: indexTx{w.session}, Table: table}.Change(changes.removed, changes.added)
}

// indexTx implements fts5.Tx.
type indexTx struct{ *session }

func (tx indexTx) Exec(query string, args ...any) error {
	_, err := tx.exec(query, args...)
	return err
}

func (tx indexTx) Bytes(query string, args ...any) ([]byte, error) {
	found, err := first[single[[]byte]](tx.session, query, args...)
	if found == nil {
		return nil, err
	}
	return found.value, err
}
