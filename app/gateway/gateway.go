// Package gateway decides each MCP request from the user's token and what administrators approved, and sends on those that pass.
package gateway

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

// Settings are the operator's choices.
type Settings struct {
	PublicURL       string
	Version         string
	AllowedClients  []string
	Projects        []string // all that the gateway writes to
	CallsPerMinute  int      // 0 is no limit
	CallTimeout     time.Duration
	RefreshInterval time.Duration
	HasReplicas     bool // or may have
}

// Parts are what the gateway works with.
type Parts struct {
	Registry   ports.Registry
	Shared     ports.Shared
	Verifier   ports.TokenVerifier
	Signer     ports.TokenSigner
	Compiler   ports.PolicyCompiler
	Upstreams  ports.Upstreams
	Broker     ports.Broker
	Cipher     ports.Cipher // for what waits in Shared
	Journal    ports.Journal
	Recordings ports.Recordings
	Meter      ports.GatewayMeter
	Log        *zap.Logger
	Now        func() time.Time
	NewID      func(bytes int) string // random, in hex
}

// Gateway is one replica. Its use cases share the approvals that it holds in memory, and the work that is running.
type Gateway struct {
	Settings
	Parts

	approvals approvals
	running   running

	life       context.Context // of the work that no request waits for
	end        context.CancelFunc
	background sync.WaitGroup
}

var errStopping = errors.New("the gateway is stopping")

// New returns a gateway that refuses every call until its first CheckRegistry.
func New(settings Settings, parts Parts) *Gateway {
	g := &Gateway{Settings: settings, Parts: parts}
	g.running = running{activities: map[*activity]bool{}, streams: map[string]int{}, calls: map[share]int{}, unrecorded: map[string]int{}}
	g.life, g.end = context.WithCancel(context.Background())
	g.approvals.latest.Store(&state{replaced: make(chan struct{})})
	g.Shared.Subscribe(g.running.receive)
	return g
}

// EndStreams ends the streams that only listen, so that a shutdown waits for calls alone.
func (g *Gateway) EndStreams() {
	g.running.closed.Store(true)
	g.running.stop(errStopping, func(a *activity) bool { return a.listens })
}

// Close cancels all that still runs, and waits for the gateway's own work.
func (g *Gateway) Close(ctx context.Context) error {
	g.running.stop(errStopping, func(*activity) bool { return true })
	err := g.running.awaitRecords(ctx, "")
	g.end()
	g.background.Wait()
	return err
}

// inPassing does a short job that nobody waits for.
func (g *Gateway) inPassing(job func(context.Context)) {
	g.background.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		job(ctx)
	})
}

func (g *Gateway) implementation() value.Object {
	return value.Object{{Key: "name", Value: value.String("mcpd-gateway")}, {Key: "version", Value: value.String(g.Version)}}
}

func (g *Gateway) portalURL(path string) value.String {
	return value.String(g.PublicURL + "/portal/" + path)
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
