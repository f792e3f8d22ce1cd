package memory

import (
	"bytes"
	"context"
	"maps"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
)

// Shared implements ports.Shared for a gateway of one process.
type Shared struct {
	now func() time.Time

	mu          sync.Mutex
	revision    int64
	counts      map[string]expiring[int]
	notes       map[string]expiring[[]byte]
	sessions    map[string]map[string]expiring[mcp.Session] // by user and id
	locks       map[string]chan struct{}                    // each closed when it is given up
	subscribers []func(mcp.SessionEvent)
	sweptAt     time.Time
}

type expiring[T any] struct {
	value T
	until time.Time
}

// at gives the zero value once its time is over.
func (e expiring[T]) at(now time.Time) (live expiring[T]) {
	if now.Before(e.until) {
		return e
	}
	return live
}

func dropExpired[T any](entries map[string]expiring[T], now time.Time) {
	maps.DeleteFunc(entries, func(_ string, e expiring[T]) bool { return !now.Before(e.until) })
}

// NewShared returns one that holds nothing.
func NewShared(now func() time.Time) *Shared {
	return &Shared{
		now: now, counts: map[string]expiring[int]{}, notes: map[string]expiring[[]byte]{},
		sessions: map[string]map[string]expiring[mcp.Session]{}, locks: map[string]chan struct{}{},
	}
}

// enter takes the mutex and returns the time. Once a minute it also drops what has expired.
func (s *Shared) enter() time.Time {
	now := s.now()
	if s.mu.Lock(); now.Sub(s.sweptAt) > time.Minute {
		s.sweptAt = now
		dropExpired(s.counts, now)
		dropExpired(s.notes, now)
		for sub, sessions := range s.sessions {
			if dropExpired(sessions, now); len(sessions) == 0 {
				delete(s.sessions, sub)
			}
		}
	}
	return now
}

// Announce implements ports.RevisionBoard.
func (s *Shared) Announce(_ context.Context, revision int64) error {
	s.enter()
	defer s.mu.Unlock()
	s.revision = max(s.revision, revision)
	return nil
}

// Announced implements ports.RevisionBoard.
func (s *Shared) Announced(context.Context) (int64, error) {
	s.enter()
	defer s.mu.Unlock()
	return s.revision, nil
}

// Count implements ports.Counters.
func (s *Shared) Count(_ context.Context, key string, window time.Duration) (int, time.Duration, error) {
	now := s.enter()
	defer s.mu.Unlock()
	count := s.counts[key].at(now)
	if count.value++; count.value == 1 {
		count.until = now.Add(window)
	}
	s.counts[key] = count
	return count.value, count.until.Sub(now), nil
}

// Lock implements ports.Locks.
func (s *Shared) Lock(ctx context.Context, key string) (func(), error) {
	for {
		s.enter()
		released, held := s.locks[key]
		if !held {
			released = make(chan struct{})
			s.locks[key] = released
		}
		s.mu.Unlock()
		if !held {
			return func() {
				s.enter()
				defer s.mu.Unlock()
				delete(s.locks, key)
				close(released)
			}, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// PutNote implements ports.Notes.
func (s *Shared) PutNote(_ context.Context, key string, note []byte, life time.Duration) error {
	now := s.enter()
	defer s.mu.Unlock()
	s.notes[key] = expiring[[]byte]{bytes.Clone(note), now.Add(life)}
	return nil
}

// GetNote implements ports.Notes.
func (s *Shared) GetNote(_ context.Context, key string) ([]byte, error) {
	now := s.enter()
	defer s.mu.Unlock()
	return bytes.Clone(s.notes[key].at(now).value), nil
}

// TakeNote implements ports.Notes.
func (s *Shared) TakeNote(_ context.Context, key string) ([]byte, error) {
	now := s.enter()
	defer s.mu.Unlock()
	defer delete(s.notes, key)
	return s.notes[key].at(now).value, nil
}

// UpdateSession implements ports.Sessions.
func (s *Shared) UpdateSession(_ context.Context, sub, id string, change func(mcp.Session) (mcp.Session, error)) (mcp.Session, error) {
	now := s.enter()
	defer s.mu.Unlock()
	session, err := change(s.sessions[sub][id].at(now).value)
	switch {
	case err != nil:
		return mcp.Session{}, err
	case session.ID == "":
		delete(s.sessions[sub], id)
	default:
		if s.sessions[sub] == nil {
			s.sessions[sub] = map[string]expiring[mcp.Session]{}
		}
		s.sessions[sub][id] = expiring[mcp.Session]{session, now.Add(mcp.SessionIdle)}
	}
	return session, nil
}

// SessionsOf implements ports.Sessions.
func (s *Shared) SessionsOf(_ context.Context, sub string) (sessions []mcp.Session, _ error) {
	now := s.enter()
	defer s.mu.Unlock()
	dropExpired(s.sessions[sub], now)
	for _, session := range s.sessions[sub] {
		sessions = append(sessions, session.value)
	}
	return sessions, nil
}

// Publish implements ports.Sessions.
func (s *Shared) Publish(_ context.Context, event mcp.SessionEvent) error {
	s.enter()
	subscribers := s.subscribers
	s.mu.Unlock()
	for _, receive := range subscribers {
		receive(event)
	}
	return nil
}

// Subscribe implements ports.Sessions.
func (s *Shared) Subscribe(receive func(mcp.SessionEvent)) {
	s.enter()
	defer s.mu.Unlock()
	s.subscribers = append(s.subscribers, receive)
}
