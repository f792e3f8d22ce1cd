package gateway

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

// contact is what this replica knows of its own dealings with a server.
type contact struct {
	acknowledged atomic.Int64 // the revision of its policy data
	readAt       atomic.Pointer[time.Time]
	toolsChanged atomic.Bool // it has said so since it was last read
	unstored     atomic.Bool // the last reading could not be stored, so a changed tool may still pass for approved
	callerReads  atomic.Bool // ahead of a call
	reading      sync.Mutex
}

func (c *contact) mustBeRead() bool { return c.toolsChanged.Load() || c.unstored.Load() }

// line speaks to one server for one user. Each request on it is built from nothing.
type line struct {
	*Gateway
	server      *server
	user        identity.User
	client      mcp.Client
	credential  credential.Credential
	requestID   string
	traceparent string
	tool        string
	marked      []mcp.ParamHeader
	verbatim    bool // the credential is not concealed in answers, which go to no client
}

// lineTo asks the broker, every time.
func (x *exchange) lineTo(ctx context.Context, s *server) (l line, err error) {
	l = line{Gateway: x.Gateway, server: s, user: x.user, client: x.client, requestID: x.ID, traceparent: x.traceparent()}
	if l.credential, err = x.Broker.Resolve(ctx, x.user.Sub, s.System); refusal.Is(err, refusal.CredentialRequired) {
		err = l.credentialRequired()
	}
	return l, err
}

// ownLine is for the gateway's own requests. It has no credential yet.
func (g *Gateway) ownLine(s *server) line {
	client := mcp.NewClient(mcp.Stateless, g.implementation(), nil)
	return line{Gateway: g, server: s, user: identity.Itself, client: client, requestID: g.NewID(16)}
}

func (l line) credentialRequired() error {
	return credential.ErrRequired.With("connect_url", l.portalURL("connections/"+l.server.System))
}

func (l line) revision() string { return mcp.Choose(l.client.Revision, l.server.Offer.Revisions) }

func unavailable(format string, args ...any) *refusal.Error {
	return refusal.New(refusal.ServerUnavailable, format, args...)
}

// answer is a server's, with what it must not be allowed to echo.
type answer struct {
	ports.UpstreamAnswer
	secrets []string
}

func (a answer) isOK() bool { return a.Status()/100 == 2 }

func (a answer) next() (mcp.Message, error) {
	document, err := a.Next()
	if err != nil {
		return mcp.Message{}, err
	}
	m, err := mcp.Read(document)
	if err != nil {
		return m, unavailable("the server answered %d with something other than JSON-RPC", a.Status())
	}
	return m.Conceal(a.secrets...), nil
}

// request adds a new internal token and the headers that every request has.
func (l line) request(ctx context.Context, use identity.Use, r ports.UpstreamRequest) (answer, error) {
	grant := identity.Grant{System: l.server.System, Use: use, User: l.user, Tool: l.tool}
	if l.server.Manifest {
		grant.Revision = l.server.dataRevision
	}
	token, err := l.Signer.Sign(grant)
	if err != nil {
		return answer{}, err
	}
	r.Endpoint = l.server.Endpoint
	r.Headers = append(r.Headers,
		mcp.Header{Name: "X-Mcp-Gateway-Token", Value: token}, mcp.Header{Name: "X-Request-Id", Value: l.requestID},
		mcp.Header{Name: "User-Agent", Value: "mcpd-gateway/" + l.Version}, mcp.Header{Name: "Accept", Value: "application/json, text/event-stream"})
	if r.Body != nil {
		r.Headers = append(r.Headers, mcp.Header{Name: "Content-Type", Value: "application/json"})
	}
	sent, err := l.Upstreams.Send(ctx, r)
	if wrong, ok := errors.AsType[*upstream.WrongCertificate](err); ok {
		_ = l.sawCertificate(ctx, l.server, &wrong.Seen) // the refusal does not depend on it
		return answer{}, upstream.ErrCertificateChanged
	}
	if err != nil {
		return answer{}, unavailable("%s", refusal.From(err).Message)
	}
	if l.verbatim {
		return answer{sent, []string{token}}, nil
	}
	return answer{sent, []string{token, l.credential.Secret}}, nil
}

// send makes one request to the MCP endpoint. m is zero unless it is a POST.
func (l line) send(ctx context.Context, method string, link mcp.Link, m mcp.Message) (answer, error) {
	r := ports.UpstreamRequest{Method: method, Headers: make([]mcp.Header, 0, 12)}
	for _, header := range []mcp.Header{
		{Name: "Mcp-Protocol-Version", Value: link.Revision}, {Name: "Mcp-Session-Id", Value: link.ID},
		{Name: "Traceparent", Value: l.traceparent}, {Name: l.credential.Header, Value: l.credential.Value},
	} {
		if header.Value != "" {
			r.Headers = append(r.Headers, header)
		}
	}
	if link.Revision == mcp.Stateless {
		r.Headers = append(r.Headers, mcp.StatelessHeaders(m, l.marked)...)
	}
	if !m.IsZero() {
		r.Body = m.Append(make([]byte, 0, 512))
	}
	a, err := l.request(ctx, identity.UseCall, r)
	if err == nil && a.Status() == 409 && l.server.Manifest {
		document, _ := a.Next()
		if a.Close(); mcp.Text(value.At(document, "code")) != string(refusal.PolicyDataStale) {
			return a, unavailable("the server answered 409")
		}
		if err = l.postPolicyData(ctx); err == nil {
			a, err = l.request(ctx, identity.UseCall, r)
		}
		if err == nil && a.Status() == 409 {
			a.Close()
			return a, errPolicyDataStale
		}
	}
	if err == nil && a.Status() == 401 {
		if a.Close(); l.credential.PerUser {
			return a, l.credentialRequired()
		}
		return a, credential.ErrUnavailable
	}
	return a, err
}

// tell sends a notification or a response.
func (l line) tell(ctx context.Context, link mcp.Link, m mcp.Message) error {
	l.tool = ""
	a, err := l.send(ctx, "POST", link, m)
	if err != nil {
		return err
	}
	if a.Close(); !a.isOK() {
		return unavailable("the server answered %d", a.Status())
	}
	return nil
}

// outbound rebuilds a request under an id of the gateway's, since several clients' requests may share a link.
func (l line) outbound(link mcp.Link, m mcp.Message) mcp.Message {
	return mcp.Message{ID: value.String(l.NewID(8)), Method: m.Method, Params: mcp.Outbound(m, l.client, link.Revision, l.traceparent)}
}

// ask sends a request, hands on what comes before its response, and returns that.
func (l line) ask(ctx context.Context, link mcp.Link, m mcp.Message, relay func(mcp.Message)) (response mcp.Message, status int, err error) {
	request := l.outbound(link, m)
	a, err := l.send(ctx, "POST", link, request)
	if err == nil {
		defer a.Close()
		status = a.Status()
		response, err = l.await(a, request.ID, relay)
	}
	if err != nil && ctx.Err() != nil && link.Revision != mcp.Stateless {
		// To a server that has sessions, a closed connection cancels nothing.
		l.inPassing(func(ctx context.Context) {
			_ = l.tell(ctx, link, mcp.Message{Method: mcp.Cancelled, Params: value.Object{{Key: "requestId", Value: request.ID}}})
		})
	}
	return response, status, err
}

func (l line) await(a answer, id value.Value, relay func(mcp.Message)) (mcp.Message, error) {
	for {
		m, err := a.next()
		switch {
		case errors.Is(err, io.EOF):
			return m, unavailable("the server answered %d without a response", a.Status())
		case err != nil:
			return m, err
		case m.IsResponse() && m.ID == id && (a.isOK() || m.Error != nil):
			return m, nil
		case !a.isOK():
			return m, unavailable("the server answered %d", a.Status())
		case m.Method == mcp.ToolsChanged:
			l.server.toolsChanged.Store(true)
		case !m.IsResponse() && relay != nil:
			relay(m)
		}
	}
}

// fetch is ask for the gateway's own needs, where an error is a failure. It does not quote the server, whose text may hold anything.
func (l line) fetch(ctx context.Context, link mcp.Link, method string, params value.Object) (value.Object, error) {
	l.tool = ""
	response, _, err := l.ask(ctx, link, mcp.Message{Method: method, Params: params}, nil)
	if code, _ := value.AsInt(response.Error.Get("code")); err == nil && response.Error != nil {
		err = unavailable("the server answered %s with the error %d", method, code)
	}
	return response.Result, err
}
