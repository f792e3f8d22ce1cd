package sqlstore

import (
	"context"
	"errors"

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
func (s *Store) Write(_ context.Context, project tenancy.Project, batch redaction.Batch) error {
	if batch.Len() == 0 {
		return nil
	}
	packer := payload.NewPacker()
	pieces := piecesOf(project, batch.Spans())
	for _, p := range pieces {
		p.draft = packer.Draft(p.spans)
	}
	records := packRecords(project, batch.Records())

	sealed := false
	j := newJob(batch.Len(), func(tx *writeTx) error {
		if !sealed {
			return errors.New("a batch could not be packed")
		}
		if _, err := tx.exec("INSERT INTO projects VALUES (?) ON CONFLICT DO NOTHING", project.Name()); err != nil {
			return err
		}
		for _, p := range pieces {
			if err := s.writePiece(tx, p); err != nil {
				return err
			}
		}
		return writeRecords(tx, records)
	})
	j.undo = func() {
		for _, p := range pieces {
			p.recent.lost = true
		}
	}
	err := s.writer.enqueue(j, func() {
		for _, p := range pieces {
			p.recent = s.writer.holdings.claim(p.key, p.draft)
		}
	})
	if err != nil {
		return err
	}
	func() {
		defer close(j.ready) // even after a panic, or the writer would wait for ever
		for _, p := range pieces {
			p.chunk = packer.Seal(p.draft)
		}
		sealed = true
	}()
	return <-j.done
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
