// Package mcpd records LLM agents in mcpd, and works on its durable runs.
package mcpd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const (
	defaultPatience = 5 * time.Second
	maxAttributes   = 10_000 // OpenTelemetry's 128 would leave the usage out of a span that lists a long conversation
	maxOrigins      = 1000
)

// Settings may all be left out.
type Settings struct {
	Connection
	// CapturePayloads, if false, keeps inputs and outputs in this process. By default MCPD_CAPTURE_PAYLOADS, else true.
	CapturePayloads                   *bool
	ServiceName, Environment, Release string
	// MaxQueueBytes is by default 32 MiB. What does not fit is dropped and counted.
	MaxQueueBytes int
	// TracerProvider is the one to join: by default the global one, which mcpd becomes if there is none.
	TracerProvider *sdktrace.TracerProvider
}

type recorder struct {
	settings Settings
	captures bool
	daemon   *daemon
	sender   *sender
	tracer   trace.Tracer
	stopped  atomic.Bool

	mu      sync.Mutex
	origins map[origin]string
}

type origin struct {
	resource                *resource.Resource
	scope, version, project string
}

var (
	latest atomic.Pointer[recorder]
	joined sync.Map // of providers that have the processor
)

func activeRecorder() *recorder {
	if r := latest.Load(); r != nil && !r.stopped.Load() {
		return r
	}
	return nil
}

// Init starts recording. A bad setting is an error here, and nothing later is.
func Init(settings Settings) error {
	d, err := newDaemon(settings.Connection)
	if err != nil {
		return err
	}
	if settings.MaxQueueBytes < 0 {
		return errors.New("MaxQueueBytes must not be negative")
	}
	provider := settings.TracerProvider
	if provider == nil {
		provider = globalProvider()
	}
	if _, has := joined.LoadOrStore(provider, true); !has {
		provider.RegisterSpanProcessor(processor{})
	}
	r := &recorder{settings: settings, captures: captures(settings.CapturePayloads), daemon: d, tracer: provider.Tracer("mcpd"), origins: map[origin]string{}}
	r.sender = startSender(r.deliver, cmp.Or(settings.MaxQueueBytes, 32<<20))
	Shutdown(context.Background())
	latest.Store(r)
	return nil
}

// Flush waits for what is queued to be sent, and reports whether all of it was stored in time:
// by the deadline of ctx, or in five seconds if it has none.
func Flush(ctx context.Context) bool {
	ctx, cancel := withPatience(ctx)
	defer cancel()
	r := latest.Load()
	return r == nil || r.sender.flush(ctx)
}

// Shutdown flushes and stops recording. Go has no hook at exit, so defer it in main.
func Shutdown(ctx context.Context) bool {
	ctx, cancel := withPatience(ctx)
	defer cancel()
	r := latest.Load()
	if r == nil {
		return true
	}
	r.stopped.Store(true)
	return r.sender.close(ctx)
}

// withPatience ignores a cancellation, since a program that a signal stops still has its last spans to send.
func withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, has := ctx.Deadline()
	if !has {
		deadline = time.Now().Add(defaultPatience)
	}
	return context.WithDeadline(context.WithoutCancel(ctx), deadline)
}

// Stats counts what this process has recorded since Init.
func Stats() Counts {
	if r := latest.Load(); r != nil {
		return r.sender.counts()
	}
	return Counts{}
}

// connect gives a daemon with these settings, else those of Init, else the environment's.
func connect(given Connection) (*daemon, error) {
	if r := latest.Load(); r != nil {
		base := r.settings.Connection
		given = Connection{cmp.Or(given.Endpoint, base.Endpoint), cmp.Or(given.APIKey, base.APIKey), cmp.Or(given.Project, base.Project)}
	}
	return newDaemon(given)
}

func captures(setting *bool) bool {
	if setting != nil {
		return *setting
	}
	switch strings.ToLower(strings.TrimSpace(os.Getenv("MCPD_CAPTURE_PAYLOADS"))) {
	case "", "true", "1":
		return true
	case "false", "0":
	default:
		warn("MCPD_CAPTURE_PAYLOADS is neither true nor false, so payloads are withheld")
	}
	return false
}

func globalProvider() *sdktrace.TracerProvider {
	if provider, ok := otel.GetTracerProvider().(*sdktrace.TracerProvider); ok {
		return provider
	}
	limits := sdktrace.NewSpanLimits()
	limits.AttributeCountLimit = maxAttributes
	provider := sdktrace.NewTracerProvider(sdktrace.WithRawSpanLimits(limits))
	otel.SetTracerProvider(provider)
	if len(otel.GetTextMapPropagator().Fields()) == 0 {
		otel.SetTextMapPropagator(propagation.TraceContext{})
	}
	return provider
}

// processor joins OpenTelemetry to the queue of whichever recorder is active.
type processor struct{}

func (processor) OnStart(parent context.Context, span sdktrace.ReadWriteSpan) {
	for name, id := range idsIn(parent) {
		span.SetAttributes(attribute.String("mcpd."+name, id))
	}
}

func (processor) OnEnd(span sdktrace.ReadOnlySpan) {
	if r := activeRecorder(); r != nil {
		r.add(span)
	}
}

func (processor) ForceFlush(ctx context.Context) error {
	if !Flush(ctx) {
		return errors.New("mcpd: not every signal was stored")
	}
	return nil
}

func (p processor) Shutdown(ctx context.Context) error { return p.ForceFlush(ctx) }

// ownAttributes holds the fields of mcpd's spans while they end. They pass by OpenTelemetry, so that no other exporter gets them unredacted.
var ownAttributes sync.Map

func (r *recorder) add(span sdktrace.ReadOnlySpan) {
	stored, _ := ownAttributes.Load(span.SpanContext().SpanID())
	own, _ := stored.([]attribute.KeyValue)
	whole, project := r.captures, ""
	all := slices.Concat(span.Attributes(), own)
	attributes := all[:0]
	for _, a := range all {
		switch a.Key {
		case captureAttribute:
			whole = a.Value.Type() == attribute.BOOL && a.Value.AsBool()
		case "mcpd.project":
			project = a.Value.AsString()
		default:
			attributes = append(attributes, a)
		}
	}
	r.sender.put(item{kind: "spans", json: encodeSpan(span, attributes, whole), origin: r.origin(span, project)})
}

func (r *recorder) origin(span sdktrace.ReadOnlySpan, project string) string {
	scope := span.InstrumentationScope()
	key := origin{span.Resource(), scope.Name, scope.Version, project}
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.origins[key]; ok {
		return known
	}
	if len(r.origins) >= maxOrigins {
		clear(r.origins)
	}
	attributes := span.Resource().Attributes()
	for name, value := range map[string]string{
		"service.name": r.settings.ServiceName, "deployment.environment.name": r.settings.Environment,
		"mcpd.release": r.settings.Release, "mcpd.project": project,
	} {
		if value != "" {
			attributes = append(attributes, attribute.String(name, value))
		}
	}
	// A resource can hold a payload too: the command line.
	r.origins[key] = encodeOrigin(resource.NewSchemaless(attributes...).Attributes(), scope, r.captures)
	return r.origins[key]
}

func (r *recorder) deliver(ctx context.Context, items []item) (receipt, *DaemonError) {
	if items[0].kind == "spans" {
		var answer struct {
			PartialSuccess struct {
				RejectedSpans int `json:",string"`
				ErrorMessage  string
			}
		}
		failure := r.daemon.send(ctx, request{path: r.daemon.inProject(ctx, "/v1/traces"), body: encodeRequest(items)}, &answer)
		return receipt{answer.PartialSuccess.RejectedSpans, answer.PartialSuccess.ErrorMessage}, failure
	}
	var answer struct {
		RejectedCount int `json:"rejected_count"`
		Rejected      []struct{ Reason string }
	}
	body := append(appendItems(fmt.Appendf(nil, `{"%s":[`, items[0].kind), items), "]}"...)
	failure := r.daemon.send(ctx, request{path: r.daemon.inProject(ctx, "/v1/ingest"), body: body}, &answer)
	if len(answer.Rejected) == 0 {
		return receipt{}, failure
	}
	return receipt{answer.RejectedCount, answer.Rejected[0].Reason}, failure
}
