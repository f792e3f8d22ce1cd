// Package alerts holds the use cases of monitors and objectives.
package alerts

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Registry knows the alerts: those that are stored, and those of the config file.
type Registry struct {
	Stored     ports.Shelf[alert.Alert]
	Notices    ports.Shelf[alert.Notice]
	Claims     ports.Shelf[alert.Claim]
	Configured func() map[string][]alert.Alert // by project
}

// Owned is an alert with its project.
type Owned struct {
	alert.Alert
	Project tenancy.Project
}

// Owners implements ports.Owners.
func (r Registry) Owners(ctx context.Context, reach tenancy.Reach, id string) ([]tenancy.Project, error) {
	projects, err := r.Stored.Owners(ctx, reach, id)
	for name, configured := range r.Configured() {
		has := slices.ContainsFunc(configured, func(a alert.Alert) bool { return id == "" || a.ID == id })
		if project, err := reach.Enter(name); has && err == nil && !slices.Contains(projects, project) {
			projects = append(projects, project)
		}
	}
	slices.SortFunc(projects, func(a, b tenancy.Project) int { return cmp.Compare(a.Name(), b.Name()) })
	return projects, err
}

// All lists the alerts within reach, by project.
func (r Registry) All(ctx context.Context, reach tenancy.Reach) (all []Owned, _ error) {
	projects, err := r.Owners(ctx, reach, "")
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		stored, err := r.Stored.All(ctx, project, document.Query{})
		if err != nil {
			return nil, err
		}
		for _, a := range append(stored, r.Configured()[project.Name()]...) {
			all = append(all, Owned{a, project})
		}
	}
	return all, nil
}

// Get gives fault.NotFound for an id that names nothing.
func (r Registry) Get(ctx context.Context, project tenancy.Project, id string) (Owned, error) {
	for _, a := range r.Configured()[project.Name()] {
		if a.ID == id {
			return Owned{a, project}, nil
		}
	}
	a, err := r.Stored.Get(ctx, project, id)
	return Owned{a, project}, err
}

// LastNotice is the zero Notice for an alert that has never fired.
func (r Registry) LastNotice(ctx context.Context, a Owned) (alert.Notice, error) {
	page, err := r.Notices.List(ctx, a.Project, document.Query{Parent: a.ID}, filter.Paging{Limit: 1})
	if len(page.Items) == 0 {
		return alert.Notice{}, err
	}
	return page.Items[0], err
}

// each works on every alert, a few at a time, so that one that is slow does not hold up all the others. It logs what fails.
func (r Registry) each(ctx context.Context, log *zap.Logger, failed string, work func(context.Context, Owned) error) {
	report := func(err error, about ...zap.Field) {
		if err != nil && ctx.Err() == nil {
			log.Error(failed, append(about, zap.Error(fault.Cause(err)))...)
		}
	}
	all, err := r.All(ctx, tenancy.Everything())
	report(err)
	var working sync.WaitGroup
	turns := make(chan struct{}, 4)
	for _, a := range all {
		turns <- struct{}{}
		working.Go(func() {
			report(work(ctx, a), zap.String("project", a.Project.Name()), zap.String(a.Type(), a.ID))
			<-turns
		})
	}
	working.Wait()
}
