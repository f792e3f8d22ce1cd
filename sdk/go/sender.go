package mcpd

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	batchItems = 512
	batchBytes = 4 << 20
	itemBytes  = 128 // about what an item takes beside its text
	linger     = 500 * time.Millisecond
)

// Counts are of spans, logs, scores and feedback together.
type Counts struct{ Sent, Dropped, Queued int }

type item struct {
	kind   string // its list in a request: spans, logs, scores or feedback
	json   []byte
	origin string // for a span, the JSON that opens its resource and scope; spans share it
}

func (i item) size() int { return len(i.json) + itemBytes }

// receipt says how many items of a request were rejected, and why.
type receipt struct {
	rejected int
	reason   string
}

// sender is the bounded queue between callers and the daemon, and the goroutine that empties it.
type sender struct {
	deliver      func(context.Context, []item) (receipt, *DaemonError) // items of one kind
	maxBytes     int
	due, hurried chan struct{}
	stop         context.CancelFunc

	mu                                 sync.Mutex
	queue                              []item
	bytes                              int // of the queue and of the batch in flight
	accepted, sent, failed, overflowed int
	flushUntil                         int
	closing, abandoned                 bool
	progress                           chan struct{} // closed and replaced when items are settled
}

func startSender(deliver func(context.Context, []item) (receipt, *DaemonError), maxBytes int) *sender {
	ctx, stop := context.WithCancel(context.Background())
	s := &sender{
		deliver: deliver, maxBytes: maxBytes, stop: stop,
		due: make(chan struct{}, 1), hurried: make(chan struct{}, 1), progress: make(chan struct{}),
	}
	go s.run(ctx)
	return s
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (s *sender) put(i item) {
	s.mu.Lock()
	closing, fits := s.closing, s.bytes+i.size() <= s.maxBytes
	if fits && !closing {
		s.queue = append(s.queue, i)
		s.accepted++
		s.bytes += i.size()
		s.nudgeIfDue()
	} else {
		s.overflowed++
	}
	s.mu.Unlock()
	if !fits {
		warn("the queue is full, so signals are dropped; mcpd.Stats counts them")
	}
}

func (s *sender) settled() int { return s.sent + s.failed }

func (s *sender) nudgeIfDue() {
	if len(s.queue) >= batchItems || s.bytes >= batchBytes || s.settled() < s.flushUntil {
		nudge(s.due)
	}
}

func (s *sender) counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Counts{Sent: s.sent, Dropped: s.failed + s.overflowed, Queued: s.accepted - s.settled()}
}

func (s *sender) flush(ctx context.Context) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	failed, until := s.failed, s.accepted
	s.flushUntil = until
	if s.settled() < until {
		nudge(s.due)
		nudge(s.hurried)
	}
	for s.settled() < until && ctx.Err() == nil {
		progress := s.progress
		s.mu.Unlock()
		select {
		case <-progress:
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
	return s.settled() >= until && s.failed == failed
}

// close is a flush that leaves nothing behind, and does not wait for a daemon that is down.
func (s *sender) close(ctx context.Context) bool {
	s.mu.Lock()
	s.closing = true
	s.mu.Unlock()
	defer s.abandon("the daemon did not take them in time")
	return s.flush(ctx)
}

func (s *sender) isClosing() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closing
}

func (s *sender) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.due:
		case <-time.After(linger):
		}
		for _, items := range s.take() {
			s.send(ctx, items)
		}
	}
}

// take removes a request's worth of items from the queue, and parts them by kind.
func (s *sender) take() map[string][]item {
	s.mu.Lock()
	defer s.mu.Unlock()
	byKind := map[string][]item{}
	count := 0
	for size := 0; count < min(len(s.queue), batchItems) && size < batchBytes; count++ {
		next := s.queue[count]
		byKind[next.kind] = append(byKind[next.kind], next)
		size += next.size()
	}
	s.queue = slices.Delete(s.queue, 0, count)
	return byKind
}

func (s *sender) send(ctx context.Context, items []item) {
	for failures := 0; ctx.Err() == nil; failures++ {
		lastTry := s.isClosing()
		answer, failure := s.deliver(ctx, items)
		switch {
		case ctx.Err() != nil:
		case failure == nil:
			s.settle(items, answer)
			return
		case failure.Status == 413 && len(items) > 1:
			s.send(ctx, items[:len(items)/2])
			s.send(ctx, items[len(items)/2:])
			return
		case !failure.Transient():
			s.settle(items, receipt{len(items), failure.Message})
			return
		case lastTry && failure.RetryAfter == 0:
			s.abandon(failure.Message)
		default:
			warn("trying again", "error", failure.Message)
			s.rest(ctx, failure.RetryAfter, failures)
		}
	}
}

// rest lets a flush cut short our own pause, but not the one that the daemon asked for.
func (s *sender) rest(ctx context.Context, asked time.Duration, failures int) {
	if asked > 0 {
		pause(ctx, asked)
		return
	}
	select {
	case <-time.After(backoff(failures)):
	case <-s.hurried:
	case <-ctx.Done():
	}
}

func (s *sender) settle(items []item, answer receipt) {
	rejected := min(answer.rejected, len(items))
	if rejected > 0 {
		warn("signals were not stored", "count", rejected, "reason", answer.reason)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.abandoned {
		return
	}
	s.sent += len(items) - rejected
	s.failed += rejected
	for _, i := range items {
		s.bytes -= i.size()
	}
	s.nudgeIfDue()
	s.announce()
}

func (s *sender) abandon(reason string) {
	s.stop()
	if lost := s.counts().Queued; lost > 0 {
		warn("signals were not sent", "count", lost, "reason", reason)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failed, s.queue, s.abandoned = s.accepted-s.sent, nil, true
	s.announce()
}

func (s *sender) announce() {
	close(s.progress)
	s.progress = make(chan struct{})
}
