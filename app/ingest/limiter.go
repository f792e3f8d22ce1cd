package ingest

import (
	"maps"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/fault"
)

// limiter holds each project to its ingest limit.
type limiter struct {
	mu         sync.Mutex
	allowances map[string]admission.Allowance
	pruneAbove int
}

// admit spends from every project's allowance or from none, since a refused request comes again whole.
func (l *limiter) admit(shares map[string]*share, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for name, share := range shares {
		if share.policy.Limit == 0 {
			continue
		}
		if wait := l.allowances[name].Wait(share.policy, len(share.signals), now); wait > 0 {
			refusal := fault.New(fault.RateLimited, "the project %q is over its limit of %g signals a second (--ingest-limit)", name, share.policy.Limit)
			refusal.RetryAfter = wait
			return refusal
		}
	}
	if l.allowances == nil {
		l.allowances = map[string]admission.Allowance{}
	}
	for name, share := range shares {
		if share.policy.Limit > 0 {
			l.allowances[name] = l.allowances[name].Spend(share.policy, len(share.signals), now)
		}
	}
	if len(l.allowances) > l.pruneAbove { // senders choose project names, so the map must not only grow
		maps.DeleteFunc(l.allowances, func(_ string, a admission.Allowance) bool { return a.IsFull(now) })
		l.pruneAbove = 2*len(l.allowances) + 1024
	}
	return nil
}
