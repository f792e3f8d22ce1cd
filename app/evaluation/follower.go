package evaluation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

const (
	// holdTime is how long other replicas leave a job to one that has gone silent.
	holdTime = 5 * time.Minute
	// furthestBehind keeps a job that was off for long from sending all of that time to a model.
	furthestBehind = 24 * time.Hour
	// mostFailures is how often a page is tried before it is passed over.
	mostFailures = 20
)

// Follower hands a job each trace once it has gone quiet, and again if it wakes and goes quiet once more.
// Replicas take turns. Two may rarely do the same page, so a job's writes must be safe to repeat.
type Follower struct {
	Library
	Quiet   time.Duration
	Replica string
	Log     *zap.Logger
}

type job struct {
	id       string
	since    time.Time
	filter   filter.Traces
	pageSize int
	visit    func([]*trace.Trace) error
}

// follow does all that is due.
func (f Follower) follow(ctx context.Context, project tenancy.Project, j job) error {
	p, err := f.Progress.Get(ctx, project, j.id)
	if fault.Is(err, fault.NotFound) {
		p = document.Progress{Job: j.id, From: j.since}
		_, err = f.Progress.Add(ctx, project, p)
	}
	if err != nil || p.Holder != f.Replica && f.Now().Before(p.HeldUntil) {
		return err
	}
	if oldest := f.Now().Add(-f.Quiet - furthestBehind); p.From.Before(oldest) && p.After == nil {
		p.From = oldest
	}
	if p.After == nil {
		p.To = f.Now().Add(-f.Quiet)
	}
	for more := p.To.After(p.From); more && err == nil; more = p.After != nil {
		p, err = f.step(ctx, project, j, p)
	}
	return err
}

// step does one page, and returns where the next begins.
func (f Follower) step(ctx context.Context, project tenancy.Project, j job, p document.Progress) (none document.Progress, _ error) {
	j.filter.Received = filter.Window{From: p.From, To: p.To}
	page, err := f.Traces.ListTraces(ctx, project, j.filter, filter.Oldest, filter.Paging{Limit: j.pageSize, After: p.After})
	if err != nil || len(page.Items) == 0 && p.After == nil {
		return none, err
	}
	p.Holder, p.HeldUntil = f.Replica, f.Now().Add(holdTime)
	if _, err := f.Progress.Put(ctx, project, p); err != nil {
		return none, err
	}
	if held, err := f.Progress.Get(ctx, project, j.id); err != nil || held.Holder != f.Replica {
		return none, err
	}
	failure := cmp.Or(j.visit(page.Items), ctx.Err())
	if p.Failures++; failure == nil || p.Failures >= mostFailures {
		if failure != nil {
			f.Log.Warn("some traces were passed over, after too many failures", zap.String("project", project.Name()), zap.String("job", j.id), zap.Int("traces", len(page.Items)))
		}
		if p.After, p.Failures = page.Next, 0; page.Next == nil {
			p.From = p.To
		}
	}
	if failure != nil || p.After == nil {
		p.HeldUntil = time.Time{}
	}
	_, err = f.Progress.Put(context.WithoutCancel(ctx), project, p)
	return p, cmp.Or(failure, err)
}

// report logs a job's failure, unless the daemon is stopping.
func (f Follower) report(ctx context.Context, what string, project tenancy.Project, err error) {
	if err != nil && ctx.Err() == nil {
		f.Log.Error(what, zap.String("project", project.Name()), zap.Error(fault.Cause(err)))
	}
}

// outage returns an error if a model was asked, and each time said or showed that it is away. The page is then worth another try.
func outage(asked []error) error {
	if len(asked) == 0 || slices.ContainsFunc(asked, func(err error) bool { return !fault.Is(err, fault.Unavailable) }) {
		return nil
	}
	return asked[0]
}
