// Package forward sends stored, redacted spans, logs and metrics on to another OTLP/HTTP endpoint.
package forward

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Config says where to forward to.
type Config struct {
	URL    string // the OTLP/HTTP base; one that ends in /v1/traces means its base
	Header http.Header
	Meter  ports.ForwardMeter // required
	Log    *zap.Logger
}

// Forwarder is a ports.Forwarder and a ports.DerivedEraser. It is safe for concurrent use.
type Forwarder struct {
	queue   *queue
	target  *target
	log     *zap.Logger
	abort   context.CancelFunc
	senders sync.WaitGroup
}

var (
	_ ports.Forwarder     = (*Forwarder)(nil)
	_ ports.DerivedEraser = (*Forwarder)(nil)
)

// New starts a Forwarder, which the caller must Close. Its errors quote neither the URL nor a header.
func New(config Config) (*Forwarder, error) {
	return start(config, http.DefaultTransport.(*http.Transport).Clone())
}

func start(config Config, transport http.RoundTripper) (*Forwarder, error) {
	target, err := newTarget(config.URL, config.Header, transport)
	if err != nil {
		return nil, err
	}
	ctx, abort := context.WithCancel(context.Background())
	log := cmp.Or(config.Log, zap.NewNop()).With(zap.String("target", target.base.Host))
	f := &Forwarder{queue: newQueue(config.Meter), target: target, log: log, abort: abort}
	warnings := newWarnings(log)
	for _, service := range services { // one sender each, so that a target's trouble with metrics holds up no span
		s := newSender(service, f.queue, target, warnings)
		f.senders.Go(func() { s.run(ctx) })
	}
	return f, nil
}

// Forward queues the batch's spans, logs and metrics, which must not change afterwards. It never waits.
func (f *Forwarder) Forward(project tenancy.Project, batch redaction.Batch) {
	f.queue.add(entriesOf(project, batch))
}

// EraseDerived drops the covered signals that have not been delivered. It never waits and never fails.
func (f *Forwarder) EraseDerived(_ context.Context, project tenancy.Project, target erasure.Target) error {
	f.queue.erase(project, erasure.Target{
		Identifiers: slices.Clone(target.Identifiers), TraceIDs: maps.Clone(target.TraceIDs), SpanIDs: maps.Clone(target.SpanIDs),
	})
	return nil
}

// Close sends what it can until ctx ends. The rest is counted and logged, and is no error.
func (f *Forwarder) Close(ctx context.Context) error {
	f.queue.close()
	defer context.AfterFunc(ctx, f.abort)()
	f.senders.Wait()
	f.abort()
	f.target.client.CloseIdleConnections()
	if left := f.queue.abandon(); left > 0 {
		f.log.Warn("stopped with signals that were not forwarded", zap.Int("signals", left))
	}
	return nil
}
