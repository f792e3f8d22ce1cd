package gateway

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
)

var errNoOverride = refusal.New(refusal.NotFound, "no such override")

// Overrides lists them by id.
func (g *Gateway) Overrides(ctx context.Context) (overrides []policy.Override, _ error) {
	state, err := g.current(ctx)
	for _, id := range slices.Sorted(maps.Keys(state.overrides)) {
		overrides = append(overrides, state.overrides[id].Override)
	}
	return overrides, err
}

// SaveOverride adds one, or replaces one that exists. It is in force at once.
func (g *Gateway) SaveOverride(ctx context.Context, o policy.Override, replace bool) error {
	if err := o.CheckID(); err != nil {
		return err
	}
	if _, err := g.Compiler.Compile(o.Text, o.ID); err != nil {
		return err
	}
	if o.System != "" { // in an emergency, a misspelt name must not pass for a rule that holds
		if _, err := g.server(ctx, o.System); err != nil {
			return err
		}
	}
	revision, err := g.Registry.UpdateOverride(ctx, o.ID, func(old *policy.Override) (*policy.Override, error) {
		switch {
		case old == nil && replace:
			return nil, errNoOverride
		case old != nil && !replace:
			return nil, refusal.New(refusal.Conflict, "there is an override with this id already")
		}
		return &o, nil
	})
	return g.publish(ctx, revision, err)
}

// DeleteOverride lifts one.
func (g *Gateway) DeleteOverride(ctx context.Context, id string) error {
	revision, err := g.Registry.UpdateOverride(ctx, id, func(old *policy.Override) (*policy.Override, error) {
		if old == nil {
			return nil, errNoOverride
		}
		return nil, nil
	})
	return g.publish(ctx, revision, err)
}
