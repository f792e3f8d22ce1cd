package gateway

import (
	"context"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
)

// Servers lists them. Here and below, what is returned must not be changed.
func (g *Gateway) Servers(ctx context.Context) (servers []*upstream.Server, _ error) {
	state, err := g.current(ctx)
	for _, system := range state.systems {
		servers = append(servers, state.servers[system].Server)
	}
	return servers, err
}

// Server returns one.
func (g *Gateway) Server(ctx context.Context, system string) (*upstream.Server, error) {
	s, err := g.server(ctx, system)
	if err != nil {
		return nil, err
	}
	return s.Server, nil
}

func (g *Gateway) server(ctx context.Context, system string) (*server, error) {
	state, err := g.current(ctx)
	if err == nil && state.servers[system] == nil {
		err = upstream.ErrNoServer
	}
	return state.servers[system], err
}

// AddServer only connects, to read the certificate.
func (g *Gateway) AddServer(ctx context.Context, system, url string, manifest bool) (*upstream.Server, error) {
	if err := upstream.CheckSystem(system); err != nil {
		return nil, err
	}
	seen, err := g.Upstreams.Inspect(ctx, url)
	if err != nil {
		return nil, err
	}
	added := &upstream.Server{System: system, Endpoint: upstream.Endpoint{URL: url}, Manifest: manifest, Certificate: seen}
	revision, err := g.Registry.UpdateServer(ctx, system, func(old *upstream.Server) (*upstream.Server, error) {
		if old != nil {
			return nil, refusal.New(refusal.Conflict, "the system %s has a server already", system)
		}
		return added, nil
	})
	return added, g.publish(ctx, revision, err)
}

// MoveServer gives it a URL that needs a new approval.
func (g *Gateway) MoveServer(ctx context.Context, system, url string) (*upstream.Server, error) {
	if _, err := g.server(ctx, system); err != nil {
		return nil, err
	}
	seen, err := g.Upstreams.Inspect(ctx, url)
	if err != nil {
		return nil, err
	}
	return g.change(ctx, system, func(s *upstream.Server) error {
		s.Move(url, seen)
		return nil
	})
}

// DeleteServer deletes all that was approved for it.
func (g *Gateway) DeleteServer(ctx context.Context, system string) error {
	revision, err := g.Registry.UpdateServer(ctx, system, func(old *upstream.Server) (*upstream.Server, error) {
		if old == nil {
			return nil, upstream.ErrNoServer
		}
		return nil, nil
	})
	return g.publish(ctx, revision, err)
}

// ApproveConnection judges the trust against the certificate that the server presents now or, if it
// cannot be reached, last presented. Then it reads the server.
func (g *Gateway) ApproveConnection(ctx context.Context, admin identity.User, system string, trust upstream.Trust, fingerprint string) (*upstream.Server, error) {
	s, err := g.server(ctx, system)
	if err != nil {
		return nil, err
	}
	if seen, unreachable := g.Upstreams.Inspect(ctx, s.Endpoint.URL); unreachable == nil {
		err = g.sawCertificate(ctx, s, seen)
	}
	if err == nil {
		_, err = g.change(ctx, system, func(record *upstream.Server) error {
			if record.Endpoint.URL != s.Endpoint.URL {
				return refusal.New(refusal.Conflict, "the server's URL has just changed; read it again")
			}
			return record.ApproveConnection(trust, fingerprint)
		})
	}
	if err != nil {
		return nil, err
	}
	return g.Refresh(ctx, system, admin)
}

// ApproveTools approves all or none. To lower a risk takes fresh MFA.
func (g *Gateway) ApproveTools(ctx context.Context, admin identity.User, system string, approvals []upstream.Approval) (*upstream.Server, error) {
	return g.change(ctx, system, func(s *upstream.Server) error {
		return s.ApproveTools(approvals, func() error { return identity.FreshMFA.Check(admin, g.Now()) })
	})
}

// DraftPolicies leaves the approved ones in force.
func (g *Gateway) DraftPolicies(ctx context.Context, system, text string) (*upstream.Server, error) {
	_, invalid := g.Compiler.Compile(text, "")
	return g.change(ctx, system, func(s *upstream.Server) error {
		if s.Manifest {
			return refusal.New(refusal.Conflict, "a manifest server proposes its own policies; narrow them with an override")
		}
		s.Propose(text)
		return invalid
	})
}

// ApprovePolicies puts in force the pending text that has the hash.
func (g *Gateway) ApprovePolicies(ctx context.Context, system, hash string) (*upstream.Server, error) {
	return g.change(ctx, system, func(s *upstream.Server) error { return s.ApprovePolicies(hash) })
}

// SaveScopeMapping replaces it.
func (g *Gateway) SaveScopeMapping(ctx context.Context, system string, mapping policy.ScopeMapping) (*upstream.Server, error) {
	return g.change(ctx, system, func(s *upstream.Server) error { return s.MapScopes(mapping) })
}

// Disable sets the kill switch of a server or, with a name, of one tool. Its running calls are cancelled.
func (g *Gateway) Disable(ctx context.Context, system, name, reason string) (*tool.KillSwitch, error) {
	killed := &tool.KillSwitch{Reason: reason, At: g.Now().UTC()}
	_, err := g.change(ctx, system, func(s *upstream.Server) error { return s.SetKillSwitch(name, killed) })
	return killed, err
}

// Enable lifts it.
func (g *Gateway) Enable(ctx context.Context, system, name string) error {
	_, err := g.change(ctx, system, func(s *upstream.Server) error { return s.SetKillSwitch(name, nil) })
	return err
}
