package contract

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// SharedState is one empty state as two replicas see it, and a way to make time pass for it.
type SharedState struct {
	A, B ports.Shared
	Pass func(time.Duration)
}

// race runs work 16 times at once, on both replicas.
func (s SharedState) race(work func(ports.Shared, int)) {
	var racers sync.WaitGroup
	for i := range 16 {
		racers.Go(func() { work([]ports.Shared{s.A, s.B}[i%2], i) })
	}
	racers.Wait()
}

// Shared holds an implementation to the comments of its ports.
func Shared(t *testing.T, open func(*testing.T) SharedState) {
	for _, cases := range []map[string]func(*testing.T, SharedState){sharedCases, sessionCases} {
		for name, run := range cases {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run(t, open(t))
			})
		}
	}
}

// got unwraps a result. It may be used off the test's goroutine.
func got[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		if t.Helper(); err != nil {
			t.Error(err)
		}
		return result
	}
}

var sharedCases = map[string]func(*testing.T, SharedState){
	"the revision only rises, and never expires": func(t *testing.T, s SharedState) {
		fx.Equal(t, "at first", got(s.B.Announced(t.Context()))(t), 0)
		for _, revision := range []int64{9, 10, 2} {
			fx.NoError(t, s.A.Announce(t.Context(), revision))
		}
		s.Pass(1000 * time.Hour)
		fx.Equal(t, "the revision", got(s.B.Announced(t.Context()))(t), 10)
	},
	"a window begins with its first count": func(t *testing.T, s SharedState) {
		want := func(on ports.Shared, key string, count int, remaining time.Duration) {
			t.Helper()
			if n, left, err := on.Count(t.Context(), key, time.Hour); n != count || left > remaining || left < remaining-5*time.Minute || err != nil {
				t.Errorf("%d with %v left, error %v; want %d with %v", n, left, err, count, remaining)
			}
		}
		want(s.A, "ann", 1, time.Hour)
		s.Pass(40 * time.Minute)
		want(s.B, "ann", 2, 20*time.Minute)
		want(s.B, "bob", 1, time.Hour)
		s.Pass(20 * time.Minute)
		want(s.A, "ann", 1, time.Hour)
	},
	"racing counts are all counted": func(t *testing.T, s SharedState) {
		var sum atomic.Int64
		s.race(func(on ports.Shared, _ int) {
			n, _, err := on.Count(t.Context(), "ann", time.Hour)
			sum.Add(int64(got(n, err)(t)))
		})
		fx.Equal(t, "the sum of 1 to 16", sum.Load(), 136)
	},
	"a lock has one holder at a time": func(t *testing.T, s SharedState) {
		s.race(func(on ports.Shared, _ int) {
			defer got(on.Lock(t.Context(), "k"))(t)()
			got(0, on.PutNote(t.Context(), "k", append(got(on.GetNote(t.Context(), "k"))(t), 'x'), time.Hour))(t)
		})
		fx.Equal(t, "the turns that were not overwritten", len(got(s.A.GetNote(t.Context(), "k"))(t)), 16)
	},
	"a wait for a lock ends with its context, and other keys are free": func(t *testing.T, s SharedState) {
		unlock := got(s.A.Lock(t.Context(), "k"))(t)
		got(s.B.Lock(t.Context(), "other"))(t)()
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if _, err := s.B.Lock(ctx, "k"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the error is %v", err)
		}
		unlock()
		got(s.B.Lock(t.Context(), "k"))(t)()
	},
	"a note lasts for its life": func(t *testing.T, s SharedState) {
		fx.NoError(t, s.A.PutNote(t.Context(), "k", []byte("first"), time.Minute))
		fx.NoError(t, s.A.PutNote(t.Context(), "k", []byte("\x00\xff"), time.Hour))
		fx.NoError(t, s.A.PutNote(t.Context(), "over", []byte("x"), 0))
		s.Pass(30 * time.Minute)
		fx.Equal(t, "the note", string(got(s.B.GetNote(t.Context(), "k"))(t)), "\x00\xff")
		s.Pass(30 * time.Minute)
		for _, key := range []string{"k", "over", "never"} {
			if got(s.B.GetNote(t.Context(), key))(t) != nil || got(s.B.TakeNote(t.Context(), key))(t) != nil {
				t.Errorf("there is a note %s", key)
			}
		}
	},
	"one of many takers gets a note": func(t *testing.T, s SharedState) {
		fx.NoError(t, s.A.PutNote(t.Context(), "k", []byte("once"), time.Hour))
		var takers atomic.Int64
		s.race(func(on ports.Shared, _ int) {
			if string(got(on.TakeNote(t.Context(), "k"))(t)) == "once" {
				takers.Add(1)
			}
		})
		fx.Equal(t, "takers", takers.Load(), 1)
	},
	"an event reaches each subscriber on every replica": func(t *testing.T, s SharedState) {
		events, sent := make(chan mcp.SessionEvent, 3), mcp.SessionEvent{Session: "s", Ended: true, Cancelled: `"7"`, Changed: true}
		for _, on := range []ports.Shared{s.A, s.B, s.B} {
			on.Subscribe(func(event mcp.SessionEvent) { events <- event })
		}
		fx.NoError(t, s.A.Publish(t.Context(), sent))
		for range 3 {
			select {
			case event := <-events:
				fx.Equal(t, "the event", event, sent)
			case <-time.After(time.Minute):
				t.Fatal("a subscriber heard nothing")
			}
		}
	},
}

func putSession(t *testing.T, on ports.Shared, sub, id string, session mcp.Session) {
	t.Helper()
	stored := got(on.UpdateSession(t.Context(), sub, id, func(mcp.Session) (mcp.Session, error) { return session, nil }))(t)
	fx.Equal(t, "the answer", stored, session)
}

func useSession(t *testing.T, on ports.Shared, sub, id string) mcp.Session {
	t.Helper()
	return got(on.UpdateSession(t.Context(), sub, id, func(s mcp.Session) (mcp.Session, error) { return s, nil }))(t)
}

var sessionCases = map[string]func(*testing.T, SharedState){
	"a session comes back whole, to its user alone, until it is removed": func(t *testing.T, s SharedState) {
		session := mcp.Session{
			ID: "s1", Sub: "ann", Address: "agent\n\ntools=\xff",
			Client: mcp.Client{
				Revision: "2025-06-18", LogLevel: "debug",
				Info: fx.JSON(`{"z":9007199254740993,"a":"<é>"}`).(value.Object), Capabilities: fx.JSON(`{"roots":{}}`).(value.Object),
			},
			Links: map[string]mcp.Link{"jira": {URL: "https://jira.test/mcp", ID: "up", Revision: "2025-03-26"}}, Watched: []string{"file:///a\nb"}, Asked: []string{"jira:1"},
		}
		putSession(t, s.A, "ann", "s1", session)
		fx.Equal(t, "the session", useSession(t, s.B, "ann", "s1"), session)
		fx.Equal(t, "another user's", useSession(t, s.B, "bob", "s1"), mcp.Session{})
		fx.Equal(t, "the list", got(s.B.SessionsOf(t.Context(), "ann"))(t), []mcp.Session{session})
		fx.Equal(t, "another user's list", got(s.B.SessionsOf(t.Context(), "bob"))(t), nil)
		putSession(t, s.B, "ann", "s1", mcp.Session{})
		fx.Equal(t, "once removed", useSession(t, s.A, "ann", "s1"), mcp.Session{})
		fx.Equal(t, "the list then", got(s.A.SessionsOf(t.Context(), "ann"))(t), nil)
	},
	"only an idle session expires": func(t *testing.T, s SharedState) {
		used := mcp.Session{ID: "used", Sub: "ann"}
		putSession(t, s.A, "ann", "used", used)
		putSession(t, s.A, "ann", "idle", mcp.Session{ID: "idle", Sub: "ann"})
		for range 2 {
			s.Pass(mcp.SessionIdle - time.Hour)
			fx.Equal(t, "the one in use", useSession(t, s.B, "ann", "used"), used)
		}
		fx.Equal(t, "the list", got(s.A.SessionsOf(t.Context(), "ann"))(t), []mcp.Session{used})
		fx.Equal(t, "the idle one", useSession(t, s.A, "ann", "idle"), mcp.Session{})
	},
	"a change that fails stores nothing": func(t *testing.T, s SharedState) {
		refused := errors.New("no")
		if _, err := s.A.UpdateSession(t.Context(), "ann", "s1", func(mcp.Session) (mcp.Session, error) { return mcp.Session{ID: "s1", Sub: "ann"}, refused }); !errors.Is(err, refused) {
			t.Errorf("the error is %v", err)
		}
		fx.Equal(t, "the list", got(s.A.SessionsOf(t.Context(), "ann"))(t), nil)
	},
	"racing changes of a session are all kept": func(t *testing.T, s SharedState) {
		putSession(t, s.A, "ann", "s1", mcp.Session{ID: "s1", Sub: "ann"})
		s.race(func(on ports.Shared, i int) {
			got(on.UpdateSession(t.Context(), "ann", "s1", func(s mcp.Session) (mcp.Session, error) { return s.Asking(fmt.Sprint(i)), nil }))(t)
		})
		fx.Equal(t, "changes", len(useSession(t, s.A, "ann", "s1").Asked), 16)
	},
}
