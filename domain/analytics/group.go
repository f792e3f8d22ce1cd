package analytics

import (
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// Grouping is a way to gather traces.
type Grouping int

// The groupings.
const (
	BySession Grouping = iota // by session, else thread
	ByUser
)

// Key is the group that t belongs to, or "" for none.
func (g Grouping) Key(t *trace.Trace) string {
	if g == ByUser {
		return t.Correlation[signal.UserID]
	}
	return t.Conversation()
}

// Group is the totals of one session's or one user's traces.
type Group struct {
	Key     string
	UserID  string // the smallest, if the traces name several
	FirstAt time.Time
	LastAt  time.Time // when its latest trace started
	Traces  int64
	Errors  int64
	trace.Totals
}

// Position puts the group that was last active first.
func (g *Group) Position() filter.Position {
	return filter.Position{Key: g.LastAt.UnixNano(), ID: g.Key}
}
