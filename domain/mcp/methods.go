package mcp

import (
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// The methods that the gateway itself acts on.
const (
	Initialize  = "initialize"
	Discover    = "server/discover"
	Ping        = "ping"
	ListTools   = "tools/list"
	CallTool    = "tools/call"
	Listen      = "subscriptions/listen"
	SetLogLevel = "logging/setLevel"
	Subscribe   = "resources/subscribe"
	Unsubscribe = "resources/unsubscribe"

	Initialized      = "notifications/initialized"
	Cancelled        = "notifications/cancelled"
	Progress         = "notifications/progress"
	Log              = "notifications/message"
	Acknowledged     = "notifications/subscriptions/acknowledged"
	ToolsChanged     = "notifications/tools/list_changed"
	PromptsChanged   = "notifications/prompts/list_changed"
	ResourcesChanged = "notifications/resources/list_changed"
	ResourceUpdated  = "notifications/resources/updated"
	RootsChanged     = "notifications/roots/list_changed"
	ElicitationDone  = "notifications/elicitation/complete"
)

// Method describes a request that the gateway sends on to a server.
type Method struct {
	params      []string // all that are sent on
	name        string   // the parameter that Mcp-Name repeats
	cacheable   bool
	Read        bool   // it needs the permission to read
	Lists       string // the member of the result that holds a list
	SessionOnly bool
}

var methods = map[string]Method{
	CallTool:                   {params: []string{"name", "arguments", "inputResponses", "requestState"}, name: "name"},
	ListTools:                  {params: []string{"cursor"}, cacheable: true},
	Listen:                     {params: []string{"notifications"}},
	"prompts/list":             {params: []string{"cursor"}, cacheable: true, Read: true, Lists: "prompts"},
	"prompts/get":              {params: []string{"name", "arguments", "inputResponses", "requestState"}, name: "name", Read: true},
	"resources/list":           {params: []string{"cursor"}, cacheable: true, Read: true, Lists: "resources"},
	"resources/templates/list": {params: []string{"cursor"}, cacheable: true, Read: true, Lists: "resourceTemplates"},
	"resources/read":           {params: []string{"uri", "inputResponses", "requestState"}, name: "uri", cacheable: true, Read: true},
	Subscribe:                  {params: []string{"uri"}, Read: true, SessionOnly: true},
	Unsubscribe:                {params: []string{"uri"}, Read: true, SessionOnly: true},
	"completion/complete":      {params: []string{"ref", "argument", "context"}, Read: true},
	SetLogLevel:                {params: []string{"level"}, Read: true, SessionOnly: true},
}

// Describe returns the zero Method for one that is never sent on.
func Describe(method string) Method { return methods[method] }

// Name is the tool, prompt or resource that a request is about, if its method has one.
func (m Message) Name() (name string, named bool) {
	param := methods[m.Method].name
	return m.Text(param), param != ""
}

// Outbound rebuilds a request's parameters for a server that is spoken to in the revision. It keeps only
// what the method is known to take and, of _meta, the progress token and the protocol's own keys.
func Outbound(m Message, client Client, revision, traceparent string) value.Object {
	params := Only(m.Params, methods[m.Method].params...)
	meta := keep(Object(m.Params.Get("_meta")), func(key string) bool {
		said := key == MetaRevision || key == MetaClientInfo || key == MetaCapabilities || key == MetaLogLevel
		return key == "progressToken" || strings.HasPrefix(key, metaPrefix) && !said
	})
	if revision == Stateless {
		meta = append(meta, value.Member{Key: MetaRevision, Value: value.String(Stateless)}, value.Member{Key: MetaCapabilities, Value: client.Declares(revision)})
		meta = meta.With(MetaClientInfo, client.Info).With(MetaLogLevel, value.String(client.LogLevel))
	}
	if revision != Stateless || client.Bridged(revision) {
		params = Without(params, "inputResponses", "requestState")
	}
	return params.With("_meta", meta.With("traceparent", value.String(traceparent)))
}

// NeedsInput reports whether a result asks the client for more before the request can finish.
func NeedsInput(result value.Object) bool { return Text(result.Get("resultType")) == "input_required" }

// Inbound returns a result as the client's revision wants it. What one user may see is never for a shared cache.
func Inbound(method string, result value.Object, client Client) value.Object {
	if client.IsStateless() && result.Get("resultType") == nil {
		result = Set(result, "resultType", value.String("complete"))
	}
	if methods[method].cacheable && !NeedsInput(result) && (client.IsStateless() || result.Get("cacheScope") != nil) {
		if result = Set(result, "cacheScope", value.String("private")); result.Get("ttlMs") == nil {
			result = Set(result, "ttlMs", value.Int(0))
		}
	}
	return result
}

// Tagged returns a notification as part of a subscription. With a nil id it is part of none.
func (m Message) Tagged(subscription value.Value) Message {
	meta := Without(Object(m.Params.Get("_meta")), MetaSubscriptionID).With(MetaSubscriptionID, subscription)
	if m.Params = Without(m.Params, "_meta").With("_meta", meta); len(m.Params) == 0 {
		m.Params = nil
	}
	return m
}
