package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/ports"
)

// currentFor is how long approvals count without a check of the registry.
const currentFor = 5 * time.Second

var errNotCurrent = errors.New("the approvals could not be checked against the database")

// approvals is the registry as this replica last read it.
type approvals struct {
	latest    atomic.Pointer[state]
	checkedAt atomic.Pointer[time.Time] // nil after a failed check
	checking  sync.Mutex
}

// state is one revision of the registry, ready for decisions. It never changes.
type state struct {
	revision          int64
	servers           map[string]*server
	systems           []string // in the order of their tools' prefixed names
	overrides         map[string]override
	overridesRevision int64
	offboarded        map[string]time.Time
	replaced          chan struct{} // closed when there is a later one
}

type override struct {
	policy.Override
	set ports.PolicySet
}

// server is a registered one, with the policies that apply to it.
type server struct {
	*upstream.Server
	*contact
	policies     ports.PolicySet
	policiesHash string
	overrides    []override
	names        []string // of its tools, sorted
	dataRevision int64    // of its policy data
}

// CheckRegistry takes in what has changed. It is to be called every second.
func (g *Gateway) CheckRegistry(ctx context.Context) error { return g.catchUp(ctx, 0) }

// catchUp reads the registry, unless a revision is named and has been read meanwhile.
func (g *Gateway) catchUp(ctx context.Context, revision int64) error {
	g.approvals.checking.Lock()
	defer g.approvals.checking.Unlock()
	old, began := g.approvals.latest.Load(), g.Now()
	if revision != 0 && old.revision >= revision {
		return nil
	}
	// One caller who gives up must not make the check fail for all.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), currentFor)
	defer cancel()
	changes, err := g.Registry.Changes(ctx, old.revision)
	if err == nil && changes.Revision != old.revision {
		err = g.apply(old, changes)
	}
	if err != nil {
		g.approvals.checkedAt.Store(nil)
		return err
	}
	g.approvals.checkedAt.Store(&began)
	return nil
}

func (g *Gateway) apply(old *state, changes upstream.Changes) error {
	next := &state{
		revision: changes.Revision, servers: map[string]*server{}, overrides: map[string]override{}, offboarded: map[string]time.Time{},
		overridesRevision: max(old.overridesRevision, changes.OverridesRevision), replaced: make(chan struct{}),
	}
	maps.Copy(next.offboarded, old.offboarded)
	maps.Copy(next.offboarded, changes.Offboarded)
	maps.Copy(next.overrides, old.overrides)
	for id, o := range changes.Overrides {
		if delete(next.overrides, id); o != nil {
			set, err := g.Compiler.Compile(o.Text, id)
			if err != nil {
				return fmt.Errorf("the stored override %s: %s", id, err.Error()) // not wrapped, since it is no fault of the caller's
			}
			next.overrides[id] = override{*o, set}
		}
	}
	records := map[string]*upstream.Server{}
	for system, s := range old.servers {
		records[system] = s.Server
	}
	maps.Copy(records, changes.Servers)
	for system, record := range records {
		if record == nil {
			continue
		}
		s, err := g.prepare(record, old.servers[system], next)
		if err != nil {
			return fmt.Errorf("the stored policies of %s: %s", system, err.Error())
		}
		next.servers[system], next.systems = s, append(next.systems, system)
	}
	slices.SortFunc(next.systems, func(a, b string) int { return strings.Compare(policy.Prefixed(a, ""), policy.Prefixed(b, "")) })

	g.approvals.latest.Store(next)
	close(old.replaced)
	g.running.enforce(next)
	return nil
}

// prepare keeps the old server if nothing about it has changed, which is how listeners tell.
func (g *Gateway) prepare(record *upstream.Server, old *server, in *state) (_ *server, err error) {
	s := &server{Server: record, contact: &contact{}, policiesHash: policy.Hash(record.Policies), dataRevision: max(record.Revision, in.overridesRevision)}
	for _, id := range slices.Sorted(maps.Keys(in.overrides)) {
		if o := in.overrides[id]; o.Covers(record.System) {
			s.overrides = append(s.overrides, o)
		}
	}
	if old != nil {
		if old.Server == record && slices.EqualFunc(old.overrides, s.overrides, func(a, b override) bool { return a.Override == b.Override }) {
			return old, nil
		}
		if s.contact = old.contact; old.Policies == record.Policies {
			s.policies = old.policies
		}
	}
	if s.names = slices.Sorted(maps.Keys(record.Tools)); s.policies == nil {
		s.policies, err = g.Compiler.Compile(record.Policies, "")
	}
	return s, err
}

// current returns the approvals with every change that was answered before now, or fails.
func (g *Gateway) current(ctx context.Context) (*state, error) {
	announced, err := g.Shared.Announced(ctx)
	if err == nil && announced > g.approvals.latest.Load().revision {
		err = g.catchUp(ctx, announced)
	}
	if at := g.approvals.checkedAt.Load(); err == nil && (at == nil || g.Now().Sub(*at) > currentFor) {
		err = errNotCurrent
	}
	return g.approvals.latest.Load(), err
}

// Ready says why calls would be refused now.
func (g *Gateway) Ready(ctx context.Context) error {
	_, err := g.current(ctx)
	return err
}

// publish makes a write hold for every call that starts after it returns.
func (g *Gateway) publish(ctx context.Context, revision int64, err error) error {
	if err != nil {
		return err
	}
	return errors.Join(g.Shared.Announce(context.WithoutCancel(ctx), revision), g.catchUp(ctx, revision))
}

// change edits a server that exists, and returns it as it then is.
func (g *Gateway) change(ctx context.Context, system string, edit func(*upstream.Server) error) (changed *upstream.Server, _ error) {
	revision, err := g.Registry.UpdateServer(ctx, system, func(s *upstream.Server) (*upstream.Server, error) {
		if changed = s; s == nil {
			return nil, upstream.ErrNoServer
		}
		return s, edit(s)
	})
	return changed, g.publish(ctx, revision, err)
}

func (s *state) checkOffboarding(user identity.User) error {
	if len(s.offboarded) == 0 {
		return nil
	}
	return user.CheckOffboarding(s.offboarded[identity.Key(user.Sub)])
}
