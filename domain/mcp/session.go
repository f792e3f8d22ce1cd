package mcp

import (
	"maps"
	"slices"
	"time"
)

// The limits on what one user holds open.
const (
	MaxSessions = 100
	MaxStreams  = 100
	SessionIdle = 24 * time.Hour

	maxAsked = 100
)

// Session is a client's, in a revision that has them. A stateless client gets one that it never
// sees, with no Address, to hold its links to servers that want a session.
type Session struct {
	ID      string
	Sub     string
	Address string // the client, path and filter for which it was opened
	Client  Client
	Links   map[string]Link // by system
	Watched []string        // the resources that the client has subscribed to
	Asked   []string        // servers' requests that the client has yet to answer, by the id that it was given
}

// Link is a session with a server. It belongs to one Session, and so to one user.
type Link struct {
	URL      string // a session is never taken to a new one
	ID       string // "" if the server gave none
	Revision string
}

// WithLink returns a copy that has the link, or has none to the system if it is the zero Link.
func (s Session) WithLink(system string, link Link) Session {
	links := map[string]Link{}
	maps.Copy(links, s.Links)
	if links[system] = link; link == (Link{}) {
		delete(links, system)
	}
	s.Links = links
	return s
}

// Remember returns a copy that keeps what a request sets for the whole session: a log level, or a subscription.
func (s Session) Remember(m Message) (Session, error) {
	if m.Method == SetLogLevel {
		if s.Client.LogLevel = m.Text("level"); !IsLogLevel(s.Client.LogLevel) {
			return s, &Error{Code: CodeInvalidParams, Message: "no such log level"}
		}
		return s, nil
	}
	if s.Watched = slices.DeleteFunc(slices.Clone(s.Watched), func(uri string) bool { return uri == m.Text("uri") }); m.Method == Subscribe {
		s.Watched = append(s.Watched, m.Text("uri"))
	}
	return s, checkWatched(s.Watched)
}

// Asking returns a copy that awaits one more answer, and no longer the oldest if there are too many.
func (s Session) Asking(id string) Session {
	s.Asked = append(slices.Clone(s.Asked[max(0, len(s.Asked)+1-maxAsked):]), id)
	return s
}

// Answered returns a copy that no longer awaits an answer, and whether this one did.
func (s Session) Answered(id string) (Session, bool) {
	awaited := slices.Contains(s.Asked, id)
	s.Asked = slices.DeleteFunc(slices.Clone(s.Asked), func(asked string) bool { return asked == id })
	return s, awaited
}

// SessionEvent is news for whichever replica holds a session's calls or its stream.
type SessionEvent struct {
	Session   string
	Ended     bool
	Cancelled string // a request's IDKey
	Changed   bool   // its links or subscriptions
}
