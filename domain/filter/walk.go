package filter

import "iter"

// Walk yields a whole list, a page at a time. An error ends the sequence.
func Walk[T any](pageSize int, list func(Paging) (Page[T], error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for paging := (Paging{Limit: pageSize}); ; {
			page, err := list(paging)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if paging.After = page.Next; page.Next == nil {
				return
			}
		}
	}
}
