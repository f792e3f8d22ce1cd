package ingest

import (
	"context"
	"sync"

	"github.com/mcpd/mcpd/domain/fault"
)

var (
	errProjectBusy = fault.Busy("the daemon holds as many of this project's request bodies as it can (twice --max-body)", nil)
	errBusy        = fault.Busy("the daemon holds as many request bodies as it can (three times --max-body)", nil)
)

// A project has at most 8 MiB of bodies decoded and on their way to the store. That fills a commit,
// and is all that another project's request has to wait behind.
const (
	workUnit  = 8 << 10
	workUnits = 1024
)

// Budget bounds the bytes of all request bodies in flight, over every transport, and so the daemon's memory.
// No one project can use it up.
type Budget struct {
	MaxBody int64 // of one request

	mu        sync.Mutex
	used      int64
	byProject map[string]int64
	work      Turns
}

// Take reserves n bytes, or says to come back.
func (b *Budget) Take(project string, n int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.refusal(project, int64(n))
	if err == nil {
		b.add(project, int64(n))
	}
	return err
}

// Check answers as Take would, and reserves nothing.
func (b *Budget) Check(project string, n int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.refusal(project, int64(n))
}

func (b *Budget) refusal(project string, n int64) error {
	switch {
	case b.byProject[project]+n > 2*b.MaxBody:
		return errProjectBusy
	case b.used+n > 3*b.MaxBody:
		return errBusy
	}
	return nil
}

// Return gives back bytes that were taken.
func (b *Budget) Return(project string, n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.add(project, -int64(n))
}

func (b *Budget) add(project string, n int64) {
	if b.byProject == nil {
		b.byProject = map[string]int64{}
	}
	b.used += n
	if b.byProject[project] += n; b.byProject[project] == 0 {
		delete(b.byProject, project)
	}
}

// Used is how many bytes are taken now.
func (b *Budget) Used() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used
}

// Begin waits until a body of n bytes may be decoded and stored.
func (b *Budget) Begin(ctx context.Context, project string, n int) (end func(), err error) {
	return b.work.Wait(ctx, project, min(1+n/workUnit, workUnits), workUnits)
}
