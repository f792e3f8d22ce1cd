package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/redis/go-redis/v9"
)

// lockLease is how long a lock outlives a replica that died with it. A live one keeps renewing it.
const lockLease = 10 * time.Second

var errHeld = errors.New("another holds the lock")

// setLease ends a lock if the lease is 0, and never touches one that has passed to another holder.
var setLease = redis.NewScript(`
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end`)

// Lock implements ports.Locks.
func (s *Shared) Lock(ctx context.Context, name string) (func(), error) {
	key, holder := s.key("lock", name), rand.Text()
	pauses := &backoff.ExponentialBackOff{InitialInterval: 2 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 1.5, MaxInterval: 50 * time.Millisecond}
	_, err := backoff.Retry(ctx, func() (bool, error) {
		taken, err := s.client.SetNX(ctx, key, holder, lockLease).Result()
		if err == nil && !taken {
			return false, errHeld
		}
		return taken, backoff.Permanent(err)
	}, backoff.WithBackOff(pauses))
	if err != nil {
		return nil, failure(err)
	}

	// If either fails, the lease runs out by itself.
	extend := func(by time.Duration) {
		setLease.Run(context.WithoutCancel(ctx), s.client, []string{key}, holder, by.Milliseconds())
	}
	released := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(lockLease / 5):
				extend(lockLease)
			case <-released:
				return
			}
		}
	}()
	return sync.OnceFunc(func() {
		close(released)
		extend(0)
	}), nil
}
