// Package journal writes the gateway's audit rows and spans in batches.
package journal

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
)

const (
	// queueBytes is small enough that a full queue is stored within about a second.
	queueBytes = 4 << 20
	// mostOfOne is all that one event counts for, so that one large result does not shut out everyone's calls while it is stored.
	mostOfOne = queueBytes / 4
	// linger lets a batch grow, since much of a commit's cost is fixed.
	linger     = 250 * time.Millisecond
	retryAfter = 500 * time.Millisecond
	roomWait   = time.Second
)

var errFull = errors.New("the gateway's audit rows and spans are not being stored as fast as they are made")

// Writer implements ports.Journal.
type Writer struct {
	Recordings     ports.Recordings
	Redactor       *redaction.Redactor
	Project        string
	ClientProjects map[string]string
	Log            *zap.Logger

	mu            sync.Mutex
	queue         []journal.Event
	size          int // of the queue and the batch that is being written
	noted, stored int64
	progress      chan struct{} // closed when a batch has been stored
	wake          chan struct{}
}

// Start writes until the function that it returns is called. That stores what is left, unless its context ends first.
func (w *Writer) Start() (stop func(context.Context) error) {
	w.progress, w.wake = make(chan struct{}), make(chan struct{}, 1)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { w.run(ctx) })
	return func(ctx context.Context) error {
		defer running.Wait()
		defer cancel()
		return w.Flush(ctx)
	}
}

// Note implements ports.Journal.
func (w *Writer) Note(event journal.Event) {
	event = event.Vetted(w.Redactor)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queue, w.size, w.noted = append(w.queue, event), w.size+min(event.Size(), mostOfOne), w.noted+1
	if len(w.queue) == 1 {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// Room implements ports.Journal.
func (w *Writer) Room(ctx context.Context) error {
	hasRoom := func() bool { return w.size < queueBytes }
	if holds, _ := w.look(hasRoom); holds {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, roomWait)
	defer cancel()
	if w.await(ctx, hasRoom) != nil {
		return errFull
	}
	return nil
}

// Flush implements ports.Journal.
func (w *Writer) Flush(ctx context.Context) error {
	w.mu.Lock()
	noted := w.noted
	w.mu.Unlock()
	return w.await(ctx, func() bool { return w.stored >= noted })
}

func (w *Writer) look(condition func() bool) (bool, <-chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return condition(), w.progress
}

func (w *Writer) await(ctx context.Context, condition func() bool) error {
	for {
		holds, progress := w.look(condition)
		if holds {
			return nil
		}
		select {
		case <-progress:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (w *Writer) run(ctx context.Context) {
	for due := time.After(0); ; {
		select {
		case <-w.wake:
		case <-ctx.Done():
			return
		}
		<-due
		due = time.After(linger)
		w.mu.Lock()
		batch, size := w.queue, w.size
		w.queue = nil
		w.mu.Unlock()

		if !w.write(ctx, batch) {
			w.Log.Error("stopped before the gateway's last audit rows and spans could be stored")
			return
		}
		w.mu.Lock()
		w.size, w.stored = w.size-size, w.stored+int64(len(batch))
		close(w.progress)
		w.progress = make(chan struct{})
		w.mu.Unlock()
	}
}

// write reports whether it stored the batch before ctx ended.
func (w *Writer) write(ctx context.Context, batch []journal.Event) bool {
	byProject := map[string][]journal.Event{}
	for _, event := range batch {
		project := cmp.Or(w.ClientProjects[event.Principal], w.Project)
		byProject[project] = append(byProject[project], event)
	}
	var writes sync.WaitGroup
	for project, events := range byProject {
		writes.Go(func() {
			w.insist(ctx, func() error { return w.Recordings.StoreAudit(ctx, project, w.entries(events)) })
		})
		writes.Go(func() {
			w.insist(ctx, func() error {
				if spans := spans(events); spans != nil { // made anew for each try, since ingest redacts in place
					return w.Recordings.StoreSpans(ctx, project, spans)
				}
				return nil
			})
		})
	}
	writes.Wait()
	return ctx.Err() == nil
}

func (w *Writer) insist(ctx context.Context, write func() error) {
	for tries, err := 0, write(); err != nil; tries, err = tries+1, write() {
		if tries%120 == 0 {
			w.Log.Error("the gateway's audit rows or spans cannot be stored; calls are refused once its queue is full", zap.Error(fault.Cause(err)))
		}
		select {
		case <-time.After(retryAfter):
		case <-ctx.Done():
			return
		}
	}
}

func (w *Writer) entries(events []journal.Event) []audit.Entry {
	entries := make([]audit.Entry, len(events))
	for i, event := range events {
		entries[i] = event.Entry(w.Redactor.Identifier(event.Sub))
	}
	return entries
}

func spans(events []journal.Event) (spans []signal.Signal) {
	for _, event := range events {
		if event.Call != nil {
			spans = append(spans, event.Span())
		}
	}
	return spans
}
