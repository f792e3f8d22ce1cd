package sqlstore

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// piece is the spans of one trace within a batch.
type piece struct {
	key    traceKey
	spans  []*signal.Span
	draft  *payload.Draft
	recent *recent
	chunk  payload.Chunk
}

// Write implements ports.SignalWriter. Encoding and compression happen on the
// caller's goroutine, the latter while the batch already holds its place in line.
func (s *Store) Write(_ context.Context, project tenancy.Project, batch redaction.Batch) (refused map[string]bool, err error) {
	if batch.Len() == 0 {
		return nil, nil
	}
	packer := payload.NewPacker()
	pieces := piecesOf(project, batch.Spans())
	for _, p := range pieces {
		p.draft = packer.Draft(p.spans)
	}
	records := packRecords(project, batch.Records())

	sealed := false
	j := newJob(batch.Len(), func(tx *writeTx) (err error) {
		if !sealed {
			return errors.New("a batch could not be packed")
		}
		if refused, err = tx.refusedTraces(project, batch); err != nil {
			return err
		}
		if err := tx.noteProject(project, batch.Forms()); err != nil {
			return err
		}
		for _, p := range pieces {
			if refused[p.key.traceID] {
				p.recent.lost = true
			} else if err := s.writePiece(tx, p); err != nil {
				return err
			}
		}
		return writeRecords(tx, slices.DeleteFunc(records, func(r packedRecord) bool { return refused[r.TraceID] }))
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
			p.chunk = packer.Seal(p.draft)
		}
		sealed = true
	}()
	err = <-j.done
	return refused, err
}

func (tx *writeTx) noteProject(project tenancy.Project, forms []string) error {
	_, err := tx.exec("INSERT INTO projects VALUES (?) ON CONFLICT DO NOTHING", project.Name())
	for i := 0; i < len(forms) && err == nil; i++ {
		_, err = tx.exec("INSERT INTO identifier_forms VALUES (?, ?) ON CONFLICT DO NOTHING", project.Name(), forms[i])
	}
	return err
}

func (tx *writeTx) refusedTraces(project tenancy.Project, batch redaction.Batch) (refused map[string]bool, err error) {
	if some, err := tx.exists("SELECT 1 FROM erased_traces WHERE project = ?", project.Name()); err != nil || !some {
		return nil, err
	}
	refused, asked := map[string]bool{}, map[string]bool{"": true}
	for s := range batch.All() {
		if c := s.Base(); !asked[c.TraceID] {
			asked[c.TraceID] = true
			erased, err := tx.exists("SELECT 1 FROM erased_traces WHERE project = ? AND trace_id = ? AND until > ?",
				project.Name(), c.TraceID, c.ReceivedAt.UnixNano())
			if err != nil {
				return nil, err
			}
			if erased {
				refused[c.TraceID] = true
			}
		}
	}
	return refused, nil
}

func piecesOf(project tenancy.Project, spans []*signal.Span) (pieces []*piece) {
	byTrace := map[string]*piece{}
	for _, span := range spans {
		p := byTrace[span.TraceID]
		if p == nil {
			p = &piece{key: traceKey{project.Name(), span.TraceID}}
			byTrace[span.TraceID], pieces = p, append(pieces, p)
		}
		p.spans = append(p.spans, span)
	}
	return pieces
}
