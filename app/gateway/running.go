package gateway

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/upstream"
)

var (
	errKilled      = refusal.New(refusal.Cancelled, "an administrator stopped this call")
	errCancelled   = refusal.New(refusal.Cancelled, "the call was cancelled")
	errManyCalls   = unavailable("the server has too many running calls, or this user has their share of them")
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
	calls      map[share]int
	unrecorded map[string]int // calls, by user
	closed     atomic.Bool    // to new streams
}

// share is a user's running calls to a server or, with no sub, everyone's.
type share struct{ system, sub string }

// begin returns the activity's context, and what to call when it is over.
func (g *Gateway) begin(ctx context.Context, a *activity) (context.Context, func(), error) {
	r := &g.running
	r.mu.Lock()
	defer r.mu.Unlock()
	// A change that came after the decision has either been stored by now, or will find the activity.
	if err := a.objection(g.approvals.latest.Load()); err != nil {
		return nil, nil, err
	}
	if err := r.checkRoom(a); err != nil {
		return nil, nil, err
	}
	g.count(a, 1)
	ctx, a.cancel = context.WithCancelCause(ctx)
	r.activities[a] = true
	return ctx, func() {
		a.cancel(nil)
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.activities, a)
		g.count(a, -1)
	}, nil
}

func (r *running) checkRoom(a *activity) error {
	switch {
	case a.listens && r.closed.Load():
		return errStopping
	case a.listens && r.streams[a.user.Sub] >= mcp.MaxStreams:
		return errManyStreams
	// Nobody takes a place who holds as many as are free, so the last ones are left to those who hold few.
	case !a.listens && r.calls[share{a.system, a.user.Sub}] >= upstream.MaxCalls-r.calls[share{system: a.system}]:
		return errManyCalls
	}
	return nil
}

func (g *Gateway) count(a *activity, n int) {
	if a.listens {
		tally(g.running.streams, a.user.Sub, n)
		g.Meter.AddStreams(n)
		return
	}
	tally(g.running.calls, share{a.system, a.user.Sub}, n)
	tally(g.running.calls, share{system: a.system}, n)
}

func tally[K comparable](counts map[K]int, key K, n int) {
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
