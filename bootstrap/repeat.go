package bootstrap

import (
	"context"
	"time"

	"go.uber.org/fx"
)

// repeat runs a job at start-up and then at each interval. Stopping cancels it, and waits.
func repeat(life fx.Lifecycle, interval time.Duration, job func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	life.Append(fx.StartStopHook(func() {
		go func() {
			defer close(done)
			for ticks := time.Tick(interval); ctx.Err() == nil; {
				job(ctx)
				select {
				case <-ticks:
				case <-ctx.Done():
				}
			}
		}()
	}, func() {
		cancel()
		<-done
	}))
}
