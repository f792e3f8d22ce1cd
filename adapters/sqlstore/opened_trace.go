package sqlstore

import (
	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

var (
	selectTraceLogs = "SELECT " + recordColumns.String() + " FROM records WHERE project = ? AND trace_id = ? AND kind = 'log'"
	selectSpanLogs  = "SELECT " + recordColumns.String() +
		" FROM records INDEXED BY records_by_span WHERE project = ? AND span_id = ? AND kind = 'log' AND trace_id = ?"
)

// openedTrace reads one trace's payloads, and opens each chunk at most once.
type openedTrace struct {
	*session
	project  string
	row      *traceRow
	unpacker payload.Unpacker
	readUpTo int64 // every chunk up to this one is open
}

func (s *session) openTrace(project string, row *traceRow) *openedTrace {
	t := &openedTrace{session: s, project: project, row: row}
	t.unpacker.More = t.openOldestChunks
	return t
}

// openOldestChunks goes oldest first, since that is where a trace's shared values mostly are.
func (t *openedTrace) openOldestChunks() (bool, error) {
	chunks, err := all[chunkRow](t.session, "SELECT id, body FROM chunks WHERE trace = ? AND id > ? ORDER BY id LIMIT 32", t.row.id, t.readUpTo)
	for i := 0; i < len(chunks) && err == nil; i++ {
		if t.readUpTo = chunks[i].id; !t.unpacker.Has(t.readUpTo) {
			err = t.unpacker.Add(t.readUpTo, chunks[i].body)
		}
	}
	return len(chunks) > 0, err
}

func (t *openedTrace) held(span *spanRow) (*trace.Held, error) {
	if !t.unpacker.Has(span.chunk) {
		chunks, err := all[chunkRow](t.session, "SELECT id, body FROM chunks WHERE id = ?", span.chunk)
		for i := 0; i < len(chunks) && err == nil; i++ {
			err = t.unpacker.Add(span.chunk, chunks[i].body)
		}
		if err != nil {
			return nil, err
		}
	}
	content, origin, err := t.unpacker.Span(span.chunk, span.SpanID)
	return &trace.Held{Node: span.Node, Payload: content, Origin: origin}, err
}

func (t *openedTrace) logs(query string, args ...any) ([]*signal.Log, error) {
	rows, err := all[recordRow](t.session, query, args...)
	logs := make([]*signal.Log, len(rows))
	for i, row := range rows {
		record, err := row.unpack()
		if err != nil {
			return nil, err
		}
		logs[i], _ = record.(*signal.Log)
	}
	return logs, err
}

func (t *openedTrace) serve(span *spanRow) (*signal.Span, error) {
	held, err := t.held(span)
	if err != nil {
		return nil, err
	}
	var parent *trace.Held
	var logs []*signal.Log
	if held.LacksContent() {
		above, err := first[spanRow](t.session, selectSpan, t.row.id, span.ParentSpanID)
		if err == nil && above != nil {
			parent, err = t.held(above)
		}
		if err == nil {
			logs, err = t.logs(selectSpanLogs, t.project, span.SpanID, t.row.ID)
		}
		if err != nil {
			return nil, err
		}
	}
	return trace.Serve(t.project, &t.row.Trace, held, parent, logs), nil
}

// serveAll returns the trace's logs too if they are wanted, or if a span needed them.
func (t *openedTrace) serveAll(wantLogs bool) (spans []*signal.Span, logs []*signal.Log, err error) {
	rows, err := all[spanRow](t.session, selectSpans, t.row.id)
	if err != nil {
		return nil, nil, err
	}
	held := make([]*trace.Held, len(rows))
	for i, row := range rows {
		if held[i], err = t.held(row); err != nil {
			return nil, nil, err
		}
		wantLogs = wantLogs || held[i].LacksContent()
	}
	if wantLogs {
		logs, err = t.logs(selectTraceLogs, t.project, t.row.ID)
	}
	return trace.ServeAll(t.project, &t.row.Trace, held, logs), logs, err
}

// matches settles a trace that the index offered. It reads payloads only where the index cannot be sure.
func (t *openedTrace) matches(f filter.Traces) (bool, error) {
	if !f.IsDoubtful(t.row.revised) {
		return true, nil
	}
	spans, logs, err := t.serveAll(true)
	return f.Text.MatchesTrace(spans, logs), err
}
