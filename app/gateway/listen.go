package gateway

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
)

// listener is a stream on which a client waits for news.
type listener struct {
	*exchange
	interests    mcp.Interests // of a stateless client; a session holds its own
	subscription value.Value   // nil in a session
	upstreamOpen func()
	opened       chan struct{} // closed once the client has been told, which comes before any news
}

// Get is a session's stream. It returns when that ends.
func (g *Gateway) Get(ctx context.Context, r Request) (Reply, error) {
	return g.inSession(ctx, r, func(x *exchange) error { return (&listener{exchange: x}).run(ctx, mcp.Message{}) })
}

// subscribe is a stateless client's stream.
func (x *exchange) subscribe(ctx context.Context) (Reply, error) {
	asked, err := mcp.ReadInterests(x.message.Params.Get("notifications"))
	if err != nil {
		return Reply{}, err
	}
	s := &listener{exchange: x, interests: asked.Within(x.capabilities()), subscription: x.message.ID}
	acknowledgement := mcp.Message{Method: mcp.Acknowledged, Params: value.Object{{Key: "notifications", Value: s.interests.Value()}}}
	err = s.run(ctx, acknowledgement.Tagged(s.subscription))
	return x.result(value.Object{{Key: "_meta", Value: value.Object{{Key: mcp.MetaSubscriptionID, Value: s.subscription}}}}), err
}

func (s *listener) run(ctx context.Context, opening mcp.Message) error {
	ctx, cancel := context.WithTimeout(ctx, s.user.ExpiresAt.Sub(s.Now()))
	defer cancel()
	a := &activity{user: s.user, session: s.session.ID, listens: true, changed: make(chan struct{}, 1)}
	ctx, done, err := s.begin(ctx, a)
	if err != nil {
		return err
	}
	defer done()

	upstreamOpen, followed, state, session := make(chan struct{}), jobs{}, s.state, s.session
	s.upstreamOpen, s.opened = sync.OnceFunc(func() { close(upstreamOpen) }), make(chan struct{})
	defer followed.keep(ctx, nil)
	if followed.keep(ctx, s.sources(state, session)); len(followed) > 0 {
		select { // so that what the client does next is not missed
		case <-upstreamOpen:
		case <-time.After(2 * time.Second):
		case <-ctx.Done():
		}
	}
	s.Send(opening)
	close(s.opened)

	var owed bool
	var quiet <-chan time.Time // nil when the client may be told at once
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-state.replaced:
			old := state
			state = s.approvals.latest.Load()
			owed = owed || (s.interests.Tools || s.subscription == nil) && (s.concerns(old, state) || s.concerns(state, old))
		case <-a.changed:
			if latest, err := s.updateSession(ctx, func(s mcp.Session) (mcp.Session, error) { return s, nil }); err == nil {
				session = latest
			}
		case <-quiet:
			quiet = nil
		}
		if followed.keep(ctx, s.sources(state, session)); owed && quiet == nil {
			s.Send(mcp.Message{Method: mcp.ToolsChanged}.Tagged(s.subscription))
			owed, quiet = false, time.After(time.Second)
		}
	}
}

// concerns reports whether a server that the user may use in one state is not the same in the other.
func (s *listener) concerns(in, other *state) bool {
	for system, server := range in.servers {
		if server != other.servers[system] && s.covers(system) && server.mayUse(s.user, s.Now()) {
			return true
		}
	}
	return false
}

// sources are the servers' streams that feed this one.
func (s *listener) sources(in *state, session mcp.Session) map[string]job {
	wanted := map[string]job{}
	add := func(system string, version any, follow func(context.Context, line)) {
		wanted[system] = job{version, func(ctx context.Context) {
			persist(ctx, func() {
				defer s.upstreamOpen()
				if server := s.approvals.latest.Load().servers[system]; server != nil {
					if l, err := s.lineTo(ctx, server); err == nil && l.ensurePolicyData(ctx) == nil {
						follow(ctx, l)
					}
				}
			})
		}}
	}
	for system, link := range session.Links {
		if server := in.servers[system]; server.holds(link) && server.mayUse(s.user, s.Now()) {
			add(system, [2]any{server.Endpoint, link}, func(ctx context.Context, l line) {
				l.stream(ctx, link, mcp.Message{}, s.upstreamOpen, func(m mcp.Message) { s.pass(ctx, l, link, m) })
			})
		}
	}
	if !s.mayRead(in).Allows() {
		return wanted
	}
	server, interests := in.servers[s.System], s.interests
	if s.subscription == nil {
		if mcp.Choose(s.client.Revision, server.Offer.Revisions) != mcp.Stateless {
			return wanted
		}
		interests = mcp.Interests{Prompts: true, Resources: true, Watched: session.Watched}.Within(server.Offer.Capabilities)
	}
	if interests.Tools = false; !interests.IsZero() {
		add(s.System, [2]any{server.Endpoint, strings.Join(interests.Watched, "\n")}, func(ctx context.Context, l line) {
			l.follow(ctx, interests, s.upstreamOpen, func(m mcp.Message) {
				if interests.Cover(m) {
					s.pass(ctx, l, mcp.Link{}, m)
				}
			})
		})
	}
	return wanted
}

// pass checks the permission again for each piece of news, since a stream outlives the decision that opened it.
func (s *listener) pass(ctx context.Context, l line, link mcp.Link, m mcp.Message) {
	select {
	case <-s.opened:
	case <-ctx.Done():
		return
	}
	switch state, err := s.current(ctx); {
	case err != nil:
	case m.Method != mcp.PromptsChanged && m.Method != mcp.ResourcesChanged && m.Method != mcp.ResourceUpdated && m.Method != mcp.Log:
		s.relay(ctx, l, link, m)
	case s.mayRead(state).Allows():
		s.Send(m.Tagged(s.subscription))
	}
}

// follow hands on a server's news, by a subscription or else in a session of its own, until the stream ends.
func (l line) follow(ctx context.Context, interests mcp.Interests, opened func(), relay func(mcp.Message)) {
	if link := (mcp.Link{Revision: l.revision()}); link.Revision == mcp.Stateless {
		request := mcp.Message{Method: mcp.Listen, Params: value.Object{{Key: "notifications", Value: interests.Value()}}}
		l.stream(ctx, link, l.outbound(link, request), opened, relay)
		return
	}
	link, err := l.openLink(ctx, "", interests.Watched)
	if err != nil {
		return
	}
	defer l.inPassing(func(ctx context.Context) { l.hangUp(ctx, link) })
	l.stream(ctx, link, mcp.Message{}, opened, func(m mcp.Message) {
		if m.IsRequest() {
			l.decline(ctx, link, m)
		} else {
			relay(m)
		}
	})
}

// stream reads the answer to a subscription or, with no request, a session's GET.
func (l line) stream(ctx context.Context, link mcp.Link, request mcp.Message, opened func(), relay func(mcp.Message)) {
	method := "POST"
	if request.IsZero() {
		method = "GET"
	}
	a, err := l.send(ctx, method, link, request)
	if err != nil {
		return
	}
	defer a.Close()
	if method == "GET" && a.isOK() {
		opened()
	}
	_, _ = l.await(a, request.ID, func(m mcp.Message) { // however it ends, the caller opens another
		if m.Method == mcp.Acknowledged {
			opened()
		} else {
			relay(m)
		}
	})
}
