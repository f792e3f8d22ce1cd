package gatewayhttp

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
)

type gatewayAPI struct{ *gateway.Gateway }

func (a gatewayAPI) routes() []route {
	const s, changes = "/admin/v1/servers/:system", journal.Administered
	user := identity.Rule{Role: identity.PortalRole, Audience: identity.GatewayAdmin}
	admin, proved, fresh := administrator(user, identity.NoMFA), administrator(user, identity.AnyMFA), administrator(user, identity.FreshMFA)
	return []route{
		{"GET", "/admin/v1/servers", admin, "", a.listServers},
		{"POST", "/admin/v1/servers", fresh, changes, withBody(a.addServer)},
		{"GET", s, admin, "", a.show(serverView)},
		{"PATCH", s, fresh, changes, withBody(a.moveServer)},
		{"DELETE", s, fresh, changes, func(r *request) (any, error) { return nil, a.DeleteServer(r.ctx, r.param("system")) }},
		{"POST", s + "/connection/approve", fresh, changes, withBody(a.approveConnection)},
		{"POST", s + "/refresh", admin, changes, func(r *request) (any, error) { return as(serverView)(a.Refresh(r.ctx, r.param("system"), r.user)) }},
		{"GET", s + "/tools", admin, "", a.show(toolsView)},
		{"POST", s + "/tools/approve", proved, changes, withBody(a.approveTools)},
		{"GET", s + "/policies", admin, "", a.show(policiesView)},
		{"PUT", s + "/policies", admin, changes, withBody(a.draftPolicies)},
		{"POST", s + "/policies/approve", fresh, changes, withBody(a.approvePolicies)},
		{"GET", s + "/scope-mapping", admin, "", a.show(scopesView)},
		{"PUT", s + "/scope-mapping", fresh, changes, withBody(a.saveScopes)},
		{"PUT", s + "/kill-switch", admin, changes, withBody(a.disable)},
		{"DELETE", s + "/kill-switch", fresh, changes, a.enable},
		{"PUT", s + "/tools/:tool/kill-switch", admin, changes, withBody(a.disable)},
		{"DELETE", s + "/tools/:tool/kill-switch", fresh, changes, a.enable},
		{"GET", "/admin/v1/kill-switches", admin, "", a.listKillSwitches},
		{"GET", "/admin/v1/overrides", admin, "", a.listOverrides},
		{"POST", "/admin/v1/overrides", admin, changes, withBody(a.saveOverride)},
		{"PUT", "/admin/v1/overrides/:id", fresh, changes, withBody(a.saveOverride)},
		{"DELETE", "/admin/v1/overrides/:id", fresh, changes, func(r *request) (any, error) { return nil, a.DeleteOverride(r.ctx, r.param("id")) }},
		{"POST", "/admin/v1/explain", admin, "", withBody(a.explain)},
		{"GET", "/user/v1/catalog", user, "", a.catalog},
		{"GET", "/user/v1/confirmations/:id", user, "", a.preview},
		{"DELETE", "/user/v1/confirmations/:id", user, changes, func(r *request) (any, error) { return nil, a.CancelConfirmation(r.ctx, r.user.Sub, r.param("id")) }},
		{"POST", "/internal/v1/offboard", identity.Rule{Role: identity.OffboardingRole}, journal.Offboarded, withBody(a.offboard)},
	}
}

func administrator(rule identity.Rule, mfa identity.MFA) identity.Rule {
	rule.Admin, rule.MFA = true, mfa
	return rule
}

// as turns what a use case returns into an answer.
func as[T any](view func(T) any) func(T, error) (any, error) {
	return func(result T, err error) (any, error) {
		if err != nil {
			return nil, err
		}
		return view(result), nil
	}
}

func (a gatewayAPI) show(view func(*upstream.Server) any) func(*request) (any, error) {
	return func(r *request) (any, error) { return as(view)(a.Server(r.ctx, r.param("system"))) }
}

func (a gatewayAPI) listServers(r *request) (any, error) {
	return as(listOf(serverView))(a.Servers(r.ctx))
}

func (a gatewayAPI) addServer(r *request, body struct {
	System, URL string
	Manifest    bool
},
) (any, error) {
	r.event.Target = body.System
	r.http.Status(201)
	return as(serverView)(a.AddServer(r.ctx, body.System, body.URL, body.Manifest))
}

func (a gatewayAPI) moveServer(r *request, body struct{ URL string }) (any, error) {
	return as(serverView)(a.MoveServer(r.ctx, r.param("system"), body.URL))
}

func (a gatewayAPI) approveConnection(r *request, body struct{ Trust, Fingerprint string }) (any, error) {
	s, err := a.ApproveConnection(r.ctx, r.user, r.param("system"), upstream.Trust(body.Trust), body.Fingerprint)
	if err == nil {
		r.note("trust", body.Trust)
		r.note("fingerprint", body.Fingerprint)
	}
	return as(serverView)(s, err)
}

func (a gatewayAPI) approveTools(r *request, body struct{ Tools []upstream.Approval }) (any, error) {
	s, err := a.ApproveTools(r.ctx, r.user, r.param("system"), body.Tools)
	if err == nil {
		var approved value.Object
		for _, t := range body.Tools {
			approved = approved.With(t.Name, value.Object{}.With("hash", value.String(t.Hash)).With("risk", value.String(t.Risk)))
		}
		r.event.Detail = r.event.Detail.With("tools", approved)
	}
	return as(toolsView)(s, err)
}

func (a gatewayAPI) draftPolicies(r *request, body struct{ Text *string }) (any, error) {
	if body.Text == nil {
		return nil, invalid("text must hold the policies")
	}
	r.note("hash", policy.Hash(*body.Text))
	return as(policiesView)(a.DraftPolicies(r.ctx, r.param("system"), *body.Text))
}

func (a gatewayAPI) approvePolicies(r *request, body struct{ Hash string }) (any, error) {
	s, err := a.ApprovePolicies(r.ctx, r.param("system"), body.Hash)
	if err == nil {
		r.note("hash", body.Hash)
	}
	return as(policiesView)(s, err)
}

func (a gatewayAPI) saveScopes(r *request, body policy.ScopeMapping) (any, error) {
	r.note("hash", tool.Digest(value.Append(nil, body.Value())))
	return as(scopesView)(a.SaveScopeMapping(r.ctx, r.param("system"), body))
}

func (a gatewayAPI) disable(r *request, body struct{ Reason string }) (any, error) {
	return as(func(k *tool.KillSwitch) any { return killSwitchView(r.param("system"), r.param("tool"), k) })(a.Disable(r.ctx, r.param("system"), r.param("tool"), body.Reason))
}

func (a gatewayAPI) enable(r *request) (any, error) {
	return nil, a.Enable(r.ctx, r.param("system"), r.param("tool"))
}

func (a gatewayAPI) listKillSwitches(r *request) (any, error) {
	servers, err := a.Servers(r.ctx)
	items := []any{}
	for _, s := range servers {
		if s.Killed != nil {
			items = append(items, killSwitchView(s.System, "", s.Killed))
		}
		for _, name := range slices.Sorted(maps.Keys(s.Tools)) {
			if killed := s.Tools[name].Killed; killed != nil {
				items = append(items, killSwitchView(s.System, name, killed))
			}
		}
	}
	return fiber.Map{"items": items}, err
}

func (a gatewayAPI) listOverrides(r *request) (any, error) {
	return as(listOf(overrideView))(a.Overrides(r.ctx))
}

func (a gatewayAPI) saveOverride(r *request, body policy.Override) (any, error) {
	switch id := r.param("id"); {
	case id == "":
		r.http.Status(201)
	case body.ID != "" && body.ID != id:
		return nil, invalid("id must be that of the path")
	default:
		body.ID = id
	}
	r.event.Target = body.ID
	r.note("hash", policy.Hash(body.Text))
	return overrideView(body), a.SaveOverride(r.ctx, body, r.param("id") != "")
}

type trial struct {
	Sub, Client, Tool string
	Groups            []string
	Arguments         json.RawMessage
	Policies          *string
}

func (a gatewayAPI) explain(r *request, body trial) (any, error) {
	arguments, _ := value.Parse([]byte(body.Arguments)) // it was decoded already, or is absent
	if body.Sub == "" || body.Tool == "" || mcp.Object(arguments) == nil && !mcp.IsAbsent(arguments) {
		return nil, invalid("give sub, groups, client and tool, and arguments only as an object")
	}
	decision, err := a.Explain(r.ctx, gateway.Trial{
		User: identity.User{Sub: body.Sub, Client: body.Client, Groups: body.Groups}, Tool: body.Tool, Arguments: mcp.Object(arguments), Policies: body.Policies,
	})
	return fiber.Map{"allowed": decision.Allows(), "reason": decision.Reason, "policies": append([]string{}, decision.Policies...)}, err
}

func (a gatewayAPI) catalog(r *request) (any, error) {
	return as(listOf(func(l gateway.Listing) any {
		return fiber.Map{"system": l.System, "name": l.Name, "risk": l.Tool.Risk, "definition": raw(l.Tool.Pinned.Object)}
	}))(a.Catalog(r.ctx, r.user))
}

func (a gatewayAPI) preview(r *request) (any, error) {
	c, arguments, err := a.PreviewConfirmation(r.ctx, r.user.Sub, r.param("id"))
	return fiber.Map{"id": c.ID, "client": c.Client, "tool": c.Tool, "arguments": json.RawMessage(arguments), "expires_at": c.ExpiresAt.UTC()}, err
}

type offboarding struct {
	subject
	Erase bool
}

func (a gatewayAPI) offboard(r *request, body offboarding) (any, error) {
	if err := body.check(r); err != nil {
		return nil, err
	}
	done, err := a.Offboard(r.ctx, body.Sub, body.Erase)
	erasures := []wire.ErasureReport{}
	for _, project := range slices.Sorted(maps.Keys(done.Erasures)) {
		erasures = append(erasures, wire.FromReport(project, done.Erasures[project]))
	}
	return fiber.Map{"sessions": done.Sessions, "confirmations": done.Confirmations, "erasures": erasures}, err
}
