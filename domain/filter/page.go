package filter

import (
	"cmp"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// Position is an item's place in a list, which runs from the largest position to the smallest.
type Position struct {
	Key int64
	ID  string
}

// Compare orders positions as a list does.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(other.Key, p.Key), cmp.Compare(other.ID, p.ID))
}

// Paging asks for at most Limit items that come after a position, or from the top when After is nil.
type Paging struct {
	Limit int
	After *Position
}

// Page is part of a list. Next is nil on the last page.
type Page[T any] struct {
	Items []T
	Next  *Position
}

// PageOf makes a page from items in list order, of which one more than the limit shows that the list goes on.
func PageOf[T any](items []T, limit int, position func(T) Position) Page[T] {
	if len(items) <= limit {
		return Page[T]{Items: items}
	}
	return Page[T]{Items: items[:limit], Next: new(position(items[limit-1]))}
}

// Sort is an order for traces.
type Sort string

// The orders. Those by a quantity put the largest first.
const (
	Newest     Sort = "newest"
	Oldest     Sort = "oldest"
	ByDuration Sort = "duration"
	ByCost     Sort = "cost"
	ByTokens   Sort = "tokens"
)

// Position is a trace's place in this order.
func (s Sort) Position(t *trace.Trace) Position {
	key := t.StartedAt.UnixNano()
	switch s {
	case Oldest:
		key = -key
	case ByDuration:
		key = int64(t.Duration())
	case ByCost:
		key = int64(t.Cost)
	case ByTokens:
		key = t.Usage.Input + t.Usage.Output
	case Newest:
	}
	return Position{Key: key, ID: t.ID}
}

// SpanPosition puts the newest span first.
func SpanPosition(s *signal.Span) Position {
	return Position{Key: s.StartedAt.UnixNano(), ID: s.TraceID + s.SpanID}
}

// RecordPosition puts the newest record first.
func RecordPosition(r signal.Record) Position {
	return Position{Key: r.Head().Timestamp.UnixNano(), ID: r.Head().ID}
}
