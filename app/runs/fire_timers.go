package runs

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

const (
	// lookout is how often a job looks for what other daemons have left, and how long it rests after a failure.
	lookout     = time.Second
	dueBatch    = 1000
	ticksAtOnce = 16 // they share commits
)

// FireTimers ends sleeps, waits, pauses and leases when they are due. Timers are rows of the
// store and take no memory, and it is safe to run on every replica at once.
type FireTimers struct {
	engine Engine
	timers ports.RunTimers
	log    *zap.Logger

	alarm  atomic.Pointer[time.Time] // when it will look again; nil while it looks
	sooner chan struct{}
}

// NewFireTimers returns a job that Run starts.
func NewFireTimers(engine Engine, timers ports.RunTimers, log *zap.Logger) *FireTimers {
	return &FireTimers{engine: engine, timers: timers, log: log, sooner: make(chan struct{}, 1)}
}

// Hear takes a store's news.
func (uc *FireTimers) Hear(news run.News) {
	if news.Due.IsZero() {
		return
	}
	if alarm := uc.alarm.Load(); alarm == nil || news.Due.Before(*alarm) {
		nudge(uc.sooner)
	}
}

// Run works until ctx ends.
func (uc *FireTimers) Run(ctx context.Context) {
	for ctx.Err() == nil {
		uc.alarm.Store(nil)
		next, err := uc.Fire(ctx)
		now := uc.engine.Now()
		if err != nil && ctx.Err() == nil {
			uc.log.Error("the timers of runs failed, and will be tried again", zap.Error(fault.Cause(err)))
		}
		if err != nil || next.IsZero() || next.Sub(now) > lookout {
			next = now.Add(lookout)
		}
		uc.alarm.Store(&next)
		select {
		case <-time.After(next.Sub(now)):
		case <-uc.sooner:
		case <-ctx.Done():
		}
	}
}

// Fire does a batch of what is due, and says when to call it again: zero for no reason to. One run's failure stops no other.
func (uc *FireTimers) Fire(ctx context.Context) (next time.Time, err error) {
	now := uc.engine.Now()
	due, next, err := uc.timers.DueSteps(ctx, now, dueBatch)
	if err != nil || len(due) == 0 {
		return next, err
	}
	var ticks []*run.Tick
	byRun := map[string]*run.Tick{}
	for _, step := range due {
		if byRun[step.RunID] == nil {
			byRun[step.RunID] = &run.Tick{RunID: step.RunID}
			ticks = append(ticks, byRun[step.RunID])
		}
		byRun[step.RunID].Keys = append(byRun[step.RunID].Keys, step.Key)
	}
	var working sync.WaitGroup
	failures, places := make([]error, len(ticks)), make(chan struct{}, ticksAtOnce)
	for i, tick := range ticks {
		places <- struct{}{}
		working.Go(func() {
			_, failures[i] = uc.engine.Apply(ctx, tenancy.Everything(), *tick)
			<-places
		})
	}
	working.Wait()
	return now, cmp.Or(failures...)
}
