package sqlstore

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
)

const (
	queueLength = 4096
	// groupWeight is how many signals may join one commit, which bounds the wait of the first.
	groupWeight   = 8192
	longestLinger = 200 * time.Millisecond
	mostTries     = 5
	restAfter     = 2 * time.Second
)

// job is one caller's write. Jobs run in the order in which they were queued.
type job struct {
	weight int
	alone  bool          // it removes, so no other daemon may write to its project meanwhile
	ready  chan struct{} // closed when apply may run
	apply  func(*writeTx) error
	undo   func() // runs if the job's transaction fails, before any later job
	done   chan error
}

func newJob(weight int, apply func(*writeTx) error) *job {
	return &job{weight: weight, ready: make(chan struct{}), apply: apply, undo: func() {}, done: make(chan error, 1)}
}

// writer owns the write connection. Jobs that wait together share one commit, and so one sync.
type writer struct {
	db      *database
	stopped chan struct{}

	mu       sync.Mutex // orders the queue, and with it the claims on holdings
	queue    chan *job
	closed   bool
	holdings holdingsCache

	taken atomic.Int64 // jobs so far

	// Much of a commit's cost is fixed. So it lingers until as many jobs have come as were about during the last, and a lone caller never waits.
	expected    int
	lingerUntil time.Time
}

func startWriter(db *database) *writer {
	w := &writer{db: db, queue: make(chan *job, queueLength), stopped: make(chan struct{})}
	go w.run()
	return w
}

// enqueue takes j's place in line, and calls claim before any other job can take one.
func (w *writer) enqueue(j *job, claim func()) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return fault.Busy("the store is closing", nil)
	}
	if len(w.queue) == cap(w.queue) {
		return fault.Busy("the write queue is full", nil)
	}
	claim()
	w.taken.Add(1)
	w.queue <- j
	return nil
}

// do runs work in its turn, in a transaction of its own that has the project to itself. It may run twice.
func (w *writer) do(project string, work func(*writeTx) error) error {
	j := newJob(groupWeight, func(tx *writeTx) error {
		if err := tx.enter(project); err != nil {
			return err
		}
		return work(tx)
	})
	j.alone = true
	close(j.ready)
	if err := w.enqueue(j, func() {}); err != nil {
		return err
	}
	return <-j.done
}

func (w *writer) stop() {
	w.mu.Lock()
	if !w.closed {
		w.closed = true
		close(w.queue)
	}
	w.mu.Unlock()
	<-w.stopped
}

func (w *writer) run() {
	defer close(w.stopped)
	for next := <-w.queue; next != nil; {
		<-next.ready
		if next = w.commitFrom(next); next == nil {
			next = w.await()
		}
	}
}

// await returns the next job, or nil once the queue is closed.
func (w *writer) await() *job {
	select {
	case next := <-w.queue:
		return next
	case <-time.After(restAfter):
		w.db.rest(context.Background(), w.db)
		return <-w.queue
	}
}

// gather returns a job with those behind it that can share its commit, and one that it took from the queue but left for the next.
func (w *writer) gather(head *job) (group []*job, left *job) {
	group = []*job{head}
	timeUp := time.After(time.Until(w.lingerUntil))
	for weight := head.weight; weight < groupWeight; weight += left.weight {
		if len(w.queue) == 0 && len(group) >= w.expected {
			break
		}
		if len(w.queue) > 0 {
			left = <-w.queue
		} else {
			select {
			case left = <-w.queue:
			case <-timeUp:
				left = nil
			}
		}
		if left == nil || weight+left.weight > groupWeight {
			return group, left
		}
		<-left.ready
		group = append(group, left)
	}
	return group, nil
}

func (w *writer) commitFrom(head *job) (left *job) {
	group, left := w.gather(head)
	began := time.Now()
	err := w.commit(group, head.alone)
	for try := 1; try < mostTries && w.db.lostRace(err); try++ {
		err = w.commit(group, true)
	}
	if err != nil && !fault.Is(err, fault.Unavailable) {
		err = fault.Busy("the store cannot be written to", err)
	}
	if !head.alone {
		w.expected, w.lingerUntil = len(group)+len(w.queue), time.Now().Add(min(2*time.Since(began), longestLinger))
	}
	for _, j := range group {
		j.done <- err
	}
	return left
}

func (w *writer) commit(group []*job, alone bool) error {
	// A caller that gives up cannot cancel the work of the others.
	err := w.db.write(context.Background(), func(s *session) error {
		tx := newWriteTx(s, alone)
		for _, j := range group {
			if err := j.apply(tx); err != nil {
				return err
			}
		}
		return tx.finish()
	})
	for i := 0; i < len(group) && err != nil; i++ {
		group[i].undo()
	}
	return err
}
