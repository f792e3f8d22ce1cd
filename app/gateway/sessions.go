package gateway

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
)

var (
	errUnknownSession = refusal.New(refusal.UnknownSession, "no such session; initialize a new one")
	errManySessions   = &refusal.Error{Code: refusal.RateLimited, Message: "a user may hold 100 sessions; end one with DELETE", RetryAfter: time.Minute}
)

// address is what a session or a cursor is good for.
func (x *exchange) address() string {
	return strings.Join([]string{x.user.Client, x.System, x.filter.String()}, "\n")
}

func (x *exchange) openSession(ctx context.Context) (Reply, error) {
	const maxClientBytes = 16 << 10
	params := x.message.Params
	x.client = mcp.NewClient(mcp.Negotiate(x.message.Text("protocolVersion")), params.Get("clientInfo"), params.Get("capabilities"))
	if len(value.Append(nil, value.Array{x.client.Info, x.client.Capabilities})) > maxClientBytes {
		return Reply{}, &mcp.Error{Code: mcp.CodeInvalidParams, Message: "clientInfo and capabilities may hold 16 KiB together"}
	}
	unlock, err := x.Shared.Lock(ctx, "sessions/"+identity.Key(x.user.Sub))
	if err != nil {
		return Reply{}, err
	}
	defer unlock()
	held, err := x.Shared.SessionsOf(ctx, x.user.Sub)
	if err != nil {
		return Reply{}, err
	}
	if len(slices.DeleteFunc(held, func(s mcp.Session) bool { return s.Address == "" })) >= mcp.MaxSessions {
		return Reply{}, errManySessions
	}
	session := mcp.Session{ID: x.NewID(16), Sub: x.user.Sub, Address: x.address(), Client: x.client}
	_, err = x.Shared.UpdateSession(ctx, session.Sub, session.ID, func(mcp.Session) (mcp.Session, error) { return session, nil })
	reply := x.result(value.Object{
		{Key: "protocolVersion", Value: value.String(x.client.Revision)}, {Key: "capabilities", Value: x.capabilities()}, {Key: "serverInfo", Value: x.implementation()},
	})
	reply.Session = session.ID
	return reply, err
}

func (x *exchange) resumeSession(ctx context.Context) (err error) {
	if x.Headers.Session == "" {
		return mcp.BadRequest(mcp.CodeInvalidRequest, "send initialize first and then its Mcp-Session-Id, or use the revision %s", mcp.Stateless)
	}
	x.session, err = x.useSession(ctx)
	x.client = x.session.Client
	return err
}

// updateSession works on the client's session or, for a stateless client, on the unseen one that holds its links.
func (x *exchange) updateSession(ctx context.Context, change func(mcp.Session) (mcp.Session, error)) (mcp.Session, error) {
	id, address := x.Headers.Session, x.address()
	if x.client.IsStateless() {
		id, address = identity.Key(x.user.Sub+"\n"+x.user.Client), ""
	}
	return x.Shared.UpdateSession(ctx, x.user.Sub, id, func(s mcp.Session) (mcp.Session, error) {
		if s.Address != address {
			return s, errUnknownSession
		}
		s.ID, s.Sub = id, x.user.Sub
		return change(s)
	})
}

// useSession reads it, which keeps it from idling out.
func (x *exchange) useSession(ctx context.Context) (mcp.Session, error) {
	return x.updateSession(ctx, func(s mcp.Session) (mcp.Session, error) { return s, nil })
}

// changeSession is updateSession for what the session's stream must follow.
func (x *exchange) changeSession(ctx context.Context, change func(mcp.Session) (mcp.Session, error)) error {
	session, err := x.updateSession(ctx, change)
	if err != nil {
		return err
	}
	return x.Shared.Publish(ctx, mcp.SessionEvent{Session: session.ID, Changed: true})
}

// inSession admits a request that has no message.
func (g *Gateway) inSession(ctx context.Context, r Request, work func(*exchange) error) (Reply, error) {
	x, err := g.authenticate(ctx, r)
	if err != nil {
		return Reply{}, err
	}
	err = x.admit(ctx, nil)
	hasNoSession := r.Headers.Session == "" && mcp.AsError(err) != nil || err == nil && x.client.IsStateless()
	if hasNoSession {
		return Reply{Status: 405}, nil
	}
	if err == nil {
		err = work(x)
	}
	return x.answer(Reply{Status: 204}, err)
}

// Delete ends a session, with its calls, its stream and its links.
func (g *Gateway) Delete(ctx context.Context, r Request) (Reply, error) {
	return g.inSession(ctx, r, func(x *exchange) error { return x.endSession(ctx, x.session) })
}

func (x *exchange) endSession(ctx context.Context, session mcp.Session) error {
	if _, err := x.Shared.UpdateSession(ctx, session.Sub, session.ID, func(mcp.Session) (mcp.Session, error) { return mcp.Session{}, nil }); err != nil {
		return err
	}
	x.onLinks(session, func(ctx context.Context, l line, link mcp.Link) { l.hangUp(ctx, link) })
	return x.Shared.Publish(ctx, mcp.SessionEvent{Session: session.ID, Ended: true})
}
