package gateway

import (
	"cmp"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// startRecord prepares the audit row of a call or a read, and the span of a call.
func (x *exchange) startRecord() {
	x.event = journal.Event{Principal: x.user.Client, Sub: x.user.Sub, RequestID: x.ID}
	if mcp.Describe(x.message.Method).Read && x.System != "" {
		x.event.Action, x.event.Target = journal.Read, signal.CleanLabel(x.System)
		x.event.Detail = value.Object{}.With("method", value.String(x.message.Method))
	}
	if x.message.Method != mcp.CallTool {
		return
	}
	call := &journal.Call{SpanID: x.NewID(8), StartedAt: x.Now()}
	var ok bool
	if call.TraceID, call.ParentID, ok = mcp.ParseTraceparent(mcp.Text(x.message.Meta("traceparent"))); !ok {
		if call.TraceID, call.ParentID, ok = mcp.ParseTraceparent(x.Traceparent); !ok {
			call.TraceID = x.NewID(16)
		}
	}
	x.event.Action, x.event.Target, x.event.Call = journal.Called, x.message.Text("name"), call
	if x.System != "" {
		x.event.Target = policy.Prefixed(x.System, x.event.Target)
	}
	x.event.Target = signal.CleanLabel(x.event.Target)
	// Only a registered name may become a label of the metrics.
	if system, _ := x.toolName(); x.approvals.latest.Load().servers[system] != nil {
		call.System = system
	}
}

// traceparent makes the gateway's span the parent of the server's.
func (x *exchange) traceparent() string {
	if call := x.event.Call; call != nil {
		return "00-" + call.TraceID + "-" + call.SpanID + "-01"
	}
	return ""
}

func (x *exchange) record(response mcp.Message, err error) {
	event, outcome, message := x.event, "ok", ""
	switch protocol := mcp.AsError(err); {
	case protocol != nil:
		outcome, message = string(refusal.InvalidRequest), protocol.Message
	case err != nil:
		outcome, message = string(refusal.From(err).Code), refusal.From(err).Message
	case response.Error != nil || response.Result.Get("isError") == value.Bool(true):
		outcome = "tool_error"
	}
	if event.Call != nil {
		x.Meter.CountCall(event.Call.System, outcome)
	}
	if event.Action == "" {
		return
	}
	event.At, event.Refused, event.Reason, event.Policies = x.Now(), err != nil || !x.decision.Allows(), string(x.decision.Reason), x.decision.Policies
	if err != nil && (x.decision.Allows() || x.decision.Reason == "") {
		event.Reason = outcome
	}
	if call := event.Call; call != nil {
		if _, arguments := confirmation.TakeCode(mcp.Object(x.message.Params.Get("arguments"))); len(arguments) > 0 {
			call.Input = value.Append(nil, arguments)
		}
		if response.Error != nil {
			call.Output = value.Append(nil, response.Error)
		} else if response.Result != nil {
			call.Output = value.Append(nil, mcp.Without(response.Result, "requestState"))
		}
		if outcome != "ok" {
			call.ErrorType, call.ErrorMessage = outcome, cmp.Or(message, "the tool reported an error")
		}
	}
	x.Journal.Note(event)
}
