package clickhouse

import (
	"context"
	"maps"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// write is one caller's batch.
type write struct {
	project string
	batch   redaction.Batch
	anchors []string
	pieces  []*piece
	records []*recordRow
	refused map[string]bool
}

// Write implements ports.SignalWriter. Encoding and compression happen on the caller's goroutine.
func (s *Store) Write(_ context.Context, project tenancy.Project, batch redaction.Batch) (map[string]bool, error) {
	if batch.Len() == 0 {
		return nil, nil
	}
	w := &write{
		project: project.Name(), batch: batch, anchors: erasure.Anchors(batch),
		pieces: packPieces(project.Name(), batch.Spans()), records: packRecords(project.Name(), batch.Records()),
	}
	err := s.writes.do(w)
	if err != nil && !fault.Is(err, fault.Unavailable) {
		err = fault.Busy("the store cannot be written to", err)
	}
	return w.refused, err
}

// commit asks twice which traces are refused. An erasure refuses before it looks for rows,
// so either it sees the rows of a write that races with it, or the write sees its refusal.
func (s *Store) commit(writes []*write) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout) // a caller that gives up cannot cancel the work of the others
	defer cancel()
	version, _, err := s.dropRefused(ctx, writes)
	if err != nil {
		return err
	}
	var pieceRows, wordsRows [][]any
	var records []*recordRow
	known, keys := map[uuid.UUID]*piece{}, map[traceKey]bool{}
	for _, w := range writes {
		if err := s.noteProject(ctx, w.project, w.batch.Forms()); err != nil {
			return err
		}
		for _, p := range w.pieces {
			version++
			p.version, known[p.rowID], keys[p.key] = version, p, true
			piece, words := p.rows()
			pieceRows, wordsRows = append(pieceRows, piece), append(wordsRows, words)
		}
		records = append(records, w.records...)
	}
	if err := s.insert(ctx, "mcpd_pieces", pieceColumns, pieceRows); err != nil {
		return err
	}
	// After the pieces, so that there are no words that an erasure cannot find. Their first merge indexes them.
	unindexed := ch.Context(ctx, ch.WithSettings(ch.Settings{"materialize_skip_indexes_on_insert": 0}))
	if err := s.insert(unindexed, "mcpd_piece_words", wordsColumns, wordsRows); err != nil {
		return err
	}
	if err := s.putRecords(ctx, records, version); err != nil {
		return err
	}
	_, late, err := s.dropRefused(ctx, writes)
	if err == nil {
		err = s.bury(ctx, late)
	}
	if err != nil {
		return err
	}
	return s.reproject(ctx, slices.Collect(maps.Keys(keys)), known)
}

type refusalRow struct {
	project, anchor string
	until           int64
}

func (r *refusalRow) fields() []any { return []any{&r.project, &r.anchor, &r.until} }

// dropRefused takes the signals of erased traces out of the writes. It returns their rows' ids, and the server's time.
func (s *Store) dropRefused(ctx context.Context, writes []*write) (clock int64, dropped []uuid.UUID, _ error) {
	var anchors [][2]string
	for _, w := range writes {
		for _, anchor := range w.anchors {
			anchors = append(anchors, [2]string{w.project, anchor})
		}
	}
	q := s.query(ctx)
	rows, err := all[refusalRow](q, "SELECT '', '', "+now+" UNION ALL SELECT toString(project), anchor, max(until) FROM mcpd_erased_traces WHERE (project, anchor) IN "+
		q.pairs(anchors)+" GROUP BY project, anchor")
	byProject := map[string]erasure.Refusals{}
	for _, row := range rows {
		if row.anchor == "" {
			clock = row.until
			continue
		}
		if byProject[row.project] == nil {
			byProject[row.project] = erasure.Refusals{}
		}
		byProject[row.project][row.anchor] = timeOf(row.until)
	}
	for _, w := range writes {
		refused := byProject[w.project].Of(w.batch)
		if refused == nil {
			continue
		}
		maps.Copy(refused, w.refused)
		drop := func(anchor string, id uuid.UUID) bool {
			if refused[anchor] {
				dropped = append(dropped, id)
			}
			return refused[anchor]
		}
		w.refused = refused
		w.pieces = slices.DeleteFunc(w.pieces, func(p *piece) bool { return drop(p.key[1], p.rowID) })
		w.records = slices.DeleteFunc(w.records, func(r *recordRow) bool { return drop(r.Anchor(), r.rowID) })
	}
	return clock, dropped, err
}

func (s *Store) noteProject(ctx context.Context, project string, forms []string) error {
	var rows [][]any
	for _, form := range append([]string{""}, forms...) {
		if _, known := s.noted.Load([2]any{project, form}); !known {
			rows = append(rows, []any{project, form})
		}
	}
	err := s.insert(ctx, "mcpd_identifier_forms", columns{"project", "form"}, rows)
	for i := 0; i < len(rows) && err == nil; i++ {
		s.noted.Store([2]any(rows[i]), true)
	}
	return err
}
