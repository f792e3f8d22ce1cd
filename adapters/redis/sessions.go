package redis

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
)

// storedSession lacks the user's id, which whoever asks for it knows.
type storedSession struct {
	Address            []byte // a filter's names need not be UTF-8
	Revision, LogLevel string
	Info, Capabilities string // JSON, or "" for none
	Links              map[string]mcp.Link
	Watched, Asked     []string
}

// encodeSession gives "" for none.
func encodeSession(s mcp.Session) (string, error) {
	if s.ID == "" {
		return "", nil
	}
	text, err := json.Marshal(storedSession{
		[]byte(s.Address), s.Client.Revision, s.Client.LogLevel, encodeObject(s.Client.Info), encodeObject(s.Client.Capabilities), s.Links, s.Watched, s.Asked,
	})
	return string(text), err
}

func decodeSession(sub, id, text string) (mcp.Session, error) {
	if text == "" {
		return mcp.Session{}, nil
	}
	var s storedSession
	err := json.Unmarshal([]byte(text), &s)
	client := mcp.Client{Revision: s.Revision, LogLevel: s.LogLevel, Info: decodeObject(s.Info), Capabilities: decodeObject(s.Capabilities)}
	return mcp.Session{ID: id, Sub: sub, Address: string(s.Address), Client: client, Links: s.Links, Watched: s.Watched, Asked: s.Asked}, err
}

func encodeObject(o value.Object) string {
	if o == nil {
		return ""
	}
	return string(value.Append(nil, o))
}

func decodeObject(text string) value.Object {
	parsed, _ := value.Parse(text) // only "" fails
	return mcp.Object(parsed)
}

// Each session expires by itself. A set of the user's ids lasts as long as the latest of them.
func (s *Shared) sessionKeys(sub, id string) []string {
	return []string{s.key("session", identity.Key(sub)+":"+id), s.key("sessions", identity.Key(sub))}
}

var useSession = redis.NewScript(`
local stored = redis.call('GETEX', KEYS[1], 'PX', ARGV[1])
if stored then redis.call('PEXPIRE', KEYS[2], ARGV[1]) end
return stored`)

var swapSession = redis.NewScript(`
local id, old, new, idle = unpack(ARGV)
if (redis.call('GET', KEYS[1]) or '') ~= old then return 0 end
if new == '' then
	redis.call('DEL', KEYS[1])
	redis.call('SREM', KEYS[2], id)
else
	redis.call('SET', KEYS[1], new, 'PX', idle)
	redis.call('SADD', KEYS[2], id)
	redis.call('PEXPIRE', KEYS[2], idle)
end
return 1`)

// UpdateSession implements ports.Sessions. Most requests change nothing, and take one round trip.
func (s *Shared) UpdateSession(ctx context.Context, sub, id string, change func(mcp.Session) (mcp.Session, error)) (mcp.Session, error) {
	keys, idle := s.sessionKeys(sub, id), mcp.SessionIdle.Milliseconds()
	for {
		old, err := useSession.Run(ctx, s.client, keys, idle).Text()
		if err := failure(err); err != nil {
			return mcp.Session{}, err
		}
		session, err := decodeSession(sub, id, old)
		if err == nil {
			session, err = change(session)
		}
		if err != nil {
			return mcp.Session{}, err
		}
		changed, err := encodeSession(session)
		if err != nil || changed == old {
			return session, err
		}
		if swapped, err := swapSession.Run(ctx, s.client, keys, id, old, changed, idle).Bool(); swapped || err != nil {
			return session, failure(err)
		}
	}
}

// listSessions also forgets the ids of those that have expired.
var listSessions = redis.NewScript(`
local found = {}
for _, id in ipairs(redis.call('SMEMBERS', KEYS[2])) do
	local stored = redis.call('GET', KEYS[1] .. id)
	if stored then table.insert(found, id .. '\n' .. stored) else redis.call('SREM', KEYS[2], id) end
end
return found`)

// SessionsOf implements ports.Sessions.
func (s *Shared) SessionsOf(ctx context.Context, sub string) (sessions []mcp.Session, _ error) {
	found, err := listSessions.Run(ctx, s.client, s.sessionKeys(sub, "")).StringSlice()
	for _, item := range found {
		id, text, _ := strings.Cut(item, "\n")
		session, err := decodeSession(sub, id, text)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, session)
	}
	return sessions, failure(err)
}
