// Package journal turns what the gateway did into audit rows and spans.
package journal

import (
	"regexp"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// The actions of the gateway's audit rows.
const (
	Called        = "gateway_call"
	Read          = "gateway_read"
	Administered  = "gateway_admin"
	Drifted       = "gateway_drift"
	Connected     = "broker_connection"
	Authenticated = "broker_authenticator"
	Offboarded    = "offboard"
)

// Event is one thing to record.
type Event struct {
	At        time.Time
	Principal string // a client's id, or a certificate's name
	Sub       string
	Action    string
	Target    string
	Refused   bool
	RequestID string
	Reason    string
	Policies  []string
	Detail    value.Object // never arguments or results
	Call      *Call        // nil unless it is also a span
}

// Call is the part of a tool call that only its span holds.
type Call struct {
	TraceID, SpanID, ParentID string
	System                    string
	StartedAt                 time.Time
	Input, Output             []byte // JSON, since redaction changes a tree in place
	ErrorType, ErrorMessage   string
}

// targetName is the form of a system's, a prefixed tool's or an override's name.
var targetName = regexp.MustCompile(`^[\w.-]{0,154}$`)

// Vetted is the event as it may be stored. The target of a refusal may be any text of the caller's, and no erasure reaches an audit row.
func (e Event) Vetted(redactor *redaction.Redactor) Event {
	switch {
	case !e.Refused:
	case !redactor.Enabled():
		e.Target = signal.CleanLabel(e.Target)
	case !targetName.MatchString(e.Target) || redaction.Credentials(strings.ReplaceAll(e.Target, "__", " ")) != nil:
		e.Target = "[redacted]"
	default:
		e.Target = redactor.Text(e.Target)
	}
	return e
}

// Size is about how much memory the event holds.
func (e Event) Size() int {
	const fixed = 512
	if e.Call == nil {
		return fixed
	}
	return fixed + len(e.Call.Input) + len(e.Call.Output)
}

// Entry is the event's audit row. subject is the digest of Sub.
func (e Event) Entry(subject string) audit.Entry {
	const maxPolicies = 20
	entry := audit.Entry{At: e.At, Principal: e.Principal, Subject: subject, Action: e.Action, Target: e.Target, Outcome: audit.Served}
	if e.Refused {
		entry.Outcome = audit.Refused
	}
	detail := make(value.Object, 0, 4+len(e.Detail)).With("request_id", value.String(e.RequestID)).With("reason", value.String(e.Reason)).
		With("policies", mcp.List(e.Policies[:min(len(e.Policies), maxPolicies)]))
	if e.Call != nil {
		detail = detail.With("trace_id", value.String(e.Call.TraceID))
	}
	entry.Detail = string(value.Append(nil, append(detail, e.Detail...)))
	return entry
}

// Span is the event's span, not yet redacted.
func (e Event) Span() *signal.Span {
	span, call := &signal.Span{}, e.Call
	span.TraceID, span.SpanID, span.ParentSpanID = call.TraceID, call.SpanID, call.ParentID
	span.Name, span.Type, span.Tool = "tools/call "+e.Target, signal.ToolCall, e.Target
	span.StartedAt, span.EndedAt = call.StartedAt, e.At
	span.Correlation[signal.ServiceName], span.Correlation[signal.UserID], span.Correlation[signal.RequestID] = "mcpd-gateway", e.Sub, e.RequestID
	span.Input, _ = value.Parse(call.Input) // the gateway wrote both; an absent one stays nil
	span.Output, _ = value.Parse(call.Output)
	span.Attributes = value.Object{}.With("mcp.system", value.String(call.System)).With("mcp.client", value.String(e.Principal))
	if call.ErrorType != "" {
		span.Failed, span.Error = true, &signal.Error{Type: call.ErrorType, Message: call.ErrorMessage}
	}
	return span
}
