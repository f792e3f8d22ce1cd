package runs

import (
	"context"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

const (
	detailSteps = 1000
	eventBatch  = 1000
)

// ReadRun reads runs with their payloads, as far as an answer has room. A run beyond reach reads as one that does not exist.
type ReadRun struct{ Store ports.RunReader }

// Detail is a run with its first steps.
type Detail struct {
	Run   *run.Run
	Steps []*run.Step
}

func within[T any](ctx context.Context, store ports.RunReader, reach tenancy.Reach, id string, read func(run.Snapshot, *run.Run) (T, error)) (result T, err error) {
	err = store.ReadRuns(ctx, func(snapshot run.Snapshot) error {
		r, err := snapshot.Run(id)
		if err != nil {
			return err
		}
		if r == nil || !reach.Covers(r.Project) {
			return reach.Missing("run")
		}
		result, err = read(snapshot, r)
		return err
	})
	return result, err
}

// Project names the project of any run, for the audit log.
func (uc ReadRun) Project(ctx context.Context, id string) (string, error) {
	return within(ctx, uc.Store, tenancy.Everything(), id, func(_ run.Snapshot, r *run.Run) (string, error) { return r.Project, nil })
}

// List pages through a project's runs, newest first.
func (uc ReadRun) List(ctx context.Context, project tenancy.Project, f run.Filter, paging filter.Paging) (page filter.Page[*run.Run], err error) {
	err = uc.Store.ReadRuns(ctx, func(snapshot run.Snapshot) error {
		if page, err = snapshot.List(project, f, paging); err != nil {
			return err
		}
		return newFiller(snapshot.BlobJSON).runs(page.Items...)
	})
	return page, err
}

// Detail reads one run.
func (uc ReadRun) Detail(ctx context.Context, reach tenancy.Reach, id string) (Detail, error) {
	return within(ctx, uc.Store, reach, id, func(snapshot run.Snapshot, r *run.Run) (Detail, error) {
		steps, err := snapshot.StepsAfter(r, 0, detailSteps)
		if err != nil {
			return Detail{}, err
		}
		return Detail{r, steps}, newFiller(snapshot.BlobJSON).detail(Detail{r, steps})
	})
}

// Steps pages through a run's steps, oldest first.
func (uc ReadRun) Steps(ctx context.Context, reach tenancy.Reach, id string, paging filter.Paging) (filter.Page[*run.Step], error) {
	return within(ctx, uc.Store, reach, id, func(snapshot run.Snapshot, r *run.Run) (page filter.Page[*run.Step], _ error) {
		steps, err := snapshot.StepsAfter(r, seqAfter(paging), paging.Limit+1)
		if err != nil {
			return page, err
		}
		page = filter.PageOf(steps, paging.Limit, func(s *run.Step) filter.Position { return positionOf(s.Seq) })
		return page, newFiller(snapshot.BlobJSON).steps(page.Items...)
	})
}

// Events pages through a run's history, oldest first.
func (uc ReadRun) Events(ctx context.Context, reach tenancy.Reach, id string, paging filter.Paging) (filter.Page[run.Event], error) {
	return within(ctx, uc.Store, reach, id, func(snapshot run.Snapshot, r *run.Run) (page filter.Page[run.Event], _ error) {
		events, err := snapshot.EventsAfter(r, seqAfter(paging), paging.Limit+1)
		if err != nil {
			return page, err
		}
		page = filter.PageOf(events, paging.Limit, func(e run.Event) filter.Position { return positionOf(e.Seq) })
		return page, newFiller(snapshot.BlobJSON).events(r.ID, page.Items)
	})
}

// positionOf puts the oldest first: lists go from the greatest key down.
func positionOf(seq int) filter.Position { return filter.Position{Key: -int64(seq)} }

func seqAfter(paging filter.Paging) int {
	if paging.After == nil {
		return 0
	}
	return int(max(-paging.After.Key, 0))
}

// Cause explains one step.
func (uc ReadRun) Cause(ctx context.Context, reach tenancy.Reach, id, key string) (*run.Cause, error) {
	return within(ctx, uc.Store, reach, id, func(snapshot run.Snapshot, r *run.Run) (*run.Cause, error) {
		var chain []*run.Step
		for next := key; next != "" || chain == nil; next = chain[len(chain)-1].Parent {
			found, err := snapshot.Steps(r.ID, []string{next})
			if err != nil {
				return nil, err
			}
			if len(found) == 0 {
				return nil, fault.New(fault.NotFound, "the run has not reached a step with that key; in a loop or a map a key is like fetch.3")
			}
			chain = append(chain, found[0])
		}
		cause := &run.Cause{Step: chain[0], Around: chain[1:]}
		for after := 0; after < r.Events; after += eventBatch {
			events, err := snapshot.EventsAfter(r, after, eventBatch)
			if err != nil {
				return nil, err
			}
			for _, e := range events {
				cause.Consider(e)
			}
		}
		fill := newFiller(snapshot.BlobJSON)
		if err := fill.steps(cause.Step); err != nil {
			return nil, err
		}
		return cause, fill.events(r.ID, cause.Events)
	})
}
