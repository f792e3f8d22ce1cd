package gateway

import (
	"context"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
)

// Request is one HTTP request to an MCP endpoint.
type Request struct {
	ID          string
	Token       string
	System      string // "" on the endpoint of all servers
	Query       string
	Headers     mcp.Headers
	Traceparent string
	Body        []byte // not read once Send has been called

	// Send streams a message ahead of the reply; the zero Message only opens the stream. Goroutines may call it at once.
	Send func(mcp.Message)
}

// Reply ends a request. Even with an error, its Message has the request's id.
type Reply struct {
	Status  int // of HTTP; 0 for 200
	Session string
	Message mcp.Message // zero for no body
}

// exchange is a request on its way through the checks.
type exchange struct {
	*Gateway
	Request
	user    identity.User
	filter  policy.Filter
	message mcp.Message
	client  mcp.Client
	session mcp.Session // zero for a stateless client
	state   *state

	event    journal.Event // recorded at the end, unless its Action is ""
	decision policy.Decision
}

var (
	errHidden = refusal.New(refusal.Hidden, string(refusal.Hidden))
	// toolRefusals are those that a model can act on, and so gets as a result.
	toolRefusals = []refusal.Code{
		refusal.AccessDenied, refusal.CredentialRequired, refusal.CredentialUnavailable, refusal.PolicyDataStale, refusal.CertificateChanged,
		refusal.ServerUnavailable, refusal.Cancelled, refusal.AuthenticatorRequired, refusal.AuthenticatorLocked,
		refusal.ConfirmationRequired, refusal.ConfirmationPending, refusal.ConfirmationInvalid,
	}
)

// Post serves one message. Its errors are the refusals that have the form of HTTP. ctx ends when the client has gone.
func (g *Gateway) Post(ctx context.Context, r Request) (Reply, error) {
	x, err := g.authenticate(ctx, r)
	if err != nil {
		return Reply{}, err
	}
	m, malformed := mcp.Parse(r.Body)
	x.message = m.Conceal(r.Token) // a client that puts its token into an argument still cannot pass it on
	if x.startRecord(); x.event.Action != "" {
		g.running.countUnrecorded(x.user.Sub, 1)
		defer g.running.countUnrecorded(x.user.Sub, -1)
		// An offboarding has either been stored by now, or will wait for this record before it erases.
		if err = g.approvals.latest.Load().checkOffboarding(x.user); err == nil {
			err = g.Journal.Room(ctx)
		}
		if err != nil {
			return Reply{Message: mcp.Message{ID: m.ID}}, err
		}
	}
	var reply Reply
	if err = x.admit(ctx, malformed); err == nil {
		reply, err = x.dispatch(ctx)
	}
	x.record(reply.Message, err)
	return x.answer(reply, err)
}

func (g *Gateway) authenticate(ctx context.Context, r Request) (*exchange, error) {
	user, err := g.Verifier.Verify(ctx, r.Token, identity.Gateway)
	if err != nil {
		return nil, err
	}
	state, stale := g.current(ctx)
	if err := state.checkOffboarding(user); err != nil {
		return nil, err
	}
	if !slices.Contains(g.AllowedClients, user.Client) {
		return nil, refusal.New(refusal.ClientNotAllowed, "the token's client is not among the gateway's allowed clients")
	}
	if stale != nil {
		state = nil // refused in its turn, after the checks of the request itself
	}
	return &exchange{Gateway: g, Request: r, user: user, state: state}, nil
}

// admit makes the checks that every request passes.
func (x *exchange) admit(ctx context.Context, malformed error) error {
	if err := x.checkForm(ctx, malformed); err != nil {
		if x.event.Action != "" {
			_ = x.countRequest(ctx, "malformed/") // only to spare the audit log: the answer stays the same
		}
		return err
	}
	if err := x.countRequest(ctx, "requests/"); err != nil {
		return err
	}
	if x.state == nil {
		return errNotCurrent
	}
	return nil
}

func (x *exchange) checkForm(ctx context.Context, malformed error) (err error) {
	if x.filter, err = policy.ParseFilter(x.Query); err != nil {
		return err
	}
	if malformed != nil {
		return malformed
	}
	if x.event.Action != "" && !x.message.IsRequest() {
		return mcp.BadRequest(mcp.CodeInvalidRequest, "%s is a request, and needs an id", x.message.Method)
	}
	if x.client, err = mcp.Identify(x.message, x.Headers); err != nil || x.client.IsStateless() || x.message.Method == mcp.Initialize {
		return err
	}
	return x.resumeSession(ctx)
}

func (x *exchange) countRequest(ctx context.Context, counter string) error {
	if x.CallsPerMinute == 0 {
		return nil
	}
	key := identity.Key(x.user.Sub)
	n, left, err := x.Shared.Count(ctx, counter+key, time.Minute)
	if err != nil || n <= x.CallsPerMinute {
		return err
	}
	if refused, _, err := x.Shared.Count(ctx, "limited/"+key, 10*time.Second); err == nil && refused > 1 {
		x.event.Action = "" // a flood must not fill the audit log
	}
	return &refusal.Error{Code: refusal.RateLimited, Message: "this user has made too many requests in one minute", RetryAfter: left}
}

func (x *exchange) dispatch(ctx context.Context) (Reply, error) {
	method, stateless := mcp.Describe(x.message.Method), x.client.IsStateless()
	switch name := x.message.Method; {
	case !x.message.IsRequest():
		return Reply{Status: 202}, x.receive(ctx)
	case name == mcp.CallTool:
		return x.callTool(ctx)
	case name == mcp.ListTools:
		return x.listTools()
	case name == mcp.Initialize && !stateless:
		return x.openSession(ctx)
	case name == mcp.Ping && !stateless:
		return x.result(value.Object{}), nil
	case name == mcp.Discover && stateless:
		return x.discover(), nil
	case name == mcp.Listen && stateless:
		return x.subscribe(ctx)
	case method.Read && x.System != "" && (!method.SessionOnly || !stateless):
		return x.read(ctx)
	}
	return Reply{}, mcp.ErrMethodNotFound
}

func (x *exchange) result(result value.Object) Reply {
	return Reply{Message: mcp.Message{Result: result}}
}

// answer gives a reply or a refusal its form.
func (x *exchange) answer(reply Reply, err error) (Reply, error) {
	id := x.message.ID
	if protocol := mcp.AsError(err); protocol != nil {
		reply = Reply{Status: protocol.Status, Message: protocol.Response(id)}
	} else if err != nil {
		switch r := refusal.From(err); {
		case r.Code == refusal.Hidden:
			reply = Reply{Message: (&mcp.Error{Code: mcp.CodeInvalidParams, Message: r.Message}).Response(id)}
		case !slices.Contains(toolRefusals, r.Code):
			return Reply{Message: mcp.Message{ID: id}}, err
		case x.message.Method == mcp.CallTool:
			text := value.Object{{Key: "type", Value: value.String("text")}, {Key: "text", Value: value.String(value.Append(nil, r.Body()))}}
			reply = x.result(value.Object{{Key: "content", Value: value.Array{text}}, {Key: "isError", Value: value.Bool(true)}})
		default:
			reply = Reply{Message: (&mcp.Error{Code: mcp.CodeInternal, Message: string(r.Code), Data: r.Body()}).Response(id)}
		}
	}
	if reply.Message.ID = id; reply.Message.Result != nil {
		reply.Message.Result = mcp.Inbound(x.message.Method, reply.Message.Result, x.client)
	}
	if reply.Status == 0 && x.client.IsStateless() {
		reply.Status = reply.Message.StatelessStatus()
	}
	return reply, nil
}
