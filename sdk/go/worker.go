package mcpd

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// A claim is never broken off, since the daemon might still give it a task. So it is short, and a stop waits for it.
	claimWait  = 2 * time.Second
	maxClaimed = 100
)

// Worker does the tasks of durable runs.
type Worker struct {
	Connection                  // what is empty comes from Init, else from the environment
	Tasks       map[string]Task // by name
	Queue       string          // by default "default"
	Concurrency int             // how many tasks run at once; by default 4
	Lease       time.Duration   // how long a task stays this worker's without a heartbeat; by default 30 seconds
}

// Run works until ctx ends, and then waits for the tasks that have begun.
// It outlasts a daemon that is down, and returns a *DaemonError if the daemon refuses it.
func (w Worker) Run(ctx context.Context) error {
	if len(w.Tasks) == 0 {
		return errors.New("a worker needs a task")
	}
	if w.Concurrency < 0 {
		return errors.New("a worker's concurrency must not be negative")
	}
	d, err := connect(w.Connection)
	if err != nil {
		return err
	}
	w.Lease = cmp.Or(w.Lease, 30*time.Second)
	lasting := context.WithoutCancel(ctx)
	slots, freed := make(chan struct{}, cmp.Or(w.Concurrency, 4)), make(chan struct{}, 1)
	var running sync.WaitGroup
	defer Flush(lasting)
	defer running.Wait()
	for failures := 0; ctx.Err() == nil; {
		if len(slots) == cap(slots) {
			<-freed
			continue
		}
		leases, failure := w.claim(lasting, d, cap(slots)-len(slots))
		if failure != nil {
			if !failure.Transient() && failure.Status != 500 {
				return failure
			}
			warn("the worker will try again", "error", failure.Message)
			pause(ctx, cmp.Or(failure.RetryAfter, backoff(failures)))
			failures++
			continue
		}
		failures = 0
		for _, l := range leases {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots; nudge(freed) }()
				attempt{d, l, w.Lease}.run(lasting, w.Tasks[l.Task])
			})
		}
	}
	return nil
}

func (w Worker) claim(ctx context.Context, d *daemon, free int) ([]lease, *DaemonError) {
	body := object{
		"queue": cmp.Or(w.Queue, "default"), "tasks": slices.Sorted(maps.Keys(w.Tasks)), "max": min(free, maxClaimed),
		"project": d.project, "wait_ms": claimWait.Milliseconds(), "lease_ms": w.Lease.Milliseconds(),
	}
	var answer struct{ Leases []lease }
	failure := d.send(ctx, request{path: "/v1/api/steps/claim", body: marshal(body)}, &answer)
	return answer.Leases, failure
}
