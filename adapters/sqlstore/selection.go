package sqlstore

import (
	"cmp"
	"iter"
	"strconv"
	"time"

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
		q.where(column+" >= ?", clampedNanos(w.From))
	}
	if !w.To.IsZero() {
		q.where(column+" < ?", clampedNanos(w.To))
	}
}

// clampedNanos lets a filter name any year: Sub saturates where UnixNano would wrap.
func clampedNanos(t time.Time) int64 { return int64(t.Sub(time.Unix(0, 0))) }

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

// sift fills a page from candidates, which come in list order. Whatever SQL cannot
// decide, admit does, so it reads on in growing batches until the page is full.
func sift[Row, Item any](
	paging filter.Paging,
	candidates func(after *filter.Position, limit int) ([]Row, error),
	admit func(Row) (item Item, at filter.Position, ok bool, err error),
) (page filter.Page[Item], err error) {
	const largestBatch = 5000
	var lastAdmitted filter.Position
	for after, limit := paging.After, paging.Limit+1; ; limit = min(4*limit, largestBatch) {
		rows, err := candidates(after, limit)
		if err != nil {
			return page, err
		}
		for _, next := range rows {
			item, at, ok, err := admit(next)
			switch after = &at; {
			case err != nil:
				return page, err
			case ok && len(page.Items) == paging.Limit:
				page.Next = &lastAdmitted
				return page, nil
			case ok:
				page.Items, lastAdmitted = append(page.Items, item), at
			}
		}
		if len(rows) < limit {
			return page, nil
		}
	}
}

// inBatches yields all that next finds, a batch at a time, so that no connection is held while the caller works.
func inBatches[T any](next func(last *T, limit int) ([]T, error)) iter.Seq2[T, error] {
	const limit = 500
	return func(yield func(T, error) bool) {
		for last := (*T)(nil); ; {
			batch, err := next(last, limit)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range batch {
				if !yield(item, nil) {
					return
				}
			}
			if len(batch) < limit {
				return
			}
			last = &batch[limit-1]
		}
	}
}
