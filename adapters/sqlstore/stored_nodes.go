package sqlstore

import (
	"slices"

	"github.com/mcpd/mcpd/domain/trace"
)

// storedNodes implements trace.Stored. Nearly every answer is "none", which a small trace's ids can give.
type storedNodes struct {
	*session
	row      *traceRow // nil for a new trace
	arrivals int
	links    []*spanLink
}

// isSmall reports whether one read of the trace's ids is cheaper than a probe for each question.
func (s *storedNodes) isSmall() bool { return s.row.SpanCount <= 24+8*int64(s.arrivals) }

type spanLink struct{ id, parent string }

func (l *spanLink) fields() []any { return []any{&l.id, (*optional)(&l.parent)} }

func (s *storedNodes) find(query, spanID string, could func(*spanLink) bool) (_ []*trace.Node, err error) {
	if s.isSmall() {
		if s.links == nil {
			s.links, err = all[spanLink](s.session, "SELECT span_id, parent_span_id FROM spans WHERE trace = ?", s.row.id)
		}
		if err != nil || !slices.ContainsFunc(s.links, could) {
			return nil, err
		}
	}
	return nodesOf(all[spanRow](s.session, query, s.row.id, spanID))
}

func (s *storedNodes) Node(spanID string) (*trace.Node, error) {
	nodes, err := s.find(selectSpan, spanID, func(l *spanLink) bool { return l.id == spanID })
	if len(nodes) == 0 {
		return nil, err
	}
	return nodes[0], err
}

func (s *storedNodes) Children(spanID string) ([]*trace.Node, error) {
	return s.find(selectChildren, spanID, func(l *spanLink) bool { return l.parent == spanID })
}

func (s *storedNodes) All() ([]*trace.Node, error) {
	return nodesOf(all[spanRow](s.session, selectSpans, s.row.id))
}

func nodesOf(rows []*spanRow, err error) ([]*trace.Node, error) {
	nodes := make([]*trace.Node, len(rows))
	for i, row := range rows {
		nodes[i] = &row.Node
	}
	return nodes, err
}
