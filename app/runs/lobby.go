package runs

import (
	"slices"
	"sync"

	"github.com/mcpd/mcpd/domain/run"
)

// Lobby is where claims wait. For each task that is queued it wakes one claim, the one that has waited longest.
type Lobby struct {
	mu      sync.Mutex
	waiters []*waiter
}

type waiter struct {
	claim run.Claim
	woken chan struct{}
	owed  []run.Lane // a lane for each task that it has been woken for
}

// Hear takes a store's news.
func (l *Lobby) Hear(news run.News) {
	if len(news.Queued) == 0 && !news.Missed {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for lane, tasks := range news.Queued {
		l.offer(lane, tasks)
	}
	for i := 0; i < len(l.waiters) && news.Missed; i++ {
		nudge(l.waiters[i].woken)
	}
}

func (l *Lobby) offer(lane run.Lane, tasks int) {
	for i := 0; i < len(l.waiters) && tasks > 0; i++ {
		w := l.waiters[i]
		if share := min(tasks, w.claim.Max-len(w.owed)); share > 0 && w.claim.Has(lane) {
			w.owed, tasks = append(w.owed, slices.Repeat([]run.Lane{lane}, share)...), tasks-share
			nudge(w.woken)
		}
	}
}

// nudge never blocks: a channel of one remembers that there is something to do.
func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (l *Lobby) enter(claim run.Claim) *waiter {
	w := &waiter{claim: claim, woken: make(chan struct{}, 1)}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiters = append(l.waiters, w)
	return w
}

// collect returns what a waiter was woken for, as it sets out to look.
func (l *Lobby) collect(w *waiter) (owed []run.Lane) {
	l.mu.Lock()
	defer l.mu.Unlock()
	owed, w.owed = w.owed, nil
	return owed
}

// leave hands on the tasks that a waiter was woken for and did not take.
func (l *Lobby) leave(w *waiter, untaken []run.Lane) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiters = slices.DeleteFunc(l.waiters, func(other *waiter) bool { return other == w })
	for _, lane := range append(untaken, w.owed...) {
		l.offer(lane, 1)
	}
}
