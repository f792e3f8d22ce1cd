package gateway

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
)

// longestCall bounds a call that keeps reporting progress.
const longestCall = time.Hour

var errTimeout = unavailable("the server did not answer in time")

// forward sends a request that has passed every check, and relays what the server says until its response.
func (x *exchange) forward(ctx context.Context, l line, request mcp.Message) (mcp.Message, error) {
	if !x.client.IsStateless() {
		ctx = context.WithoutCancel(ctx) // in these revisions only a notification cancels
	}
	a := &activity{user: x.user, session: x.session.ID, request: mcp.IDKey(request.ID), system: l.server.System, tool: l.tool}
	ctx, done, err := x.begin(ctx, a)
	if err != nil {
		return mcp.Message{}, err
	}
	defer done()
	began, timeout := x.Now(), time.AfterFunc(x.CallTimeout, func() { a.cancel(errTimeout) })
	defer timeout.Stop()

	response, err := x.askOnLink(ctx, l, request, func(link mcp.Link, m mcp.Message) {
		if m.Method == mcp.Progress {
			timeout.Reset(min(x.CallTimeout, longestCall-x.Now().Sub(began)))
		}
		x.relay(ctx, l, link, m)
	})
	switch cause := context.Cause(ctx); {
	case err == nil && mcp.NeedsInput(response.Result) && !x.client.IsStateless():
		return mcp.Message{}, unavailable("the server asks for input in a way that needs a client of revision %s", mcp.Stateless)
	case err == nil || cause == nil:
		return response, err
	case errors.Is(cause, context.Canceled), errors.Is(cause, errStopping):
		return mcp.Message{}, errCancelled
	default:
		return mcp.Message{}, cause
	}
}

func (x *exchange) askOnLink(ctx context.Context, l line, request mcp.Message, relay func(mcp.Link, mcp.Message)) (mcp.Message, error) {
	if err := x.recheckCertificate(ctx, l.server); err != nil {
		return mcp.Message{}, err
	}
	var lost mcp.Link
	for {
		link, err := x.link(ctx, l, lost)
		if err != nil {
			return mcp.Message{}, err
		}
		response, status, err := l.ask(ctx, link, request, func(m mcp.Message) { relay(link, m) })
		if lost.ID != "" || !l.hasLost(ctx, link, status) {
			return response, err
		}
		lost = link // a server that does not know the session has not run the request
	}
}

// hasLost reports whether a status means that the server no longer knows the session.
// Many servers say so with 400 in place of 404, and then they refuse a ping likewise.
func (l line) hasLost(ctx context.Context, link mcp.Link, status int) bool {
	if link.ID != "" && status == 400 {
		l.tool = ""
		_, status, _ = l.ask(ctx, link, mcp.Message{Method: mcp.Ping}, nil)
		return status == 400
	}
	return link.ID != "" && status == 404
}

// link returns the session with the server, and opens one if there is none but the lost one.
func (x *exchange) link(ctx context.Context, l line, lost mcp.Link) (mcp.Link, error) {
	if l.revision() == mcp.Stateless {
		return mcp.Link{Revision: mcp.Stateless}, nil
	}
	system := l.server.System
	usable := func(link mcp.Link) bool { return link.URL == l.server.Endpoint.URL && link != lost }
	if link := x.session.Links[system]; usable(link) {
		return link, nil
	}
	unlock, err := x.Shared.Lock(ctx, "link/"+identity.Key(x.user.Sub)+"/"+x.session.ID+"/"+system)
	if err != nil {
		return mcp.Link{}, err
	}
	defer unlock()
	session, err := x.updateSession(ctx, func(s mcp.Session) (mcp.Session, error) { return s, nil })
	if link := session.Links[system]; err != nil || usable(link) {
		return link, err
	}
	level := session.Client.LogLevel
	if x.client.IsStateless() {
		level = "debug" // each request names its own, and the gateway filters by that
	}
	link, err := l.openLink(ctx, level, session.Watched)
	if err != nil {
		return link, err
	}
	return link, x.changeSession(ctx, func(s mcp.Session) (mcp.Session, error) { return s.WithLink(system, link), nil })
}

// openLink initializes a session, and tells the server what the client has asked for so far. The server may decline that.
func (l line) openLink(ctx context.Context, logLevel string, watched []string) (mcp.Link, error) {
	link, capabilities, err := l.initialize(ctx)
	if err != nil {
		return link, err
	}
	if logLevel != "" && capabilities.Get("logging") != nil {
		_, _ = l.fetch(ctx, link, mcp.SetLogLevel, value.Object{}.With("level", value.String(logLevel)))
	}
	for _, uri := range watched {
		_, _ = l.fetch(ctx, link, mcp.Subscribe, value.Object{}.With("uri", value.String(uri)))
	}
	return link, nil
}

// relay passes on what a server says besides its response, as far as this client can take it.
func (x *exchange) relay(ctx context.Context, l line, link mcp.Link, m mcp.Message) {
	switch inSession := !x.client.IsStateless() && link.Revision != mcp.Stateless; {
	case m.IsRequest() && inSession && x.client.CanAnswer(m.Method):
		asked := askedID(l.server.System, m.ID)
		if _, err := x.updateSession(ctx, func(s mcp.Session) (mcp.Session, error) { return s.Asking(asked), nil }); err == nil {
			m.ID = value.String(asked)
			x.Send(m)
		}
	case m.IsRequest():
		l.decline(ctx, link, m)
	case m.Method == mcp.Cancelled && inSession:
		m.Params = mcp.Set(m.Params, "requestId", value.String(askedID(l.server.System, m.Params.Get("requestId"))))
		x.Send(m)
	case m.Method == mcp.Progress, m.Method == mcp.Log && x.client.WantsLog(m.Text("level")), m.Method == mcp.ElicitationDone && inSession:
		x.Send(m)
	}
}

// decline answers a server's request that no client will.
func (l line) decline(ctx context.Context, link mcp.Link, request mcp.Message) {
	response := mcp.ErrMethodNotFound.Response(request.ID)
	if request.Method == mcp.Ping {
		response = mcp.Message{ID: request.ID, Result: value.Object{}}
	}
	if link.Revision != mcp.Stateless {
		_ = l.tell(ctx, link, response) // without it the server gives up by itself
	}
}

// recheckCertificate looks again at a server whose certificate had changed, since the pinned one may be back.
func (g *Gateway) recheckCertificate(ctx context.Context, s *server) error {
	if !s.HasWrongCertificate() {
		return nil
	}
	seen, err := g.Upstreams.Inspect(ctx, s.Endpoint.URL)
	if err != nil {
		return upstream.ErrCertificateChanged
	}
	if err = g.sawCertificate(ctx, s, seen); seen.Fingerprint != s.Endpoint.Pin {
		return upstream.ErrCertificateChanged
	}
	return err
}
