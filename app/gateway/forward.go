package gateway

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/upstream"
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
