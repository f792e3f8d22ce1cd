package gateway

import (
	"context"
	"encoding/base64"
	"iter"
	"strings"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	toolsPerPage = 500
	toolsTTLMs   = 30_000
)

// Listing is a tool that a user may call.
type Listing struct {
	System, Name string // the name as the endpoint lists it
	Tool         *tool.Tool
}

// listings yields, in the order of their names, the tools after a name that the user may call.
func (x *exchange) listings(after string) iter.Seq[Listing] {
	return func(yield func(Listing) bool) {
		now := x.Now()
		for _, system := range x.state.systems {
			if !x.covers(system) {
				continue
			}
			s := x.state.servers[system]
			for _, name := range s.names {
				l := Listing{system, name, s.Tools[name]}
				if x.System == "" {
					l.Name = policy.Prefixed(system, name)
				}
				if l.Name > after && x.filter.Keeps(system, name, l.Name, l.Tool.Risk) && s.mayCall(x.user, name, now).Allows() && !yield(l) {
					return
				}
			}
		}
	}
}

// covers reports whether the endpoint and its filter take in a system.
func (x *exchange) covers(system string) bool {
	return (x.System == "" || x.System == system) && x.filter.KeepsSystem(system)
}

func (x *exchange) listTools() (Reply, error) {
	// A cursor only says where to go on, so it needs no signature: a forged one shows nothing more.
	owner, after := identity.Key(x.user.Sub + "\n" + x.address())[:16], ""
	if cursor := x.message.Params.Get("cursor"); !mcp.IsAbsent(cursor) && cursor != value.String("") {
		text, err := base64.RawURLEncoding.DecodeString(mcp.Text(cursor))
		var owned bool
		if after, owned = strings.CutPrefix(string(text), owner); err != nil || !owned {
			return Reply{}, &mcp.Error{Code: mcp.CodeInvalidParams, Message: "the cursor was not given to this user for this filter"}
		}
	}
	tools, next := value.Array{}, ""
	for l := range x.listings(after) {
		if len(tools) == toolsPerPage {
			next = base64.RawURLEncoding.EncodeToString([]byte(owner + after))
			break
		}
		tools, after = append(tools, l.Tool.Pinned.Listed(l.Name, l.Tool.Risk)), l.Name
	}
	result := value.Object{{Key: "tools", Value: tools}}.With("nextCursor", value.String(next))
	if x.client.IsStateless() {
		result = result.With("ttlMs", value.Int(toolsTTLMs))
	}
	return x.result(result), nil
}

// Catalog lists the tools that a user may call through any of the allowed clients.
func (g *Gateway) Catalog(ctx context.Context, user identity.User) ([]Listing, error) {
	state, err := g.current(ctx)
	if err != nil {
		return nil, err
	}
	var catalog []Listing
	now := g.Now()
	for _, system := range state.systems {
		s := state.servers[system]
		for _, name := range s.names {
			for _, user.Client = range g.AllowedClients {
				if s.mayCall(user, name, now).Allows() {
					catalog = append(catalog, Listing{system, policy.Prefixed(system, name), s.Tools[name]})
					break
				}
			}
		}
	}
	return catalog, nil
}
