package clickhouse

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// traceKey is a project and a trace's id.
type traceKey = [2]string

// piece is the spans that one request brought for one trace.
type piece struct {
	key      traceKey
	rowID    uuid.UUID
	version  int64
	outlines string
	body     string
	words    string
	spans    []*signal.Span // with no payloads, once it has been stored
}

var (
	pieceColumns = columns{"project", "trace_id", "row_id", "received_at", "version", "outlines", "body", "span_ids", "user_ids"}
	wordsColumns = columns{"project", "trace_id", "row_id", "received_at", "words"}
)

// rows returns the values of pieceColumns and of wordsColumns.
func (p *piece) rows() (piece, words []any) {
	var received int64
	spanIDs, userIDs := make([]string, len(p.spans)), []string{}
	for i, span := range p.spans {
		received, spanIDs[i] = max(received, span.ReceivedAt.UnixNano()), span.SpanID
		if user := span.Correlation[signal.UserID]; user != "" && !slices.Contains(userIDs, user) {
			userIDs = append(userIDs, user)
		}
	}
	return []any{p.key[0], p.key[1], p.rowID, received, p.version, p.outlines, p.body, spanIDs, userIDs}, []any{p.key[0], p.key[1], p.rowID, received, p.words}
}

// packPieces gives each piece all that it needs, so that it can be read whichever others were stored or removed.
func packPieces(project string, spans []*signal.Span) (pieces []*piece) {
	packer := payload.NewPacker(len(spans))
	for _, spans := range trace.Split(spans) {
		chunk := packer.Draft(spans).Seal()
		pieces = append(pieces, &piece{
			key: traceKey{project, spans[0].TraceID}, rowID: uuid.New(), spans: spans,
			outlines: encodeOutlines(spans), body: string(chunk.Frame), words: chunk.Words,
		})
	}
	return pieces
}

// outline is the stored form of a span without its payload.
type outline struct {
	ID          string          `json:"id"`
	Parent      string          `json:"parent,omitzero"`
	Name        string          `json:"name"`
	Type        signal.SpanType `json:"type"`
	Start       int64           `json:"start"`
	Duration    int64           `json:"duration"`
	Received    int64           `json:"received"`
	Failed      bool            `json:"failed,omitzero"`
	Tags        []string        `json:"tags,omitzero"`
	Model       string          `json:"model,omitzero"`
	Provider    string          `json:"provider,omitzero"`
	ResponseID  string          `json:"response_id,omitzero"`
	Tool        string          `json:"tool,omitzero"`
	Usage       [5]int64        `json:"usage,omitzero"` // in the order of usageColumns
	Cost        *signal.Money   `json:"cost,omitzero"`
	Correlation []string        `json:"correlation"` // in the order of correlationColumns
}

func encodeOutlines(spans []*signal.Span) string {
	outlines := make([]outline, len(spans))
	for i, s := range spans {
		u := s.Usage
		outlines[i] = outline{
			ID: s.SpanID, Parent: s.ParentSpanID, Name: s.Name, Type: s.Type,
			Start: s.StartedAt.UnixNano(), Duration: int64(s.Duration()), Received: s.ReceivedAt.UnixNano(),
			Failed: s.Failed, Tags: s.Tags, Model: s.Model, Provider: s.Provider, ResponseID: s.ResponseID, Tool: s.Tool,
			Usage: [5]int64{u.Input, u.Output, u.CachedInput, u.CacheWrite, u.Reasoning}, Cost: s.Cost, Correlation: s.Correlation[:],
		}
	}
	text, _ := json.Marshal(outlines) // text and whole numbers always marshal
	return string(text)
}

func (p *piece) decodeOutlines() error {
	var outlines []outline
	if json.Unmarshal([]byte(p.outlines), &outlines) != nil || len(outlines) == 0 {
		return fault.Damaged(errors.New("a stored span cannot be read"))
	}
	for _, o := range outlines {
		span := &signal.Span{
			Common: signal.Common{TraceID: p.key[1], SpanID: o.ID, ReceivedAt: timeOf(o.Received)},
			Outline: signal.Outline{
				ParentSpanID: o.Parent, Name: o.Name, Type: o.Type, StartedAt: timeOf(o.Start), EndedAt: timeOf(o.Start + o.Duration),
				Failed: o.Failed, Tags: o.Tags, Model: o.Model, Provider: o.Provider, ResponseID: o.ResponseID, Tool: o.Tool, Cost: o.Cost,
				Usage: signal.Usage{Input: o.Usage[0], Output: o.Usage[1], CachedInput: o.Usage[2], CacheWrite: o.Usage[3], Reasoning: o.Usage[4]},
			},
		}
		copy(span.Correlation[:], o.Correlation)
		p.spans = append(p.spans, span)
	}
	return nil
}

// storedPiece is a piece as it is read back.
type storedPiece struct {
	piece
	dead bool
}

func (p *storedPiece) fields() []any {
	return []any{&p.key[0], &p.key[1], &p.rowID, &p.version, &p.outlines, &p.body, &p.dead}
}

// readPieces returns each trace's pieces, oldest first, the dead among them. body is a column, or an empty string.
func (q *query) readPieces(keys []traceKey, body string) (map[traceKey][]*storedPiece, error) {
	rows, err := all[storedPiece](q, "SELECT project, trace_id, row_id, version, outlines, "+body+", toBool(row_id IN "+tombstones+
		") FROM mcpd_pieces PREWHERE (project, trace_id) IN "+q.pairs(keys))
	slices.SortFunc(rows, func(a, b *storedPiece) int {
		return cmp.Or(cmp.Compare(a.version, b.version), slices.Compare(a.rowID[:], b.rowID[:]))
	})
	byTrace := map[traceKey][]*storedPiece{}
	for _, row := range rows {
		byTrace[row.key] = append(byTrace[row.key], row)
	}
	return byTrace, err
}
