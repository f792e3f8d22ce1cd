package mcpd

import (
	"context"
	"math/rand/v2"
	"time"
)

// backoff is the wait after so many failures in a row: from a quarter of a second to half a minute.
func backoff(failures int) time.Duration {
	longest := min(250*time.Millisecond<<min(failures, 8), 30*time.Second)
	return longest/2 + rand.N(longest/2)
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
