package gateway

import (
	"context"
	"time"
)

// job is work that goes on until it is stopped. It is started anew when its version differs.
type job struct {
	version any // comparable
	run     func(context.Context)
}

// jobs are those that are running, by name.
type jobs map[string]startedJob

type startedJob struct {
	version any
	stop    func() // waits for its end
}

// keep stops and starts jobs until just the wanted ones run.
func (running jobs) keep(ctx context.Context, wanted map[string]job) {
	for name, started := range running {
		if j, ok := wanted[name]; !ok || j.version != started.version {
			started.stop()
			delete(running, name)
		}
	}
	for name, j := range wanted {
		if _, ok := running[name]; !ok {
			ctx, cancel := context.WithCancel(ctx)
			done := make(chan struct{})
			running[name] = startedJob{j.version, func() { cancel(); <-done }}
			go func() {
				defer close(done)
				j.run(ctx)
			}()
		}
	}
}

// persist repeats an attempt until ctx ends, and waits longer while attempts end at once.
func persist(ctx context.Context, attempt func()) {
	const shortest, longest = time.Second, time.Minute
	for wait := shortest; ; wait = min(2*wait, longest) {
		began := time.Now()
		if attempt(); time.Since(began) > longest {
			wait = shortest
		}
		if !pause(ctx, wait) {
			return
		}
	}
}
