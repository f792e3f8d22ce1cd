package pricing

import (
	"strings"
	"sync"
)

// mostCached is far above the names that real traffic has, so a full cache can simply start again.
const mostCached = 4096

// cache remembers what names resolved to, misses included.
type cache struct {
	mu        sync.RWMutex
	schedules map[listing]Schedule
}

func (c *cache) get(sent listing) (Schedule, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	schedule, ok := c.schedules[sent]
	return schedule, ok
}

func (c *cache) put(sent listing, schedule Schedule) {
	// The names may be slices of a request body, which the cache must not keep alive.
	sent = listing{strings.Clone(sent.provider), strings.Clone(sent.model)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.schedules == nil || len(c.schedules) >= mostCached {
		c.schedules = map[listing]Schedule{}
	}
	c.schedules[sent] = schedule
}
