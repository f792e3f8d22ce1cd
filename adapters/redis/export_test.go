package redis

import (
	"context"
	"time"
)

// Keys lists all that is kept.
func (s *Shared) Keys(ctx context.Context) ([]string, error) {
	return s.client.Keys(ctx, s.prefix+"*").Result()
}

// Pass takes time off all that expires.
func (s *Shared) Pass(ctx context.Context, d time.Duration) error {
	return failure(s.client.Eval(ctx, `for _, key in ipairs(redis.call('KEYS', ARGV[1])) do
		local left = redis.call('PTTL', key)
		if left >= 0 then redis.call('PEXPIRE', key, left - ARGV[2]) end
	end`, nil, s.prefix+"*", d.Milliseconds()).Err())
}

// LeaseLeft is that of a lock.
func (s *Shared) LeaseLeft(ctx context.Context, name string) time.Duration {
	return s.client.PTTL(ctx, s.key("lock", name)).Val()
}

// LockLease is what a lock begins with.
const LockLease = lockLease
