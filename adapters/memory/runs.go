package memory

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/workflow"
)

// RunStore implements ports.RunStore. Its zero value is empty and ready.
type RunStore struct {
	draining sync.Mutex
	mu       sync.Mutex
	state    runState
	listen   func(run.News)
}

// runState implements run.Stored and run.Snapshot.
type runState struct {
	versions []*workflow.Version
	runs     map[string]*storedRun
	outbox   []run.Span
}

type storedRun struct {
	run.Run
	steps    map[string]run.Step
	events   []run.Event
	messages []run.Message
	blobs    map[string][]byte // of a root
}

// RegisterWorkflow implements ports.WorkflowRegistry.
func (s *RunStore) RegisterWorkflow(_ context.Context, project tenancy.Project, w *workflow.Workflow, now time.Time) (*workflow.Version, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	version := &workflow.Version{Project: project.Name(), Name: w.Name, Number: 1, CreatedAt: now, Workflow: w}
	if latest, _ := s.state.Definition(project.Name(), w.Name, 0); latest != nil {
		if bytes.Equal(latest.Workflow.Text, w.Text) {
			return latest, false, nil
		}
		version.Number += latest.Number
	}
	s.state.versions = append(s.state.versions, version)
	return version, true, nil
}

// Workflow implements ports.WorkflowRegistry.
func (s *RunStore) Workflow(_ context.Context, project tenancy.Project, name string, version int) (*workflow.Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Definition(project.Name(), name, version)
}

// Workflows implements ports.WorkflowRegistry.
func (s *RunStore) Workflows(_ context.Context, project tenancy.Project) ([]*workflow.Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	latest := map[string]*workflow.Version{}
	for _, v := range s.state.versions {
		if v.Project == project.Name() {
			latest[v.Name] = &workflow.Version{Project: v.Project, Name: v.Name, Number: v.Number, CreatedAt: v.CreatedAt}
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b *workflow.Version) int { return cmp.Compare(a.Name, b.Name) }), nil
}

// UpdateRuns implements ports.RunUpdater.
func (s *RunStore) UpdateRuns(_ context.Context, decide func(run.Stored) (run.Outcome, error)) (run.Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	outcome, err := decide(&s.state)
	if err != nil {
		return run.Outcome{}, err
	}
	if s.state.save(outcome.Changes); s.listen != nil {
		s.listen(outcome.News)
	}
	return outcome, nil
}

func (s *runState) save(c run.Changes) {
	if s.runs == nil {
		s.runs = map[string]*storedRun{}
	}
	for _, r := range c.NewRuns {
		s.runs[r.ID] = &storedRun{Run: *r, steps: map[string]run.Step{}, blobs: map[string][]byte{}}
	}
	for _, r := range c.Runs {
		s.runs[r.ID].Run = *r
	}
	for _, step := range slices.Concat(c.NewSteps, c.Steps) {
		s.runs[step.RunID].steps[step.Key] = *step
	}
	for _, h := range c.Histories {
		s.runs[h.RunID].events = append(s.runs[h.RunID].events, h.Events...)
	}
	for _, m := range c.Messages {
		s.runs[m.RunID].messages = append(s.runs[m.RunID].messages, m)
	}
	for _, b := range c.DroppedBlobs {
		delete(s.runs[b.Root].blobs, b.Ref)
	}
	for _, b := range c.Blobs {
		s.runs[b.Root].blobs[b.Ref] = b.JSON
	}
	s.outbox = append(s.outbox, c.Spans...)
}

// WatchRuns implements ports.RunUpdater.
func (s *RunStore) WatchRuns(listen func(run.News)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listen = listen
}

// ReadRuns implements ports.RunReader.
func (s *RunStore) ReadRuns(_ context.Context, read func(run.Snapshot) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return read(&s.state)
}

// DueSteps implements ports.RunTimers.
func (s *RunStore) DueSteps(_ context.Context, now time.Time, limit int) (due []run.Ref, next time.Time, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, step := range s.state.stepsBy(func(step *run.Step) time.Time { return step.Due }) {
		if step.Due.After(now) || len(due) == limit {
			return due, step.Due, nil
		}
		due = append(due, step.Ref)
	}
	return due, time.Time{}, nil
}

// DrainOutbox implements ports.RunOutbox.
func (s *RunStore) DrainOutbox(_ context.Context, deliver func([]*signal.Span) error) (more bool, err error) {
	s.draining.Lock()
	defer s.draining.Unlock()
	s.mu.Lock()
	spans := make([]*signal.Span, len(s.state.outbox))
	for i := 0; i < len(spans) && err == nil; i++ {
		spans[i], err = s.state.outbox[i].Signal(&s.state)
	}
	s.mu.Unlock()
	if err != nil || len(spans) == 0 {
		return false, err
	}
	if err := deliver(spans); err != nil {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.outbox = s.state.outbox[len(spans):]
	return false, nil
}

// FindRuns implements ports.RunRemover.
func (s *RunStore) FindRuns(_ context.Context, project tenancy.Project, person run.Person) (erasure.Runs, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.roots(project, person.Owns), nil
}

// EraseRuns implements ports.RunRemover.
func (s *RunStore) EraseRuns(_ context.Context, project tenancy.Project, person run.Person) (erasure.Runs, error) {
	return s.remove(project, person.Owns), nil
}

// SweepRuns implements ports.RunRemover.
func (s *RunStore) SweepRuns(_ context.Context, project tenancy.Project, cutoff time.Time) (int, error) {
	return len(s.remove(project, func(r *run.Run) bool { return r.Status.Ended() && r.EndedAt.Before(cutoff) }).Finished), nil
}

// Scrub implements ports.RunRemover.
func (*RunStore) Scrub(context.Context) (erasure.Scrubbed, error) {
	return erasure.Scrubbed{Complete: true, Note: "The run store has no files."}, nil
}

func (s *RunStore) remove(project tenancy.Project, picks func(*run.Run) bool) erasure.Runs {
	s.draining.Lock()
	defer s.draining.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.state.roots(project, picks)
	maps.DeleteFunc(s.state.runs, func(id string, _ *storedRun) bool { return slices.Contains(found.Finished, run.Root(id)) })
	picked := slices.Concat(found.Finished, found.InFlight)
	s.state.outbox = slices.DeleteFunc(s.state.outbox, func(span run.Span) bool { return slices.Contains(picked, run.Root(span.RunID)) })
	return found
}

func (s *runState) roots(project tenancy.Project, picks func(*run.Run) bool) (found erasure.Runs) {
	for _, id := range slices.Sorted(maps.Keys(s.runs)) {
		switch r := &s.runs[id].Run; {
		case r.Project != project.Name() || r.Parent.RunID != "" || !picks(r):
		case r.Status.Ended():
			found.Finished = append(found.Finished, id)
		default:
			found.InFlight = append(found.InFlight, id)
		}
	}
	return found
}
