package gateway

import (
	"context"
	"strings"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
)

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

// receive takes a notification, or the answer to a server's request.
func (x *exchange) receive(ctx context.Context) error {
	switch m := x.message; {
	case x.client.IsStateless():
	case m.IsResponse():
		return x.returnAnswer(ctx)
	case m.Method == mcp.Cancelled:
		return x.Shared.Publish(ctx, mcp.SessionEvent{Session: x.session.ID, Cancelled: mcp.IDKey(m.Params.Get("requestId"))})
	case m.Method == mcp.RootsChanged:
		x.onLinks(x.session, func(ctx context.Context, l line, link mcp.Link) {
			_ = l.tell(ctx, link, mcp.Message{Method: mcp.RootsChanged})
		})
	}
	return nil
}

// askedID is the id under which a client is given a server's request. Servers choose theirs alone, so they can collide.
func askedID(system string, id value.Value) string { return system + ":" + mcp.IDKey(id) }

func (x *exchange) returnAnswer(ctx context.Context) error {
	asked := mcp.Text(x.message.ID)
	session, err := x.updateSession(ctx, func(s mcp.Session) (mcp.Session, error) {
		s, awaited := s.Answered(asked)
		if !awaited {
			return s, mcp.BadRequest(mcp.CodeInvalidRequest, "no server awaits an answer with this id")
		}
		return s, nil
	})
	if err != nil {
		return err
	}
	system, id, _ := strings.Cut(asked, ":")
	s, link, answer := x.state.servers[system], session.Links[system], x.message
	if !s.holds(link) || !s.mayUse(x.user, x.Now()) {
		return errHidden
	}
	l, err := x.lineTo(ctx, s)
	if err != nil {
		return err
	}
	answer.ID, _ = value.Parse(id) // the gateway wrote it
	return l.tell(ctx, link, answer)
}
