package gateway

import (
	"cmp"
	"context"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
)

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
	session, err := x.useSession(ctx)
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

// initialize opens a session with the server, and returns its capabilities too.
func (l line) initialize(ctx context.Context) (mcp.Link, value.Object, error) {
	l.tool = ""
	asked := mcp.Negotiate(l.client.Revision)
	info := l.client.Info
	if info == nil {
		info = l.implementation()
	}
	request := mcp.Message{ID: value.String(l.NewID(8)), Method: mcp.Initialize, Params: value.Object{
		{Key: "protocolVersion", Value: value.String(asked)}, {Key: "capabilities", Value: l.client.Declares(asked)}, {Key: "clientInfo", Value: info},
	}}
	a, err := l.send(ctx, "POST", mcp.Link{}, request)
	if err != nil {
		return mcp.Link{}, nil, err
	}
	defer a.Close()
	response, err := l.await(a, request.ID, nil)
	link := mcp.Link{URL: l.server.Endpoint.URL, ID: a.Session(), Revision: mcp.Text(response.Result.Get("protocolVersion"))}
	if err != nil || !mcp.HasSessions(link.Revision) {
		return mcp.Link{}, nil, cmp.Or[error](err, unavailable("the server speaks none of the gateway's revisions of MCP"))
	}
	return link, mcp.Object(response.Result.Get("capabilities")), l.tell(ctx, link, mcp.Message{Method: mcp.Initialized})
}

func (l line) hangUp(ctx context.Context, link mcp.Link) {
	if link.ID == "" {
		return
	}
	if a, err := l.send(ctx, "DELETE", link, mcp.Message{}); err == nil {
		a.Close()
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

// onLinks does a job in passing on each link that may still be used.
func (x *exchange) onLinks(session mcp.Session, job func(context.Context, line, mcp.Link)) {
	for system, link := range session.Links {
		if s := x.state.servers[system]; s.holds(link) {
			x.inPassing(func(ctx context.Context) {
				if l, err := x.lineTo(ctx, s); err == nil {
					job(ctx, l, link)
				}
			})
		}
	}
}

func (s *server) holds(link mcp.Link) bool {
	return s != nil && s.IsOpen() && !s.IsKilled("") && link.URL == s.Endpoint.URL
}
