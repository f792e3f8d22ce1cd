package gateway

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/value"
)

// mayRead decides on the resources, prompts, completion and logging of the endpoint's server.
func (x *exchange) mayRead(in *state) policy.Decision {
	decision := in.servers[x.System].mayRead(x.user, x.Now())
	if decision.Allows() && !x.covers(x.System) {
		return policy.Decision{Reason: policy.Filtered}
	}
	return decision
}

func (x *exchange) capabilities() value.Object {
	capabilities := value.Object{{Key: "tools", Value: value.Object{{Key: "listChanged", Value: value.Bool(true)}}}}
	if x.mayRead(x.state).Allows() {
		for _, offered := range mcp.Only(x.state.servers[x.System].Offer.Capabilities, "resources", "prompts", "completions", "logging") {
			flags := mcp.Only(mcp.Object(offered.Value), "listChanged", "subscribe")
			offered.Value = slices.DeleteFunc(flags, func(flag value.Member) bool { return flag.Value != value.Bool(true) })
			capabilities = append(capabilities, offered)
		}
	}
	return capabilities
}

func (x *exchange) discover() Reply {
	return x.result(value.Object{
		{Key: "supportedVersions", Value: mcp.List(mcp.Revisions)}, {Key: "capabilities", Value: x.capabilities()},
		{Key: "_meta", Value: value.Object{{Key: mcp.MetaServerInfo, Value: x.implementation()}}},
		{Key: "ttlMs", Value: value.Int(0)}, {Key: "cacheScope", Value: value.String("private")},
	})
}

func (x *exchange) read(ctx context.Context) (Reply, error) {
	method := mcp.Describe(x.message.Method)
	if x.decision = x.mayRead(x.state); !x.decision.Allows() {
		if method.Lists == "" {
			return Reply{}, errHidden
		}
		return x.result(value.Object{{Key: method.Lists, Value: value.Array{}}}), nil
	}
	l, err := x.lineTo(ctx, x.state.servers[x.System])
	if err == nil {
		err = l.ensurePolicyData(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	response := mcp.Message{Result: value.Object{}}
	// A stateless server remembers nothing, so there the session alone does.
	if !method.SessionOnly || l.revision() != mcp.Stateless {
		response, err = x.forward(ctx, l, x.message)
	}
	if err == nil && method.SessionOnly && response.Error == nil {
		err = x.changeSession(ctx, func(s mcp.Session) (mcp.Session, error) { return s.Remember(x.message) })
	}
	return Reply{Message: response}, err
}
