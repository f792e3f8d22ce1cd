package memory

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

func (s *runState) Definition(project, name string, version int) (*workflow.Version, error) {
	for _, v := range slices.Backward(s.versions) {
		if v.Project == project && v.Name == name && (version == 0 || v.Number == version) {
			return v, nil
		}
	}
	return nil, nil
}

// of returns an empty run for one that is not stored.
func (s *runState) of(id string) *storedRun { return cmp.Or(s.runs[id], &storedRun{}) }

func (s *runState) Run(id string) (*run.Run, error) {
	if s.runs[id] == nil {
		return nil, nil
	}
	return new(s.runs[id].Run), nil
}

func (s *runState) RunHolding(project, idempotencyKey string) (string, error) {
	for id, r := range s.runs {
		if r.Project == project && r.IdempotencyKey == idempotencyKey {
			return id, nil
		}
	}
	return "", nil
}

func (s *runState) Steps(runID string, keys []string) (steps []*run.Step, _ error) {
	for _, key := range keys {
		if step, ok := s.of(runID).steps[key]; ok {
			steps = append(steps, &step)
		}
	}
	return steps, nil
}

func (s *runState) BlobJSON(root, ref string) ([]byte, error) {
	if text := s.of(root).blobs[ref]; text != nil {
		return text, nil
	}
	return nil, errors.New("the payload is not stored")
}

func (s *runState) Blob(root, ref string) (value.Value, error) {
	text, err := s.BlobJSON(root, ref)
	if err != nil {
		return nil, err
	}
	return value.Parse(text)
}

func (s *runState) NextMessage(runID, name string, after int) (*run.Message, error) {
	for _, m := range s.of(runID).messages {
		if m.Name == name && m.Seq > after {
			return &m, nil
		}
	}
	return nil, nil
}

func (s *runState) HasMessage(runID, name, idempotencyKey string) (bool, error) {
	return slices.ContainsFunc(s.of(runID).messages, func(m run.Message) bool { return m.Name == name && m.IdempotencyKey == idempotencyKey }), nil
}

func (s *runState) Waiter(runID, name string) (string, error) {
	for _, step := range s.of(runID).inOrder() {
		if step.Awaited() == name {
			return step.Key, nil
		}
	}
	return "", nil
}

func (r *storedRun) inOrder() []*run.Step {
	steps := make([]*run.Step, len(r.steps))
	for _, step := range r.steps {
		steps[step.Seq-1] = &step
	}
	return steps
}

// stepsBy sorts all steps by a time, and leaves out those for which it is zero.
func (s *runState) stepsBy(when func(*run.Step) time.Time) (steps []*run.Step) {
	for _, r := range s.runs {
		steps = append(steps, slices.DeleteFunc(r.inOrder(), func(step *run.Step) bool { return when(step).IsZero() })...)
	}
	slices.SortFunc(steps, func(a, b *run.Step) int {
		return cmp.Or(when(a).Compare(when(b)), cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.RunID, b.RunID))
	})
	return steps
}

func (s *runState) Queued(wanted run.Wanted, limit int) (queued []run.Ref, _ error) {
	for _, step := range s.stepsBy(func(step *run.Step) time.Time { return step.AttemptAt }) {
		if step.Status == run.Queued && wanted.Has(step.Lane) && len(queued) < limit {
			queued = append(queued, step.Ref)
		}
	}
	return queued, nil
}

func (s *runState) List(project tenancy.Project, f run.Filter, paging filter.Paging) (filter.Page[*run.Run], error) {
	var found []*run.Run
	for _, r := range s.runs {
		if r.Project == project.Name() && f.Admits(&r.Run) && (paging.After == nil || paging.After.Compare(r.Position()) < 0) {
			found = append(found, new(r.Run))
		}
	}
	slices.SortFunc(found, func(a, b *run.Run) int { return a.Position().Compare(b.Position()) })
	return filter.PageOf(found, paging.Limit, (*run.Run).Position), nil
}

func (s *runState) StepsAfter(r *run.Run, after, limit int) ([]*run.Step, error) {
	return stretch(s.of(r.ID).inOrder(), after, limit), nil
}

func (s *runState) EventsAfter(r *run.Run, after, limit int) ([]run.Event, error) {
	return stretch(s.of(r.ID).events, after, limit), nil
}

func stretch[T any](items []T, after, limit int) []T {
	items = items[min(after, len(items)):]
	return slices.Clone(items[:min(limit, len(items))])
}
