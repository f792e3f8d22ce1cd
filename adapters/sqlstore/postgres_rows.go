package sqlstore

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/mcpd/mcpd/domain/analytics"
)

// postgresRows implements rowWriter with a few statements for a whole commit: a row that changes is
// deleted, and all rows are then written by COPY. Two daemons that write one trace or record
// at once meet in a unique index, and the loser tries again with the project to itself.
type postgresRows struct {
	*session
	unusedIDs             []int64
	traces, chunks, spans [][]any
	oldTraces             []int64
	oldSpans              struct {
		traces []int64
		ids    []string
	}
}

func (w *postgresRows) newIDs(n int) ([]int64, error) {
	return column[int64](w.session, "SELECT nextval('row_ids') FROM generate_series(1, ?)", n)
}

func (w *postgresRows) takeID() (id int64) {
	id, w.unusedIDs = w.unusedIDs[0], w.unusedIDs[1:]
	return id
}

type ownedTrace struct {
	project string
	traceRow
}

func (r *ownedTrace) fields() []any { return append(r.traceRow.fields(), &r.project) }

type ownedLink struct {
	owner int64
	spanLink
}

func (l *ownedLink) fields() []any { return append(l.spanLink.fields(), &l.owner) }

func (w *postgresRows) openTraces(pieces []*piece) ([]*storedNodes, error) {
	projects, traceIDs := make([]string, len(pieces)), make([]string, len(pieces))
	opened, byKey := make([]*storedNodes, len(pieces)), map[traceKey]*storedNodes{}
	for i, p := range pieces {
		projects[i], traceIDs[i], opened[i] = p.key.project, p.key.traceID, &storedNodes{session: w.session, arrivals: len(p.spans)}
		byKey[p.key] = opened[i]
	}
	// One probe for each, in one order everywhere: a join could scan the table, or deadlock.
	rows, err := all[ownedTrace](w.session, `SELECT t.* FROM (SELECT * FROM unnest(?1::text[], ?2::text[]) ORDER BY 1, 2) wanted (project, trace_id),
		LATERAL (SELECT `+traceColumns.String()+`, project FROM traces WHERE project = wanted.project AND trace_id = wanted.trace_id FOR UPDATE) t`, projects, traceIDs)
	if err != nil {
		return nil, err
	}
	small := map[int64]*storedNodes{}
	for _, row := range rows {
		stored := byKey[traceKey{row.project, row.ID}]
		if stored.row = &row.traceRow; stored.isSmall() {
			small[row.id] = stored
		}
	}
	if len(small) > 0 {
		links := each[ownedLink](w.session, "SELECT span_id, parent_span_id, trace FROM spans WHERE trace = ANY (?)", slices.Collect(maps.Keys(small)))
		err = feed(links, func(l *ownedLink) error {
			small[l.owner].links = append(small[l.owner].links, &l.spanLink)
			return nil
		})
	}
	if err == nil {
		w.unusedIDs, err = w.newIDs(2*len(pieces) - len(rows))
	}
	return opened, err
}

func (w *postgresRows) saveTrace(project string, was, now *traceRow) error {
	if was == nil {
		now.id = w.takeID()
	} else {
		w.oldTraces = append(w.oldTraces, was.id)
	}
	w.traces = append(w.traces, now.written(project))
	return nil
}

func (w *postgresRows) addChunk(trace int64, frame []byte) (int64, error) {
	id := w.takeID()
	w.chunks = append(w.chunks, []any{id, trace, frame})
	return id, nil
}

func (w *postgresRows) saveSpan(project string, row spanRow, replaces bool) error {
	if replaces {
		w.oldSpans.traces, w.oldSpans.ids = append(w.oldSpans.traces, row.owner), append(w.oldSpans.ids, row.SpanID)
	}
	w.spans = append(w.spans, append(row.fields(), project))
	return nil
}

func (w *postgresRows) closeTraces() (err error) {
	defer func() { *w = postgresRows{session: w.session} }()
	if len(w.oldTraces) > 0 {
		_, err = w.exec("DELETE FROM traces WHERE id = ANY (?)", w.oldTraces)
	}
	if len(w.oldSpans.ids) > 0 && err == nil {
		_, err = w.exec("DELETE FROM spans WHERE trace = ANY (?1) AND (trace, span_id) IN (SELECT * FROM unnest(?1::bigint[], ?2::text[]))", w.oldSpans.traces, w.oldSpans.ids)
	}
	if err == nil {
		err = w.copy("traces", writtenTraceColumns, w.traces)
	}
	if err == nil {
		err = w.copy("chunks", columns{"id", "trace", "body"}, w.chunks)
	}
	if err == nil {
		err = w.copy("spans", writtenSpanColumns, w.spans)
	}
	return err
}

func (w *postgresRows) putRecords(records []*packedRecord) ([]*replacedRecord, error) {
	projects, kinds, ids := make([]string, len(records)), make([]string, len(records)), make([]string, len(records))
	for i, r := range records {
		projects[i], kinds[i], ids[i] = r.Project, string(r.kind), r.ID
	}
	replaced, err := all[replacedRecord](w.session, `DELETE FROM records WHERE seq = ANY (ARRAY(
		SELECT (SELECT seq FROM records WHERE (project, kind, id) = (wanted.project, wanted.kind, wanted.id))
		FROM unnest(?1::text[], ?2::text[], ?3::text[]) wanted (project, kind, id))) RETURNING `+recordKeyColumns+", project", projects, kinds, ids)
	if err != nil {
		return nil, err
	}
	seqs, err := w.newIDs(len(records))
	if err != nil {
		return nil, err
	}
	rows := make([][]any, len(records))
	for i, r := range records {
		r.seq, rows[i] = seqs[i], append(r.written(), seqs[i])
	}
	return replaced, w.copy("records", slices.Concat(writtenRecordColumns, columns{"seq"}), rows)
}

func rollupHash(project string, key analytics.RollupKey) int64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q %q", project, key.Unit, key.Hour.Unix(), key.Name, key.Fields))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// changeRollups folds in the stored rows that no other daemon holds, and never waits for the rest.
func (w *postgresRows) changeRollups(project string, changes analytics.Rollups) error {
	var hashes []int64
	for key := range changes {
		hashes = append(hashes, rollupHash(project, key))
	}
	err := feed(each[rollupRow](w.session, `DELETE FROM rollups WHERE ctid = ANY (ARRAY(
		SELECT ctid FROM rollups WHERE key_hash = ANY (?) AND +project = ? FOR UPDATE SKIP LOCKED)) RETURNING `+rollupColumns.String(), hashes, project),
		func(stored *rollupRow) error {
			changes.Merge(stored.key, &stored.Tally)
			return nil
		})
	if err != nil {
		return err
	}
	var rows [][]any
	for key, tally := range changes {
		if !tally.IsZero() {
			rows = append(rows, append((&rollupRow{project: project, key: key, Tally: *tally}).fields(), rollupHash(project, key)))
		}
	}
	return w.copy("rollups", slices.Concat(rollupColumns, columns{"key_hash"}), rows)
}

// mostWordBytes keeps a tsvector, with its four bytes for each word, under the limit of 1 MiB.
const mostWordBytes = 256 << 10

func (w *postgresRows) changeIndex(table string, changes indexChanges) (err error) {
	if len(changes.removed) > 0 {
		_, err = w.exec("DELETE FROM "+table+" WHERE rowid = ANY (?)", changes.removed)
	}
	var rows []int64
	var texts []string
	for _, entry := range changes.added {
		words := strings.TrimSuffix(entry.Words, " ")
		for len(words) > mostWordBytes {
			cut := strings.LastIndexByte(words[:mostWordBytes], ' ')
			rows, texts, words = append(rows, entry.ID), append(texts, words[:cut]), words[cut+1:]
		}
		rows, texts = append(rows, entry.ID), append(texts, words)
	}
	if len(rows) > 0 && err == nil {
		_, err = w.exec("INSERT INTO "+table+` SELECT rowid, array_to_tsvector(string_to_array(words COLLATE "C", ' '))
			FROM unnest(?1::bigint[], ?2::text[]) added (rowid, words)`, rows, texts)
	}
	return err
}

func (w *postgresRows) copy(table string, names columns, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	unquoted := strings.Split(strings.ReplaceAll(names.String(), `"`, ""), ", ")
	source := pgx.CopyFromSlice(len(rows), func(i int) (_ []any, err error) {
		for j := 0; j < len(rows[i]) && err == nil; j++ {
			rows[i][j], err = driverValue(rows[i][j])
		}
		return rows[i], err
	})
	return w.conn.Raw(func(conn any) error {
		_, err := conn.(*stdlib.Conn).Conn().CopyFrom(w.ctx, pgx.Identifier{table}, unquoted, source)
		return err
	})
}
