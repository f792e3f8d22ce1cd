package gateway

import (
	"context"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

var errAccessDenied = refusal.New(refusal.AccessDenied, "the user may not call this tool with these arguments")

// call is a tool call that the policies allow.
type call struct {
	server    *server
	name      string
	tool      *tool.Tool
	arguments value.Object
	code      string
	marked    []mcp.ParamHeader
}

func (x *exchange) toolName() (system, name string) {
	if x.System != "" {
		return x.System, x.message.Text("name")
	}
	return policy.Split(x.message.Text("name"))
}

func (x *exchange) callTool(ctx context.Context) (Reply, error) {
	c, err := x.decideCall()
	if err != nil {
		return Reply{}, err
	}
	l, err := x.lineTo(ctx, c.server)
	if err != nil {
		return Reply{}, err
	}
	if l.credential.PerUser {
		x.readIfDue(ctx, l)
	}
	if c.server.unstored.Load() {
		return Reply{}, errUnstored
	}
	if latest := x.approvals.latest.Load(); latest != x.state {
		x.state = latest
		if c, err = x.decideCall(); err != nil {
			return Reply{}, err
		}
		l.server = c.server
	}
	if err := l.ensurePolicyData(ctx); err != nil {
		return Reply{}, err
	}
	request := x.message
	request.Params = mcp.Set(mcp.Set(request.Params, "name", value.String(c.name)), "arguments", c.arguments)
	if c.tool.Risk == tool.Destructive {
		if request.Params, err = x.confirm(ctx, c, request.Params); err != nil {
			return Reply{}, err
		}
	}
	l.tool, l.marked = c.name, c.marked
	response, err := x.forward(ctx, l, request)
	if err == nil && c.tool.Risk == tool.Destructive && mcp.NeedsInput(response.Result) {
		response.Result, err = x.holdContinuation(ctx, c, response.Result)
	}
	return Reply{Message: response}, err
}

func (x *exchange) decideCall() (c call, _ error) {
	given := x.message.Params.Get("arguments")
	if mcp.Object(given) == nil && !mcp.IsAbsent(given) {
		return c, &mcp.Error{Code: mcp.CodeInvalidParams, Message: "arguments must be an object"}
	}
	system, name := x.toolName()
	c.server, c.name = x.state.servers[system], name
	if x.decision = c.server.mayCall(x.user, name, x.Now()); !x.decision.Allows() {
		return c, errHidden
	}
	c.tool = c.server.Tools[name]
	if !x.filter.Keeps(system, name, x.message.Text("name"), c.tool.Risk) {
		x.decision = policy.Decision{Reason: policy.Filtered}
		return c, errHidden
	}
	x.event.Detail = value.Object{{Key: "tool_hash", Value: value.String(c.tool.Pinned.Hash)}, {Key: "policies_hash", Value: value.String(c.server.policiesHash)}}

	c.code, c.arguments = confirmation.TakeCode(mcp.Object(given))
	if c.tool.Risk != tool.Destructive && c.tool.Pinned.Declares(tool.CodeArgument) && mcp.Object(given) != nil {
		c.arguments = mcp.Object(given) // the tool's own argument of that name
	}
	if c.marked = c.tool.Pinned.ParamHeaders(); x.client.IsStateless() {
		if err := x.Headers.CheckParams(c.marked, c.arguments); err != nil {
			return c, err
		}
	}
	if passed := c.server.mayPass(x.user, name, c.arguments, x.Now()); !passed.Allows() {
		x.decision = passed
		return c, errAccessDenied
	}
	return c, nil
}
