// Package redis keeps the short-lived state that the replicas of a gateway share.
package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/mcpd/mcpd/domain/mcp"
)

// patience bounds each wait for the server, so that one that hangs gets calls refused and not piled up.
const patience = 2 * time.Second

// Shared implements ports.Shared.
type Shared struct {
	client *redis.Client
	prefix string

	events    *redis.PubSub
	receiving sync.WaitGroup
	mu        sync.Mutex
	receivers []func(mcp.SessionEvent)
}

var silence = sync.OnceFunc(logging.Disable) // it would write to stderr, past the daemon's log

// Open connects. Gateways with different names share nothing. Its errors never show the password.
func Open(ctx context.Context, address, name string) (*Shared, error) {
	silence()
	options, err := redis.ParseURL(address)
	if err != nil { // the error itself quotes the URL, or a part that may be the password's
		return nil, errors.New("the URL must read like redis://:PASSWORD@HOST:PORT/0 or rediss://, with the password percent-encoded and only go-redis's options")
	}
	options.DialTimeout, options.ReadTimeout = cmp.Or(options.DialTimeout, patience), cmp.Or(options.ReadTimeout, patience)
	// A command whose answer was lost may have run, and counting or taking twice would be wrong.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}

	s := &Shared{client: redis.NewClient(options), prefix: "mcpd:" + name + ":"}
	if err := s.listen(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close returns once no more events will be delivered.
func (s *Shared) Close() error {
	defer s.receiving.Wait()
	return errors.Join(s.events.Close(), s.client.Close())
}

func (s *Shared) key(kind, name string) string { return s.prefix + kind + ":" + name }

// failure names the service, for the log. A key that is absent is none.
func failure(err error) error {
	if err == nil || errors.Is(err, redis.Nil) {
		return nil
	}
	return fmt.Errorf("using Redis: %w", err)
}

var announce = redis.NewScript(`
if tonumber(ARGV[1]) > tonumber(redis.call('GET', KEYS[1]) or 0) then redis.call('SET', KEYS[1], ARGV[1]) end`)

// Announce implements ports.RevisionBoard.
func (s *Shared) Announce(ctx context.Context, revision int64) error {
	return failure(announce.Run(ctx, s.client, []string{s.key("revision", "registry")}, revision).Err())
}

// Announced implements ports.RevisionBoard.
func (s *Shared) Announced(ctx context.Context) (int64, error) {
	revision, err := s.client.Get(ctx, s.key("revision", "registry")).Int64()
	return revision, failure(err)
}

var count = redis.NewScript(`
local n = redis.call('INCR', KEYS[1])
if n == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
return {n, redis.call('PTTL', KEYS[1])}`)

// Count implements ports.Counters.
func (s *Shared) Count(ctx context.Context, key string, window time.Duration) (int, time.Duration, error) {
	counted, err := count.Run(ctx, s.client, []string{s.key("count", key)}, window.Milliseconds()).Int64Slice()
	if err != nil {
		return 0, 0, failure(err)
	}
	return int(counted[0]), time.Duration(counted[1]) * time.Millisecond, nil
}

// PutNote implements ports.Notes.
func (s *Shared) PutNote(ctx context.Context, key string, note []byte, life time.Duration) error {
	if life <= 0 { // to the client, that means for ever
		return failure(s.client.Del(ctx, s.key("note", key)).Err())
	}
	return failure(s.client.Set(ctx, s.key("note", key), note, life).Err())
}

// GetNote implements ports.Notes.
func (s *Shared) GetNote(ctx context.Context, key string) ([]byte, error) {
	return note(s.client.Get(ctx, s.key("note", key)))
}

// TakeNote implements ports.Notes.
func (s *Shared) TakeNote(ctx context.Context, key string) ([]byte, error) {
	return note(s.client.GetDel(ctx, s.key("note", key)))
}

func note(answer *redis.StringCmd) ([]byte, error) {
	if answer.Err() != nil {
		return nil, failure(answer.Err())
	}
	return []byte(answer.Val()), nil
}
