package sqlstore

import (
	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/domain/run"
)

// changeWriter runs statements until one fails.
type changeWriter struct {
	*session
	err error
}

func (w *changeWriter) do(query string, args ...any) {
	if w.err == nil {
		_, w.err = w.exec(query, args...)
	}
}

func (w *changeWriter) body(v any) []byte {
	text, err := json.Marshal(v, bodyOptions)
	if err != nil && w.err == nil {
		w.err = errBadBody
	}
	return text
}

func (v *runView) save(c *run.Changes) error {
	w := &changeWriter{session: v.session}
	for _, r := range c.NewRuns {
		l := listingOf(r)
		w.do(`INSERT INTO runs (id, project, definition, parent_id, idempotency_key, user_id, subject, correlation, started_at, status, waiting_for, finished_at, body)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, r.ID, r.Project, r.Definition, textOrNull(r.Parent.RunID), textOrNull(r.IdempotencyKey),
			textOrNull(r.UserID()), textOrNull(r.Subject), jsonText(r.Correlation), r.StartedAt.UnixNano(), l.status, l.waitingFor, l.finishedAt, w.body(r))
	}
	for _, r := range c.Runs {
		// SQLite rewrites the index of a column that is set, even to the same value.
		if l := listingOf(r); l == v.listed[r.ID] {
			w.do("UPDATE runs SET body = ? WHERE id = ?", w.body(r), r.ID)
		} else {
			w.do("UPDATE runs SET status = ?, waiting_for = ?, finished_at = ?, body = ? WHERE id = ?", l.status, l.waitingFor, l.finishedAt, w.body(r), r.ID)
		}
	}
	for _, s := range c.NewSteps {
		w.do("INSERT INTO run_steps (queue, project, task, queued_at, due_at, awaited, body, run_id, key, seq) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			append(stepColumns(s), w.body(s), s.RunID, s.Key, int64(s.Seq))...)
	}
	for _, s := range c.Steps {
		w.do("UPDATE run_steps SET queue = ?, project = ?, task = ?, queued_at = ?, due_at = ?, awaited = ?, body = ? WHERE run_id = ? AND key = ?",
			append(stepColumns(s), w.body(s), s.RunID, s.Key)...)
	}
	for _, h := range c.Histories {
		w.do("INSERT INTO run_events (run_id, last_seq, body) VALUES (?, ?, ?)", h.RunID, int64(h.Events[len(h.Events)-1].Seq), w.body(h.Events))
	}
	for _, m := range c.Messages {
		w.do("INSERT INTO run_signals (run_id, name, seq, idempotency_key, body) VALUES (?, ?, ?, ?, ?)", m.RunID, m.Name, m.Seq, textOrNull(m.IdempotencyKey), w.body(m))
	}
	for _, b := range c.DroppedBlobs {
		w.do("DELETE FROM run_blobs WHERE root = ? AND ref = ?", b.Root, b.Ref)
	}
	for _, b := range c.Blobs {
		w.do("INSERT INTO run_blobs (root, ref, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", b.Root, b.Ref, b.JSON)
	}
	for i, span := range c.Spans {
		w.do("INSERT INTO run_outbox (root, body) VALUES (?, ?)", run.Root(span.RunID), w.body(&c.Spans[i]))
	}
	if w.err != nil || len(c.Queued) == 0 {
		return w.err
	}
	return v.store.engine.announce(v.session, c.Queued)
}
