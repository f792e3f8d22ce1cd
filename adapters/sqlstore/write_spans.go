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

func (s *Store) writePiece(tx *writeTx, p *piece) error {
	row, err := first[traceRow](tx.session, selectTrace, p.key.project, p.key.traceID)
	if err != nil {
		return err
	}
	was, before := row, (*trace.Trace)(nil)
	if row = new(traceRow); was != nil {
		*row, before = *was, &was.Trace
	}
	if p.recent.lost || p.recent.row != 0 && p.recent.row != row.id {
		// The chunks that this one leans on were rolled back or erased, so it must stand alone.
		p.recent.lost = true
		s.writer.forget(p.key)
		p.draft.Claim(payload.Holdings{})
		p.chunk = payload.NewPacker().Seal(p.draft)
	}

	after, changes, err := trace.Apply(before, &storedNodes{session: tx.session, row: was}, p.spans)
	if err != nil {
		return err
	}
	row.Trace = *after
	row.revised = row.revised || replacesAny(changes, len(p.spans))
	if err := saveTrace(tx, p.key.project, was, row); err != nil {
		return err
	}
	p.recent.row = row.id
	rollups := tx.rollups(p.key.project)
	rollups.Trace(before, -1)
	rollups.Trace(after, 1)

	chunk, err := tx.insert("INSERT INTO chunks (trace, body) VALUES (?, ?)", row.id, p.chunk.Frame)
	if err != nil {
		return err
	}
	tx.chunkWords.added = append(tx.chunkWords.added, indexEntry{chunk, p.chunk.Words})
	for _, change := range changes {
		rollups.Span(change.Was, -1)
		rollups.Span(&change.Now, 1)
		if n := &change.Now; change.Arrived {
			span := spanRow{owner: row.id, chunk: chunk, Node: *n}
			_, err = tx.insertSet("INSERT OR REPLACE", "spans", writtenSpanColumns, append(span.fields(), &p.key.project))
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

func saveTrace(tx *writeTx, project string, was, now *traceRow) (err error) {
	fields := func(r *traceRow) []any { return append(r.fields(), new(optional(r.Conversation())), &project) }
	if was == nil {
		now.id, err = tx.insertSet("INSERT", "traces", writtenTraceColumns, fields(now))
		return err
	}
	return tx.updateChanged("traces", now.id, writtenTraceColumns, fields(was), fields(now))
}

// saveSubjects remembers the people whom the trace names but its projection does not show.
func saveSubjects(tx *writeTx, p *piece, before, after *trace.Trace) error {
	named := []string{cmp.Or(before, after).Correlation[signal.UserID]}
	for _, span := range p.spans {
		named = append(named, span.Correlation[signal.UserID])
	}
	for _, user := range named {
		if user == "" || user == after.Correlation[signal.UserID] {
			continue
		}
		if _, err := tx.exec(putSubjectLink, p.key.project, user, p.key.traceID); err != nil {
			return err
		}
	}
	return nil
}
