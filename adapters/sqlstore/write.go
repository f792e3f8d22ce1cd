package sqlstore

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// piece is the spans of one trace within a batch.
type piece struct {
	key    traceKey
	spans  []*signal.Span
	draft  *payload.Draft
	recent *recent
	chunk  payload.Chunk
	forget func(traceKey) // drops the trace's holdings
}

// Write implements ports.SignalWriter. Encoding and compression happen on the
// caller's goroutine, the latter while the batch already holds its place in line.
func (s *Store) Write(_ context.Context, project tenancy.Project, batch redaction.Batch) (refused map[string]bool, err error) {
	if batch.Len() == 0 {
		return nil, nil
	}
	packer := payload.NewPacker(len(batch.Spans()))
	var pieces []*piece
	for _, spans := range trace.Split(batch.Spans()) {
		pieces = append(pieces, &piece{key: traceKey{project.Name(), spans[0].TraceID}, spans: spans, draft: packer.Draft(spans), forget: s.writer.forget})
	}
	records := packRecords(project, batch.Records())

	sealed := false
	j := newJob(batch.Len(), func(tx *writeTx) (err error) {
		if !sealed {
			return errors.New("a batch could not be packed")
		}
		if err := tx.enter(project.Name()); err != nil {
			return err
		}
		if refused, err = tx.refusedTraces(project, batch); err != nil {
			return err
		}
		for _, p := range pieces {
			if refused[p.key.traceID] {
				p.recent.lost = true
			} else {
				tx.pieces = append(tx.pieces, p)
			}
		}
		for i := range records {
			if !refused[records[i].Anchor()] {
				tx.records = append(tx.records, &records[i])
			}
		}
		return tx.noteProject(project, batch.Forms())
	})
	j.undo = func() {
		for _, p := range pieces {
			p.recent.lost = true
		}
	}
	err = s.writer.enqueue(j, func() {
		for _, p := range pieces {
			p.recent = s.writer.holdings.claim(p.key, p.draft)
		}
	})
	if err != nil {
		return nil, err
	}
	func() {
		defer close(j.ready) // even after a panic, or the writer would wait for ever
		for _, p := range pieces {
			p.chunk = p.draft.Seal()
		}
		sealed = true
	}()
	err = <-j.done
	return refused, err
}

func (tx *writeTx) noteProject(project tenancy.Project, forms []string) (err error) {
	note := func(form, insert string, args ...any) {
		if key := [2]string{project.Name(), form}; !tx.noted[key] && err == nil {
			tx.noted[key] = true
			_, err = tx.exec(insert+" ON CONFLICT DO NOTHING", args...)
		}
	}
	note("", "INSERT INTO projects VALUES (?)", project.Name())
	for _, form := range forms {
		note(form, "INSERT INTO identifier_forms VALUES (?, ?)", project.Name(), form)
	}
	return err
}

type refusalRow struct {
	anchor string
	until  time.Time
}

func (r *refusalRow) fields() []any { return []any{&r.anchor, (*nanos)(&r.until)} }

func (tx *writeTx) refusedTraces(project tenancy.Project, batch redaction.Batch) (map[string]bool, error) {
	if some, err := tx.exists("SELECT 1 FROM erased_traces WHERE project = ?", project.Name()); err != nil || !some {
		return nil, err
	}
	rows, err := all[refusalRow](tx.session, "SELECT anchor, until FROM erased_traces WHERE project = ? AND anchor IN ("+tx.valuesOf("?")+")",
		project.Name(), asJSON[[]string]{new(erasure.Anchors(batch))})
	refusals := erasure.Refusals{}
	for _, row := range rows {
		refusals[row.anchor] = row.until
	}
	return refusals.Of(batch), err
}
