package gateway

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
)

// tendEvery is how soon a server's word of a change is acted on, and so how often at most.
const tendEvery = 250 * time.Millisecond

// TendServers keeps each approved server read and supplied with policy data, until Close. Each has a goroutine, so a slow one delays no other.
func (g *Gateway) TendServers() {
	g.background.Go(func() {
		tended := jobs{}
		defer tended.keep(g.life, nil)
		for {
			state, wanted := g.approvals.latest.Load(), map[string]job{}
			for system, s := range state.servers {
				if s.Endpoint.Trust != "" && !s.IsKilled("") {
					wanted[system] = job{run: func(ctx context.Context) { g.tend(ctx, system) }}
					if s.Offer.Says("tools", "listChanged") {
						wanted["watch "+system] = job{s.Endpoint, func(ctx context.Context) { g.watch(ctx, system) }}
					}
				}
			}
			tended.keep(g.life, wanted)
			select {
			case <-state.replaced:
			case <-g.life.Done():
				return
			}
		}
	})
}

func (g *Gateway) tend(ctx context.Context, system string) {
	var refreshedAt time.Time
	var posted int64
	for pause(ctx, tendEvery) {
		s := g.approvals.latest.Load().servers[system]
		if s == nil {
			continue
		}
		at := s.readAt.Load()
		if refreshedAt.IsZero() && at != nil {
			refreshedAt = *at // by its approval
		}
		// Where credentials are per user, word of a change stands until a caller comes, and is no reason to look again.
		if g.Now().Sub(refreshedAt) >= g.RefreshInterval || s.mustBeRead() && g.canRead(ctx, system) {
			refreshedAt = g.Now()
			if _, err := g.Refresh(ctx, system, identity.Itself); err != nil && ctx.Err() == nil {
				g.Log.Warn("a server could not be refreshed", zap.String("system", system), zap.Error(err))
			}
		} else if s.lacksPolicyData() && posted != s.dataRevision {
			posted = s.dataRevision
			_ = g.ownLine(s).postPolicyData(ctx) // the next call tries again
		}
	}
}

func (g *Gateway) canRead(ctx context.Context, system string) bool {
	_, err := g.Broker.Resolve(ctx, identity.Itself.Sub, system)
	return err == nil
}

// watch listens for a server's word that its tools have changed, which the line itself notes.
func (g *Gateway) watch(ctx context.Context, system string) {
	persist(ctx, func() {
		s := g.approvals.latest.Load().servers[system]
		if s == nil {
			return
		}
		l := g.ownLine(s)
		var err error
		if l.credential, err = g.Broker.Resolve(ctx, identity.Itself.Sub, system); err == nil {
			// A change before the stream was open would otherwise wait for the next interval.
			l.follow(ctx, mcp.Interests{Tools: true}, func() { s.toolsChanged.Store(true) }, func(mcp.Message) {})
		}
	})
}
