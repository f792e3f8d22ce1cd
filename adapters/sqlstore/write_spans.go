package sqlstore

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

var (
	// A trace's id comes first among its columns, and the table assigns it.
	traceValues = slices.Concat(traceColumns[1:], columns{"conversation"})
	insertTrace = "INSERT " + slices.Concat(traceValues, columns{"project"}).into("traces")
	updateTrace = "UPDATE traces SET (" + traceValues.String() + ") = (" + traceValues.placeholders() + ") WHERE id = ?"
	selectTrace = "SELECT " + traceColumns.String() + " FROM traces WHERE project = ? AND trace_id = ?"

	putSpan        = "INSERT OR REPLACE " + slices.Concat(spanColumns, columns{"project"}).into("spans")
	selectSpans    = "SELECT " + spanColumns.String() + " FROM spans WHERE trace = ?"
	selectSpan     = selectSpans + " AND span_id = ?"
	selectChildren = selectSpans + " AND parent_span_id = ?"
)

func (s *Store) writePiece(tx *writeTx, p *piece) error {
	row, err := first[traceRow](tx.session, selectTrace, p.key.project, p.key.traceID)
	if err != nil {
		return err
	}
	var before *trace.Trace
	if row == nil {
		row = &traceRow{}
	} else {
		before = new(row.Trace)
	}
	if p.recent.lost || p.recent.row != 0 && p.recent.row != row.id {
		// The chunks that this one leans on were rolled back or erased, so it must stand alone.
		p.recent.lost = true
		s.writer.forget(p.key)
		p.draft.Claim(payload.Holdings{})
		p.chunk = payload.NewPacker().Seal(p.draft)
	}

	after, changes, err := trace.Apply(before, storedNodes{tx.session, row.id}, p.spans)
	if err != nil {
		return err
	}
	row.Trace = *after
	row.revised = row.revised || replacesAny(changes, len(p.spans))
	if err := saveTrace(tx, p.key.project, row); err != nil {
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
	tx.chunkWords = append(tx.chunkWords, indexEntry{chunk, p.chunk.Words})
	for _, change := range changes {
		rollups.Span(change.Was, -1)
		rollups.Span(&change.Now, 1)
		if n := &change.Now; change.Arrived {
			span := spanRow{owner: row.id, chunk: chunk, Node: *n}
			_, err = tx.exec(putSpan, append(span.fields(), p.key.project)...)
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

func saveTrace(tx *writeTx, project string, row *traceRow) (err error) {
	values := append(row.fields()[1:], new(optional(row.Conversation())))
	if row.id == 0 {
		row.id, err = tx.insert(insertTrace, append(values, project)...)
	} else {
		_, err = tx.exec(updateTrace, append(values, row.id)...)
	}
	return err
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
		if _, err := tx.exec("INSERT INTO subjects VALUES (?, ?, ?) ON CONFLICT DO NOTHING", p.key.project, user, p.key.traceID); err != nil {
			return err
		}
	}
	return nil
}

// storedNodes implements trace.Stored.
type storedNodes struct {
	*session
	owner int64
}

func (s storedNodes) Node(spanID string) (*trace.Node, error) {
	row, err := first[spanRow](s.session, selectSpan, s.owner, spanID)
	if row == nil || err != nil {
		return nil, err
	}
	return &row.Node, nil
}

func (s storedNodes) Children(spanID string) ([]*trace.Node, error) {
	return nodesOf(all[spanRow](s.session, selectChildren, s.owner, spanID))
}

func (s storedNodes) All() ([]*trace.Node, error) {
	return nodesOf(all[spanRow](s.session, selectSpans, s.owner))
}

func nodesOf(rows []*spanRow, err error) ([]*trace.Node, error) {
	nodes := make([]*trace.Node, len(rows))
	for i, row := range rows {
		nodes[i] = &row.Node
	}
	return nodes, err
}
