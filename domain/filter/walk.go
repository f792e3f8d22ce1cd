package filter

import "iter"

// Pages yields the items of each page of a list, and one empty page for an empty list. An error ends the sequence.
func Pages[T any](pageSize int, list func(Paging) (Page[T], error)) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		for paging := (Paging{Limit: pageSize}); ; {
			page, err := list(paging)
			if !yield(page.Items, err) || err != nil || page.Next == nil {
				return
			}
			paging.After = page.Next
		}
	}
}

// Walk is Pages, an item at a time.
func Walk[T any](pageSize int, list func(Paging) (Page[T], error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for items, err := range Pages(pageSize, list) {
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}
