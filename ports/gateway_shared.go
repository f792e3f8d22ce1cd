package ports

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
)

// Shared is the short-lived state that all replicas of the gateway and the broker see alike.
type Shared interface {
	RevisionBoard
	Counters
	Locks
	Notes
	Sessions
}

// RevisionBoard tells each call whether the registry has changed, at less cost than the database would.
type RevisionBoard interface {
	// Announce raises the revision, and never lowers it.
	Announce(ctx context.Context, revision int64) error
	Announced(ctx context.Context) (int64, error)
}

// Counters counts in windows.
type Counters interface {
	// Count adds one. A key's window begins with its first count, and left is what remains of it.
	Count(ctx context.Context, key string, window time.Duration) (n int, left time.Duration, err error)
}

// Locks lets one holder at a time have a key.
type Locks interface {
	// Lock waits until the key is free, or ctx ends.
	Lock(ctx context.Context, key string) (unlock func(), err error)
}

// Notes holds small values for a while. A key that is absent or has expired gives nil.
type Notes interface {
	PutNote(ctx context.Context, key string, note []byte, life time.Duration) error
	GetNote(ctx context.Context, key string) ([]byte, error)
	// TakeNote removes it too. Of callers that race, one gets it.
	TakeNote(ctx context.Context, key string) ([]byte, error)
}

// Sessions keeps MCP sessions until they have been idle for mcp.SessionIdle.
type Sessions interface {
	// UpdateSession stores what change returns, atomically, and counts as use. The zero Session is none
	// on either side. If change fails, nothing is stored and its error comes back. It may run twice.
	UpdateSession(ctx context.Context, sub, id string, change func(mcp.Session) (mcp.Session, error)) (mcp.Session, error)
	SessionsOf(ctx context.Context, sub string) ([]mcp.Session, error)
	// Publish gives the event to each subscriber on every replica, this one included.
	Publish(ctx context.Context, event mcp.SessionEvent) error
	Subscribe(receive func(mcp.SessionEvent))
}
