package clickhouse

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// projection is what a trace's live pieces add up to.
type projection struct {
	traceRow
	nodes  []*trace.Change
	pieces []*storedPiece
	copies []*signal.Span // of every span, the replaced ones too
	// version is greater for a daemon that saw more pieces or more deletions, whatever the clocks say.
	version int64
}

// project returns nil if no piece is alive.
func project(pieces []*storedPiece) (*projection, error) {
	p := &projection{}
	for _, next := range pieces {
		if p.version++; next.dead {
			p.version++
			continue
		}
		if next.spans == nil {
			if err := next.decodeOutlines(); err != nil {
				return nil, err
			}
		}
		p.pieces, p.copies = append(p.pieces, next), append(p.copies, next.spans...)
	}
	if len(p.pieces) == 0 {
		return nil, nil
	}
	whole, nodes, err := trace.Apply(nil, nil, p.copies)
	p.Trace, p.nodes, p.revised = *whole, nodes, len(p.copies) > len(nodes)
	p.version += pieces[len(pieces)-1].version
	return p, err
}

// reproject brings traces' rows up to date. It reads after the caller has written, so of daemons that race, the
// last to read sees what all have written, and its row wins. known spares decoding the pieces that were just stored.
func (s *Store) reproject(ctx context.Context, keys []traceKey, known map[uuid.UUID]*piece) error {
	if len(keys) == 0 {
		return nil
	}
	byTrace, err := s.query(ctx).readPieces(keys, "''")
	if err != nil {
		return err
	}
	var rows [][]any
	for key, pieces := range byTrace {
		for _, stored := range pieces {
			if own := known[stored.rowID]; own != nil {
				stored.spans = own.spans
			}
		}
		p, err := project(pieces)
		if err != nil {
			return err
		}
		if p != nil {
			rows = p.appendRows(rows, key[0])
		}
	}
	return s.insert(ctx, "mcpd_traces", writtenTraceColumns, rows)
}

type traceRow struct {
	trace.Trace
	revised bool
}

var traceColumns = slices.Concat(columns{
	"trace_id", "revised", "name", "started_at", "ended_at", "received_at", "failed", "span_count", "models", "tags",
	"named_by_root", "named_by_start", "named_by_end", "named_by_span", "from_root",
}, totalsColumns, correlationColumns)

func (r *traceRow) fields() []any {
	return withCorrelation(withTotals([]any{
		&r.ID, &r.revised, &r.Name, (*instant)(&r.StartedAt), (*instant)(&r.EndedAt), (*instant)(&r.ReceivedAt), &r.Failed, &r.SpanCount, &r.Models, &r.Tags,
		&r.NamedBy.Root, (*instant)(&r.NamedBy.StartedAt), (*instant)(&r.NamedBy.EndedAt), &r.NamedBy.SpanID, &r.FromRoot,
	}, &r.Totals), &r.Correlation)
}

// spanColumns are the arrays in a trace's row that hold a value for each span.
var spanColumns = []struct {
	name   string
	values func([]*trace.Change) any
}{
	{"id", arrayOf(func(n *trace.Node) string { return n.SpanID })},
	{"name", arrayOf(func(n *trace.Node) string { return n.Name })},
	{"type", arrayOf(func(n *trace.Node) string { return string(n.ServedType()) })},
	{"model", arrayOf(func(n *trace.Node) string { return n.Model })},
	{"tool", arrayOf(func(n *trace.Node) string { return n.Tool })},
	{"user_id", arrayOf(func(n *trace.Node) string { return n.Correlation[signal.UserID] })},
	{"started_at", arrayOf(func(n *trace.Node) int64 { return n.StartedAt.UnixNano() })},
	{"duration", arrayOf(func(n *trace.Node) int64 { return int64(n.Duration()) })},
	{"latency_bucket", arrayOf(func(n *trace.Node) uint16 { return analytics.BucketOf(n.Duration()) })},
	{"failed", arrayOf(func(n *trace.Node) bool { return n.Failed })},
	{"priced", arrayOf(func(n *trace.Node) bool { return n.ServedCost() != nil })},
	{"cost", arrayOf(func(n *trace.Node) int64 { return int64(n.Totals().Cost) })},
	{"input_tokens", arrayOf(func(n *trace.Node) int64 { return n.Totals().Usage.Input })},
	{"output_tokens", arrayOf(func(n *trace.Node) int64 { return n.Totals().Usage.Output })},
	{"cached_input_tokens", arrayOf(func(n *trace.Node) int64 { return n.Totals().Usage.CachedInput })},
	{"cache_write_tokens", arrayOf(func(n *trace.Node) int64 { return n.Totals().Usage.CacheWrite })},
	{"reasoning_tokens", arrayOf(func(n *trace.Node) int64 { return n.Totals().Usage.Reasoning })},
}

func arrayOf[T any](pick func(*trace.Node) T) func([]*trace.Change) any {
	return func(nodes []*trace.Change) any {
		values := make([]T, len(nodes))
		for i, node := range nodes {
			values[i] = pick(&node.Now)
		}
		return values
	}
}

var writtenTraceColumns = func() columns {
	names := slices.Concat(traceColumns, columns{"project", "hour", "version", "live", "pieces", "latency_bucket", "labels", "former_user_ids"})
	for _, c := range spanColumns {
		names = append(names, "spans."+c.name)
	}
	return names
}()

// appendRows adds the trace's row, and one that is not live for each other hour in which an earlier row could have put it.
func (p *projection) appendRows(rows [][]any, project string) [][]any {
	var ids []uuid.UUID
	own := hourOf(p.StartedAt.UnixNano())
	hours := map[int64]bool{own: true}
	for _, stored := range p.pieces {
		ids = append(ids, stored.rowID)
	}
	if len(p.pieces) > 1 {
		for _, span := range p.copies {
			hours[hourOf(span.StartedAt.UnixNano())] = true
		}
	}
	for hour := range hours {
		// An empty row goes with the oldest piece, which is among those that any removal takes.
		shown, pieces := &projection{traceRow: traceRow{Trace: trace.Trace{ID: p.ID, ReceivedAt: p.ReceivedAt}}}, ids[:1]
		if hour == own {
			shown, pieces = p, ids
		}
		row := append(shown.fields(), project, hour, p.version, hour == own, pieces, analytics.BucketOf(shown.Duration()), shown.labels(), shown.formerUsers())
		for _, c := range spanColumns {
			row = append(row, c.values(shown.nodes))
		}
		rows = append(rows, row)
	}
	return rows
}

func label(field signal.Field, text string) string { return field.String() + "=" + text }

func (p *projection) labels() []string {
	labels, last := map[string]bool{}, signal.Correlation{}
	for _, node := range p.nodes {
		for field, text := range node.Now.Correlation {
			if text != "" && text != last[field] {
				labels[label(signal.Field(field), text)] = true
			}
		}
		last = node.Now.Correlation
	}
	return slices.Collect(maps.Keys(labels))
}

func (p *projection) formerUsers() []string {
	if !p.revised {
		return nil
	}
	users := map[string]bool{}
	for _, span := range p.copies {
		users[span.Correlation[signal.UserID]] = true
	}
	for _, node := range p.nodes {
		delete(users, node.Now.Correlation[signal.UserID])
	}
	delete(users, "")
	return slices.Collect(maps.Keys(users))
}
