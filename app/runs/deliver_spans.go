package runs

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
)

// gathering lets the spans of quick steps share a commit of the trace store.
const gathering = 100 * time.Millisecond

// DeliverSpans moves spans from the outbox to the traces. One that a crash makes it deliver twice replaces itself.
type DeliverSpans struct {
	outbox ports.RunOutbox
	sink   ports.RunSpanSink
	log    *zap.Logger
	grown  chan struct{}
}

// NewDeliverSpans returns a job that Run starts.
func NewDeliverSpans(outbox ports.RunOutbox, sink ports.RunSpanSink, log *zap.Logger) *DeliverSpans {
	return &DeliverSpans{outbox: outbox, sink: sink, log: log, grown: make(chan struct{}, 1)}
}

// Hear takes a store's news.
func (uc *DeliverSpans) Hear(news run.News) {
	if news.Traced {
		nudge(uc.grown)
	}
}

// Run works until ctx ends.
func (uc *DeliverSpans) Run(ctx context.Context) {
	for ctx.Err() == nil {
		grown, rest := uc.grown, gathering
		if err := uc.Drain(ctx); err != nil && ctx.Err() == nil {
			uc.log.Error("the spans of runs could not be stored, and wait in their outbox", zap.Error(fault.Cause(err)))
			grown = nil
		}
		select {
		case <-grown:
		case <-time.After(lookout):
			rest = 0
		case <-ctx.Done():
		}
		select {
		case <-time.After(rest):
		case <-ctx.Done():
		}
	}
}

// Drain goes on until it has caught up with the outbox.
func (uc *DeliverSpans) Drain(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		more, err = uc.outbox.DrainOutbox(ctx, func(spans []*signal.Span) error { return uc.sink.IngestRunSpans(ctx, spans) })
	}
	return err
}
