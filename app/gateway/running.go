package gateway

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
)

var (
	errKilled      = refusal.New(refusal.Cancelled, "an administrator stopped this call")
	errCancelled   = refusal.New(refusal.Cancelled, "the call was cancelled")
	errManyStreams = &refusal.Error{Code: refusal.RateLimited, Message: "a user may hold 100 open streams; close one", RetryAfter: 10 * time.Second}
)

// activity is a running request or an open stream, which others may have to stop.
type activity struct {
	user             identity.User
	session, request string
	system, tool     string // of a request
	listens          bool
	changed          chan struct{} // tells a stream that its session has
	cancel           context.CancelCauseFunc
}

// objection is why the activity may not go on under the approvals, if so.
func (a *activity) objection(s *state) error {
	if s.checkOffboarding(a.user) != nil || !a.listens && (s.servers[a.system] == nil || s.servers[a.system].IsKilled(a.tool)) {
		return errKilled
	}
	return nil
}

// running is the activities of this replica.
type running struct {
	mu         sync.Mutex
	activities map[*activity]bool
	streams    map[string]int // by user
	unrecorded map[string]int // calls, by user
	closed     atomic.Bool    // to new streams
}

// begin returns the activity's context, and what to call when it is over.
func (g *Gateway) begin(ctx context.Context, a *activity) (context.Context, func(), error) {
	r := &g.running
	r.mu.Lock()
	defer r.mu.Unlock()
	// A change that came after the decision has either been stored by now, or will find the activity.
	if err := a.objection(g.approvals.latest.Load()); err != nil {
		return nil, nil, err
	}
	if a.listens {
		if r.closed.Load() {
			return nil, nil, errStopping
		}
		if r.streams[a.user.Sub] >= mcp.MaxStreams {
			return nil, nil, errManyStreams
		}
		g.countStream(a.user.Sub, 1)
	}
	ctx, a.cancel = context.WithCancelCause(ctx)
	r.activities[a] = true
	return ctx, func() {
		a.cancel(nil)
		r.mu.Lock()
		defer r.mu.Unlock()
		if delete(r.activities, a); a.listens {
			g.countStream(a.user.Sub, -1)
		}
	}, nil
}

func (g *Gateway) countStream(sub string, n int) {
	tally(g.running.streams, sub, n)
	g.Meter.AddStreams(n)
}

func tally(counts map[string]int, key string, n int) {
	if counts[key] += n; counts[key] == 0 {
		delete(counts, key)
	}
}

func (r *running) countUnrecorded(sub string, n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	tally(r.unrecorded, sub, n)
}

// awaitRecords waits until the journal has been given each call of the user or, with no name, of anyone.
func (r *running) awaitRecords(ctx context.Context, sub string) error {
	for {
		r.mu.Lock()
		waiting := r.unrecorded[sub] > 0 || sub == "" && len(r.unrecorded) > 0
		r.mu.Unlock()
		if !waiting || !pause(ctx, 10*time.Millisecond) {
			return ctx.Err()
		}
	}
}

func (r *running) stop(cause error, chosen func(*activity) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for a := range r.activities {
		if chosen(a) {
			a.cancel(cause)
		}
	}
}

func (r *running) enforce(s *state) {
	r.stop(errKilled, func(a *activity) bool { return a.objection(s) != nil })
}

func (r *running) receive(event mcp.SessionEvent) {
	r.stop(errCancelled, func(a *activity) bool {
		if a.session != event.Session {
			return false
		}
		if event.Changed {
			nudge(a.changed)
		}
		return event.Ended || event.Cancelled != "" && event.Cancelled == a.request
	})
}

// nudge leaves word in a channel that has room for one, unless word is waiting already.
func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
