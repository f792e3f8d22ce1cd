package ingest

import (
	"sync/atomic"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
)

var errBusy = &fault.Error{
	Code: fault.Unavailable, RetryAfter: time.Second,
	Message: "the daemon holds as many request bodies as it can (twice --max-body); try again",
}

// Budget bounds the bytes of all request bodies in flight, over every transport, and so the daemon's memory.
type Budget struct {
	MaxBody int64 // of one request
	used    atomic.Int64
}

// Take reserves n bytes, or says to come back.
func (b *Budget) Take(n int) error {
	if b.used.Add(int64(n)) > 2*b.MaxBody {
		b.Return(n)
		return errBusy
	}
	return nil
}

// Return gives back bytes that were taken.
func (b *Budget) Return(n int) { b.used.Add(-int64(n)) }

// Used is how many bytes are taken now.
func (b *Budget) Used() int64 { return b.used.Load() }
