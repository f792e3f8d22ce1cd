package mcp

import (
	"slices"

	"github.com/mcpd/mcpd/domain/value"
)

// Stateless is the revision that has no sessions.
const Stateless = "2026-07-28"

// Revisions are those that the gateway speaks, newest first.
var Revisions = []string{Stateless, "2025-11-25", "2025-06-18", "2025-03-26"}

// HasSessions reports whether a revision is one of those that begin with initialize.
func HasSessions(revision string) bool { return slices.Contains(Revisions[1:], revision) }

// Negotiate answers the revision that an initialize asks for.
func Negotiate(asked string) string {
	if HasSessions(asked) {
		return asked
	}
	return Revisions[1]
}

// Choose picks the revision in which to speak to a server: the client's, or failing that one of the same kind.
// A server that has sessions settles the exact one itself, when it is initialized.
func Choose(client string, server []string) string {
	if slices.Contains(server, Stateless) && (client == Stateless || !slices.ContainsFunc(server, HasSessions)) {
		return Stateless
	}
	return Negotiate(client)
}

// The keys of _meta that the protocol reserves.
const (
	metaPrefix         = "io.modelcontextprotocol/"
	MetaRevision       = metaPrefix + "protocolVersion"
	MetaClientInfo     = metaPrefix + "clientInfo"
	MetaCapabilities   = metaPrefix + "clientCapabilities"
	MetaLogLevel       = metaPrefix + "logLevel"
	MetaServerInfo     = metaPrefix + "serverInfo"
	MetaSubscriptionID = metaPrefix + "subscriptionId"
)

// Client is what a client has said of itself: in each stateless request, or once for a session.
type Client struct {
	Revision     string
	Info         value.Object // may be nil
	Capabilities value.Object // only those that the gateway relays
	LogLevel     string
}

// NewClient keeps, of the capabilities, those whose requests the gateway can relay.
func NewClient(revision string, info, capabilities value.Value) Client {
	return Client{Revision: revision, Info: Object(info), Capabilities: Only(Object(capabilities), "elicitation", "sampling", "roots")}
}

// IsStateless reports whether the client has no session.
func (c Client) IsStateless() bool { return c.Revision == Stateless }

// Bridged reports whether one of the client and a server that is spoken to in the revision is stateless, and the other not.
func (c Client) Bridged(revision string) bool { return c.IsStateless() != (revision == Stateless) }

// Declares returns the capabilities to show such a server. A bridge carries no requests to the client.
func (c Client) Declares(revision string) value.Object {
	if c.Bridged(revision) || c.Capabilities == nil {
		return value.Object{}
	}
	return c.Capabilities
}

// CanAnswer reports whether the client declared the capability that a server's request needs.
func (c Client) CanAnswer(method string) bool {
	needs := map[string]string{"elicitation/create": "elicitation", "sampling/createMessage": "sampling", "roots/list": "roots"}[method]
	return !c.IsStateless() && c.Capabilities.Get(needs) != nil
}

var logLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// IsLogLevel reports whether the protocol has such a level.
func IsLogLevel(level string) bool { return slices.Contains(logLevels, level) }

// WantsLog reports whether to relay a log message. A stateless client gets none unless it asked.
func (c Client) WantsLog(level string) bool {
	if c.LogLevel == "" {
		return !c.IsStateless()
	}
	return slices.Index(logLevels, level) >= slices.Index(logLevels, c.LogLevel)
}

// Identify checks a message against its headers. It returns the client of a stateless message, and
// the zero Client for one that belongs in a session.
func Identify(m Message, h Headers) (Client, error) {
	stated := Text(m.Meta(MetaRevision))
	switch {
	case stated != "" && stated != h.Revision:
		return Client{}, BadRequest(CodeHeaderMismatch, "the MCP-Protocol-Version header must be the revision that _meta names")
	case h.Revision == "" || HasSessions(h.Revision):
		return Client{}, nil
	case h.Revision != Stateless:
		unknown := BadRequest(CodeUnknownRevision, "unsupported protocol version")
		unknown.Data = value.Object{{Key: "supported", Value: List(Revisions)}, {Key: "requested", Value: value.String(h.Revision)}}
		return Client{}, unknown
	}
	client := NewClient(Stateless, m.Meta(MetaClientInfo), m.Meta(MetaCapabilities))
	client.LogLevel = Text(m.Meta(MetaLogLevel))
	switch name, named := m.Name(); {
	case !m.IsRequest():
		return client, nil
	case stated == "" || Object(m.Meta(MetaCapabilities)) == nil:
		return client, BadRequest(CodeInvalidParams, "_meta must hold %s and %s", MetaRevision, MetaCapabilities)
	case h.Method != m.Method:
		return client, BadRequest(CodeHeaderMismatch, "the Mcp-Method header must be the message's method")
	case named && h.Name != name && !headerIs(h.Name, name):
		return client, BadRequest(CodeHeaderMismatch, "the Mcp-Name header must be the name or URI in the message")
	}
	return client, nil
}
