package redis_test

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/redis"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

func open(t *testing.T, name string) *redis.Shared {
	t.Helper()
	shared, err := redis.Open(t.Context(), databases.Redis(t), name)
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, shared.Close()) })
	return shared
}

func TestShared(t *testing.T) {
	contract.Shared(t, func(t *testing.T) contract.SharedState {
		name := rand.Text()
		a := open(t, name)
		return contract.SharedState{A: a, B: open(t, name), Pass: func(d time.Duration) { fx.NoError(t, a.Pass(t.Context(), d)) }}
	})
}

func TestALockPassesOnWhenItsLeaseRunsOutAndIsThenNotTheOldHolders(t *testing.T) {
	s := open(t, rand.Text())
	unlockFirst, err := s.Lock(t.Context(), "k")
	fx.NoError(t, err)
	fx.NoError(t, s.Pass(t.Context(), redis.LockLease))
	unlockSecond, err := s.Lock(t.Context(), "k")
	fx.NoError(t, err)
	unlockFirst()
	fx.Equal(t, "held after the first has let go", s.LeaseLeft(t.Context(), "k") > 0, true)
	unlockSecond()
	fx.Equal(t, "held after the second has", s.LeaseLeft(t.Context(), "k") > 0, false)
}

func TestAHolderKeepsRenewingItsLease(t *testing.T) {
	t.Parallel()
	s := open(t, rand.Text())
	unlock, err := s.Lock(t.Context(), "k")
	fx.NoError(t, err)
	defer unlock()
	for last, left := redis.LockLease, redis.LockLease; left <= last; last, left = left, s.LeaseLeft(t.Context(), "k") {
		if time.Sleep(20 * time.Millisecond); left < 0 {
			t.Fatal("the lease ran out")
		}
	}
}

func TestGatewaysShareNothingAndNoKeyNamesAUser(t *testing.T) {
	one, other := open(t, rand.Text()), open(t, rand.Text())
	_, err := one.UpdateSession(t.Context(), "ann@example.com", "s1", func(mcp.Session) (mcp.Session, error) { return mcp.Session{ID: "s1", Sub: "ann@example.com"}, nil })
	fx.NoError(t, err)
	sessions, err := other.SessionsOf(t.Context(), "ann@example.com")
	fx.NoError(t, err)
	fx.Equal(t, "the other gateway's sessions", sessions, nil)
	if keys, err := one.Keys(t.Context()); len(keys) == 0 || strings.Contains(strings.Join(keys, " "), "ann@") {
		t.Errorf("the keys are %q, error %v", keys, err)
	}
}

func TestAnErrorNeverShowsThePassword(t *testing.T) {
	server, err := url.Parse(databases.Redis(t))
	fx.NoError(t, err)
	for address, want := range map[string]string{
		"redis://nobody:planted@" + server.Host:           "WRONGPASS",
		"redis://:planted/%@" + server.Host:               "percent-encoded",
		"redis://:12/planted@" + server.Host:              "percent-encoded",
		"http://:planted@" + server.Host:                  "redis://",
		"redis://:planted@" + server.Host + "?colour=red": "redis://",
	} {
		if _, err := redis.Open(t.Context(), address, "g"); err == nil || strings.Contains(err.Error(), "planted") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, and should say %s", address, err, want)
		}
	}
}
