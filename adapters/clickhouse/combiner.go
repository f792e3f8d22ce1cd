package clickhouse

import (
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
)

// longestLinger bounds the wait for company.
const longestLinger = 250 * time.Millisecond

// combiner lets the callers that wait together share one commit, since ClickHouse wants few and large inserts.
// A commit lingers until as many have come as were about during the last one, so a lone caller never waits.
type combiner[T any] struct {
	commit func([]T) error // never runs twice at once

	turn        sync.Mutex
	lingerUntil time.Time // guarded by turn

	mu       sync.Mutex
	waiting  *group[T]
	expected int
}

type group[T any] struct {
	items  []T
	joined chan struct{}
	once   sync.Once
	err    error
}

// do returns the error of the commit that took item.
func (c *combiner[T]) do(item T) error {
	c.mu.Lock()
	if c.waiting == nil {
		c.waiting = &group[T]{joined: make(chan struct{}, 1), err: fault.Busy("the write was cut short", nil)} // stays if commit panics
	}
	g := c.waiting
	g.items = append(g.items, item)
	c.mu.Unlock()
	signalOnce(g.joined)

	g.once.Do(func() {
		c.turn.Lock()
		defer c.turn.Unlock()
		c.gather(g)
		began := time.Now()
		g.err = c.commit(g.items)
		c.lingerUntil = time.Now().Add(min(3*time.Since(began), longestLinger))

		c.mu.Lock()
		defer c.mu.Unlock()
		if c.expected = len(g.items); c.waiting != nil {
			c.expected += len(c.waiting.items)
		}
	})
	return g.err
}

// gather closes a group to newcomers once it is as large as expected, or has lingered long enough.
func (c *combiner[T]) gather(g *group[T]) {
	timeUp := time.After(time.Until(c.lingerUntil))
	for late := false; ; {
		c.mu.Lock()
		closed := late || len(g.items) >= c.expected
		if closed {
			c.waiting = nil
		}
		c.mu.Unlock()
		if closed {
			return
		}
		select {
		case <-g.joined:
		case <-timeUp:
			late = true
		}
	}
}

// signalOnce leaves a signal in a channel of one, unless one is waiting there.
func signalOnce(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
