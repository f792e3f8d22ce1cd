package forward

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

const (
	queueBytes = 32 << 20
	// erasureMemory is far longer than a signal takes from the store's commit to the queue.
	erasureMemory = time.Minute
)

// queue holds the signals that have not been delivered. Each that enters is counted once, as it leaves.
type queue struct {
	meter  ports.ForwardMeter
	lanes  map[signal.Kind]*lane
	closed chan struct{}

	mu       sync.Mutex // guards what follows and the lanes' contents; never held while encoding or sending
	size     int
	closing  bool
	overflow int // signals that found no room, since takeOverflow
	erasures []pastErasure
}

// lane holds the signals of one kind, oldest first.
type lane struct {
	arrived   chan struct{}
	waiting   []entry
	sending   []entry            // one request, in flight or between attempts
	interrupt context.CancelFunc // ends the latest attempt
}

type pastErasure struct {
	project tenancy.Project
	target  erasure.Target
	at      time.Time
}

func (p *pastErasure) covers(e entry) bool {
	return e.project == p.project && p.target.Covers(e.Signal)
}

func newQueue(meter ports.ForwardMeter) *queue {
	q := &queue{meter: meter, lanes: map[signal.Kind]*lane{}, closed: make(chan struct{})}
	for _, service := range services {
		q.lanes[service.kind] = &lane{arrived: make(chan struct{}, 1), interrupt: func() {}}
	}
	return q
}

func (q *queue) count(outcome ports.ForwardOutcome, n int) {
	if n > 0 {
		q.meter.CountForwarded(outcome, n)
	}
}

func (q *queue) add(entries []entry) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closing {
		q.count(ports.DroppedExpired, len(entries))
		return
	}
	q.forgetOldErasures()
	var erased, full int
	for _, e := range entries {
		switch {
		case q.wasErased(e):
			erased++
		case q.size+e.size > queueBytes:
			full++
		default:
			l := q.lanes[e.Kind()]
			l.waiting, q.size = append(l.waiting, e), q.size+e.size
			select {
			case l.arrived <- struct{}{}:
			default:
			}
		}
	}
	q.overflow += full
	q.count(ports.DroppedErased, erased)
	q.count(ports.DroppedFull, full)
}

// wasErased reports whether an erasure overtook e between the store and the queue.
func (q *queue) wasErased(e entry) bool {
	for i := len(q.erasures) - 1; i >= 0 && !e.Base().ReceivedAt.After(q.erasures[i].at); i-- {
		if q.erasures[i].covers(e) {
			return true
		}
	}
	return false
}

func (q *queue) forgetOldErasures() {
	for len(q.erasures) > 0 && time.Since(q.erasures[0].at) > erasureMemory {
		q.erasures[0], q.erasures = pastErasure{}, q.erasures[1:]
	}
}

func (q *queue) erase(project tenancy.Project, target erasure.Target) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.forgetOldErasures()
	past := pastErasure{project, target, time.Now()}
	q.erasures = append(q.erasures, past)
	for _, l := range q.lanes {
		if slices.ContainsFunc(l.sending, past.covers) {
			l.interrupt()
		}
		q.drop(l, ports.DroppedErased, past.covers)
	}
}

// drop needs the lock.
func (q *queue) drop(l *lane, outcome ports.ForwardOutcome, goes func(entry) bool) (dropped int) {
	release := func(e entry) bool {
		if !goes(e) {
			return false
		}
		q.size, dropped = q.size-e.size, dropped+1
		return true
	}
	l.sending, l.waiting = slices.DeleteFunc(l.sending, release), slices.DeleteFunc(l.waiting, release)
	q.count(outcome, dropped)
	return dropped
}

// take returns a copy of the lane's unsettled request or else starts one, of at most limit bytes unless it
// is a single signal. An erasure of any part of it calls interrupt.
func (q *queue) take(l *lane, limit int, interrupt context.CancelFunc) []entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(l.sending) == 0 {
		n := 0
		for size := 0; n < len(l.waiting) && (n == 0 || size+l.waiting[n].size <= limit); n++ {
			size += l.waiting[n].size
		}
		l.sending = slices.Clone(l.waiting[:n])
		clear(l.waiting[:n])
		l.waiting = l.waiting[n:]
	}
	l.interrupt = interrupt
	return slices.Clone(l.sending)
}

// settle ends the lane's request: up to refused of its signals were refused, and the others sent.
func (q *queue) settle(l *lane, refused int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	refused = min(refused, len(l.sending))
	q.count(ports.DroppedRefused, refused)
	q.count(ports.Forwarded, len(l.sending)-refused)
	q.size, l.sending = q.size-totalSize(l.sending), nil
}

// putBack undoes take.
func (q *queue) putBack(l *lane) {
	q.mu.Lock()
	defer q.mu.Unlock()
	l.waiting, l.sending = append(l.sending, l.waiting...), nil
}

// expire drops what has waited for maxAge or longer.
func (q *queue) expire(l *lane, maxAge time.Duration) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	cutoff := time.Now().Add(-maxAge)
	return q.drop(l, ports.DroppedExpired, func(e entry) bool { return !e.queuedAt.After(cutoff) })
}

func (q *queue) takeOverflow() (n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	n, q.overflow = q.overflow, 0
	return n
}

// await waits until the lane holds something. It returns false once it never will.
func (q *queue) await(l *lane) bool {
	for {
		q.mu.Lock()
		holds, closing := len(l.sending)+len(l.waiting) > 0, q.closing
		q.mu.Unlock()
		if holds || closing {
			return holds
		}
		select {
		case <-l.arrived:
		case <-q.closed:
		}
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closing {
		q.closing = true
		close(q.closed)
	}
}

func (q *queue) abandon() (dropped int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, l := range q.lanes {
		dropped += q.drop(l, ports.DroppedExpired, func(entry) bool { return true })
	}
	return dropped
}
