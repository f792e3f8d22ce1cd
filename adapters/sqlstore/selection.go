package sqlstore

import (
	"cmp"
	"strconv"

	"github.com/uptrace/bun"

	"github.com/mcpd/mcpd/domain/filter"
)

// selection is a SELECT that Bun writes and whose values the driver binds.
type selection struct {
	*bun.SelectQuery
	values *[]any // shared with its subqueries
}

func (s *session) selectFrom(table, columns string) selection {
	return selection{s.tx.NewSelect().TableExpr(table).ColumnExpr(columns), new([]any)}
}

func (q selection) subquery(table string) selection {
	return selection{q.NewSelect().TableExpr(table).ColumnExpr("1"), q.values}
}

// where adds a condition, with a bound value for each ? in it.
func (q selection) where(condition string, values ...any) {
	var placeholders []any // nil for none: Bun logs a warning about an empty list
	for _, v := range values {
		*q.values = append(*q.values, v)
		placeholders = append(placeholders, bun.Safe("$"+strconv.Itoa(len(*q.values))))
	}
	q.Where(condition, placeholders...)
}

// whereIs does nothing when no text is wanted.
func (q selection) whereIs(column, wanted string) {
	if wanted != "" {
		q.where(column+" = ?", wanted)
	}
}

func (q selection) within(column string, w filter.Window) {
	if !w.From.IsZero() {
		q.where(column+" >= ?", filter.Nanos(w.From))
	}
	if !w.To.IsZero() {
		q.where(column+" < ?", filter.Nanos(w.To))
	}
}

func between[T cmp.Ordered](q selection, expression string, r filter.Range[T]) {
	if r.Min != nil {
		q.where(expression+" >= ?", *r.Min)
	}
	if r.Max != nil {
		q.where(expression+" <= ?", *r.Max)
	}
}

// page orders by a key and then an id, both falling, and takes the rows after a position.
func (q selection) page(key, id string, after *filter.Position, limit int) {
	if after != nil {
		q.where(key+" <= ?", after.Key) // on its own, so that an index can seek to it
		q.where(key+" < ? OR "+id+" < ?", after.Key, after.ID)
	}
	q.OrderExpr(key + " DESC, " + id + " DESC").Limit(int64(limit))
}

func fetch[T any, R row[T]](s *session, q selection) ([]R, error) {
	return all[T, R](s, q.String(), *q.values...)
}
