package sqlstore

import "github.com/mcpd/mcpd/adapters/payload"

// generationSize is how many traces and shared values one generation of the cache remembers: a few MiB.
const generationSize = 100_000

type traceKey struct{ project, traceID string }

// recent is what a recently written trace's chunks hold, counting those still in the queue.
type recent struct {
	holdings payload.Holdings // guarded by the writer's mutex

	// The writer's goroutine alone uses these, to check that the holdings are true.
	row  int64 // the trace's id when a chunk was last written
	lost bool  // a chunk that was claimed is not in the store
}

// holdingsCache lets a trace that arrives in pieces keep its history once, without
// reading what is stored. Forgetting a trace only costs a second copy.
type holdingsCache struct {
	current, previous map[traceKey]*recent
	size              int
}

func (c *holdingsCache) claim(key traceKey, draft *payload.Draft) *recent {
	if c.current == nil || c.size > generationSize {
		c.previous, c.current, c.size = c.current, map[traceKey]*recent{}, 0
	}
	r := c.current[key]
	if r == nil {
		if r = c.previous[key]; r == nil || len(r.holdings) > generationSize {
			r = &recent{holdings: payload.Holdings{}}
		}
		c.current[key] = r
		c.size += 1 + len(r.holdings)
	}
	c.size -= len(r.holdings)
	draft.Claim(r.holdings)
	c.size += len(r.holdings)
	return r
}

// forget drops a trace whose holdings are no longer true.
func (w *writer) forget(key traceKey) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.holdings.current, key)
	delete(w.holdings.previous, key)
}
