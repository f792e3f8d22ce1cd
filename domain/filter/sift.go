package filter

import "iter"

// Sift fills a page from candidates, which come in list order. Whatever a query cannot
// decide, admit does, so it reads on in growing batches until the page is full.
func Sift[Row, Item any](
	paging Paging,
	candidates func(after *Position, limit int) ([]Row, error),
	admit func(Row) (item Item, at Position, ok bool, err error),
) (page Page[Item], err error) {
	const largestBatch = 5000
	var lastAdmitted Position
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

// InBatches yields all that next finds, a batch at a time, so that no connection is held while the caller works.
func InBatches[T any](next func(last *T, limit int) ([]T, error)) iter.Seq2[T, error] {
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
