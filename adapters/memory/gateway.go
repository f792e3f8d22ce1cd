package memory

import (
	"bytes"
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/upstream"
)

// GatewayStore implements ports.Registry and ports.BrokerStore.
type GatewayStore struct {
	mu             sync.Mutex
	revision       int64
	servers        map[string]revised[*upstream.Server]
	overrides      map[string]revised[*policy.Override]
	offboarded     map[string]revised[time.Time]
	systems        map[string]credential.System
	connections    map[[2]string][]byte // by system and user
	authenticators map[string]confirmation.Authenticator
}

type revised[T any] struct {
	record   T
	revision int64
}

// NewGatewayStore returns an empty one.
func NewGatewayStore() *GatewayStore {
	return &GatewayStore{
		servers: map[string]revised[*upstream.Server]{}, overrides: map[string]revised[*policy.Override]{}, offboarded: map[string]revised[time.Time]{},
		systems: map[string]credential.System{}, connections: map[[2]string][]byte{}, authenticators: map[string]confirmation.Authenticator{},
	}
}

func since[T any](records map[string]revised[T], after int64) (changed map[string]T, latest int64) {
	changed = map[string]T{}
	for id, r := range records {
		if r.revision > after {
			changed[id], latest = r.record, max(latest, r.revision)
		}
	}
	return changed, latest
}

func revise[T any](s *GatewayStore, records map[string]revised[T], id string, change func(T) (T, error)) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record, err := change(records[id].record)
	if err == nil && !reflect.DeepEqual(record, records[id].record) {
		s.revision++
		records[id] = revised[T]{record, s.revision}
	}
	return s.revision, err
}

// Changes implements ports.Registry.
func (s *GatewayStore) Changes(_ context.Context, after int64) (upstream.Changes, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	changes := upstream.Changes{Revision: s.revision}
	changes.Servers, _ = since(s.servers, after)
	for system, server := range changes.Servers {
		if server != nil {
			changes.Servers[system] = server.Clone()
			changes.Servers[system].Revision = s.servers[system].revision
		}
	}
	changes.Overrides, changes.OverridesRevision = since(s.overrides, after)
	changes.Offboarded, _ = since(s.offboarded, after)
	return changes, nil
}

// UpdateServer implements ports.Registry.
func (s *GatewayStore) UpdateServer(_ context.Context, system string, change func(*upstream.Server) (*upstream.Server, error)) (int64, error) {
	return revise(s, s.servers, system, func(old *upstream.Server) (*upstream.Server, error) {
		changed, err := change(old.Clone())
		return changed.Clone(), err
	})
}

// UpdateOverride implements ports.Registry.
func (s *GatewayStore) UpdateOverride(_ context.Context, id string, change func(*policy.Override) (*policy.Override, error)) (int64, error) {
	return revise(s, s.overrides, id, func(old *policy.Override) (*policy.Override, error) {
		if old != nil {
			old = new(*old)
		}
		return change(old)
	})
}

// MarkOffboarded implements ports.Registry.
func (s *GatewayStore) MarkOffboarded(_ context.Context, sub string, at time.Time) (int64, error) {
	return revise(s, s.offboarded, identity.Key(sub), func(old time.Time) (time.Time, error) {
		return slices.MaxFunc([]time.Time{old, at.UTC()}, time.Time.Compare), nil
	})
}

// OffboardedAt implements ports.Offboardings.
func (s *GatewayStore) OffboardedAt(_ context.Context, sub string) (time.Time, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.offboarded[identity.Key(sub)].record, nil
}

// System implements ports.Systems.
func (s *GatewayStore) System(_ context.Context, name string) (*credential.System, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if system, ok := s.systems[name]; ok {
		return &system, nil
	}
	return nil, nil
}

// Systems implements ports.Systems.
func (s *GatewayStore) Systems(context.Context) (systems []credential.System, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.systems)) {
		systems = append(systems, s.systems[name])
	}
	return systems, nil
}

// SaveSystem implements ports.Systems.
func (s *GatewayStore) SaveSystem(_ context.Context, name string, system *credential.System) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if system == nil || system.Binding() != s.systems[name].Binding() {
		maps.DeleteFunc(s.connections, func(key [2]string, _ []byte) bool { return key[0] == name })
	}
	if delete(s.systems, name); system != nil {
		s.systems[name] = *system
	}
	return nil
}

// Connection implements ports.Connections.
func (s *GatewayStore) Connection(_ context.Context, sub, system string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return bytes.Clone(s.connections[[2]string{system, sub}]), nil
}

// SaveConnection implements ports.Connections.
func (s *GatewayStore) SaveConnection(_ context.Context, sub, system string, sealed []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections[[2]string{system, sub}] = bytes.Clone(sealed)
	return nil
}

// Authenticator implements ports.Authenticators.
func (s *GatewayStore) Authenticator(_ context.Context, sub string) (confirmation.Authenticator, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.authenticators[sub]
	a.Failures = slices.Clone(a.Failures)
	return a, nil
}

// SaveAuthenticator implements ports.Authenticators.
func (s *GatewayStore) SaveAuthenticator(_ context.Context, sub string, a confirmation.Authenticator) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.authenticators, sub); a.Seed != nil {
		s.authenticators[sub] = a
	}
	return nil
}
