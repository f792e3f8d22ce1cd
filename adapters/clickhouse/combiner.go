package clickhouse

import "sync"

// combiner lets the callers that wait together share one commit, since ClickHouse wants few and large inserts.
type combiner[T any] struct {
	commit func([]T) error // never runs twice at once

	turn    sync.Mutex
	mu      sync.Mutex
	waiting *group[T]
}

type group[T any] struct {
	items []T
	once  sync.Once
	err   error
}

// do returns the error of the commit that took item.
func (c *combiner[T]) do(item T) error {
	c.mu.Lock()
	if c.waiting == nil {
		c.waiting = &group[T]{err: unavailable("the write was cut short", nil)} // stays if commit panics
	}
	g := c.waiting
	g.items = append(g.items, item)
	c.mu.Unlock()

	g.once.Do(func() {
		c.turn.Lock()
		defer c.turn.Unlock()
		c.mu.Lock()
		c.waiting = nil
		c.mu.Unlock()
		g.err = c.commit(g.items)
	})
	return g.err
}
