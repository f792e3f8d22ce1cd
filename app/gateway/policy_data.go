package gateway

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

var errPolicyDataStale = refusal.New(refusal.PolicyDataStale, "the server has not taken the current policy data; try again later")

func (s *server) lacksPolicyData() bool { return s.Manifest && s.acknowledged.Load() < s.dataRevision }

func (l line) ensurePolicyData(ctx context.Context) error {
	if !l.server.lacksPolicyData() {
		return nil
	}
	return l.postPolicyData(ctx)
}

func (l line) postPolicyData(ctx context.Context) error {
	s, overrides := l.server, value.Array{}
	for _, o := range s.overrides {
		overrides = append(overrides, value.Object{{Key: "id", Value: value.String(o.ID)}, {Key: "text", Value: value.String(o.Text)}})
	}
	data := value.Object{
		{Key: "revision", Value: value.Int(s.dataRevision)}, {Key: "policies_hash", Value: value.String(s.policiesHash)},
		{Key: "scope_mapping", Value: s.Scopes.Value()}, {Key: "allowed_clients", Value: mcp.List(l.AllowedClients)}, {Key: "overrides", Value: overrides},
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	a, err := l.ownLine(s).request(ctx, identity.UsePolicyData, ports.UpstreamRequest{Method: "POST", Path: upstream.PolicyDataPath, Body: value.Append(nil, data)})
	if refusal.Is(err, refusal.ServerUnavailable) {
		return errPolicyDataStale
	}
	if err != nil {
		return err
	}
	if a.Close(); a.Status() != 204 {
		return errPolicyDataStale
	}
	s.acknowledged.Store(s.dataRevision)
	return nil
}
