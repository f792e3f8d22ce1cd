package sqlstore

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

var (
	writtenTraceColumns = slices.Concat(traceColumns, columns{"conversation", "project"})
	writtenSpanColumns  = slices.Concat(spanColumns, columns{"project"})

	selectTrace = "SELECT " + traceColumns.String() + " FROM traces WHERE project = ? AND trace_id = ?"

	selectSpans    = "SELECT " + spanColumns.String() + " FROM spans WHERE trace = ?"
	selectSpan     = selectSpans + " AND span_id = ?"
	selectChildren = selectSpans + " AND parent_span_id = ?"
)

const putSubjectLink = "INSERT INTO subjects VALUES (?, ?, ?) ON CONFLICT DO NOTHING"

// writePieces goes in rounds, each with at most one piece of a trace, since a piece builds on the one before it.
func (tx *writeTx) writePieces() error {
	var rounds [][]*piece
	earlier := make(map[traceKey]int, len(tx.pieces))
	for _, p := range tx.pieces {
		round := earlier[p.key]
		if earlier[p.key]++; round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], p)
	}
	for _, pieces := range rounds {
		stored, err := tx.rows.openTraces(pieces)
		for i := 0; i < len(pieces) && err == nil; i++ {
			err = tx.writePiece(pieces[i], stored[i])
		}
		if err == nil {
			err = tx.rows.closeTraces()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *writeTx) writePiece(p *piece, stored *storedNodes) error {
	was, row, before := stored.row, new(traceRow), (*trace.Trace)(nil)
	if was != nil {
		*row, before = *was, &was.Trace
	}
	if p.recent.lost || p.recent.row != 0 && p.recent.row != row.id {
		// The chunks that this one leans on were rolled back or erased, so it must stand alone.
		p.recent.lost = true
		p.forget(p.key)
		p.draft.Claim(payload.Holdings{})
		p.chunk = p.draft.Seal()
	}

	after, changes, err := trace.Apply(before, stored, p.spans)
	if err != nil {
		return err
	}
	row.Trace = *after
	row.revised = row.revised || replacesAny(changes, len(p.spans))
	if err := tx.rows.saveTrace(p.key.project, was, row); err != nil {
		return err
	}
	p.recent.row = row.id
	rollups := tx.rollups(p.key.project)
	rollups.Trace(before, -1)
	rollups.Trace(after, 1)

	chunk, err := tx.rows.addChunk(row.id, p.chunk.Frame)
	if err != nil {
		return err
	}
	tx.chunkWords.added = append(tx.chunkWords.added, indexEntry{ID: chunk, Words: p.chunk.Words})
	for _, change := range changes {
		rollups.Span(change.Was, -1)
		rollups.Span(&change.Now, 1)
		if n := &change.Now; change.Arrived {
			err = tx.rows.saveSpan(p.key.project, spanRow{owner: row.id, chunk: chunk, Node: *n}, change.Was != nil)
		} else {
			_, err = tx.exec("UPDATE spans SET nested = ?, demoted = ? WHERE trace = ? AND span_id = ?", n.Nested, n.Demoted, row.id, n.SpanID)
		}
		if err != nil {
			return err
		}
	}
	return saveSubjects(tx, p, before, after)
}

// replacesAny also sees a span that came twice within the batch.
func replacesAny(changes []*trace.Change, arrivals int) bool {
	for _, change := range changes {
		if change.Was == nil {
			arrivals--
		}
	}
	return arrivals > 0
}

// written is the fields of writtenTraceColumns.
func (r *traceRow) written(project string) []any {
	return append(r.fields(), new(optional(r.Conversation())), &project)
}

// saveSubjects remembers the people whom the trace names but its projection does not show.
func saveSubjects(tx *writeTx, p *piece, before, after *trace.Trace) error {
	named := []string{cmp.Or(before, after).Correlation[signal.UserID]}
	for _, span := range p.spans {
		named = append(named, span.Correlation[signal.UserID])
	}
	for _, user := range slices.Compact(named) {
		if user == "" || user == after.Correlation[signal.UserID] {
			continue
		}
		if _, err := tx.exec(putSubjectLink, p.key.project, user, p.key.traceID); err != nil {
			return err
		}
	}
	return nil
}
