package ingest

import (
	"context"
	"sync"

	"github.com/mcpd/mcpd/domain/fault"
)

var errNoTurn = fault.Busy("this project's earlier requests are still being stored", nil)

// Turns gives each project a line of its own, served in order. The zero value is ready.
type Turns struct {
	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	members int
	front   chan struct{} // held while taking places, so that two who each have some cannot block each other
	places  chan struct{}
}

// Wait returns once n of the project's places, of which there are total, are the caller's.
func (t *Turns) Wait(ctx context.Context, project string, n, total int) (end func(), err error) {
	l, taken := t.join(project, total), 0
	end = func() {
		for range taken {
			<-l.places
		}
		t.leave(project, l)
	}
	if enter(ctx, l.front) {
		for taken < n && enter(ctx, l.places) {
			taken++
		}
		<-l.front
	}
	if taken < n {
		end()
		return nil, errNoTurn
	}
	return end, nil
}

func enter(ctx context.Context, room chan struct{}) bool {
	select {
	case room <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (t *Turns) join(project string, total int) *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines == nil {
		t.lines = map[string]*line{}
	}
	if t.lines[project] == nil {
		t.lines[project] = &line{front: make(chan struct{}, 1), places: make(chan struct{}, total)}
	}
	t.lines[project].members++
	return t.lines[project]
}

func (t *Turns) leave(project string, l *line) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l.members--; l.members == 0 {
		delete(t.lines, project)
	}
}
