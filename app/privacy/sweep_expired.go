package privacy

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// SweepExpired applies retention. It is safe to run on every replica at once.
type SweepExpired struct {
	Store   ports.Sweeper
	Runs    ports.RunRemover                // nil when there is no run store
	Windows func() map[string]time.Duration // by project; one that is not listed is never swept
	Log     *zap.Logger
	Now     func() time.Time
}

// Run logs what it removed and what failed. One project's failure does not stop the next.
func (uc SweepExpired) Run(ctx context.Context) {
	if err := uc.Store.ForgetErased(ctx, uc.Now()); err != nil && ctx.Err() == nil {
		uc.Log.Error("the list of erased traces could not be pruned", zap.Error(fault.Cause(err)))
	}
	windows := uc.Windows()
	for _, name := range slices.Sorted(maps.Keys(windows)) {
		var removed erasure.Counts
		cutoff := uc.Now().Add(-windows[name])
		project, err := tenancy.Everything().Enter(name)
		if err == nil {
			removed, err = uc.Store.Sweep(ctx, project, cutoff)
			err = cmp.Or(err, uc.sweepRuns(ctx, project, cutoff))
		}
		if removed.Rows() > 0 {
			uc.Log.Info("retention removed old data", zap.String("project", name), zap.Time("before", cutoff),
				zap.Int64("traces", removed.Traces), zap.Int64("spans", removed.Spans), zap.Int64("logs", removed.Logs),
				zap.Int64("metrics", removed.Metrics), zap.Int64("scores", removed.Scores), zap.Int64("feedback", removed.Feedback),
				zap.Int64("aspect_notes", removed.Notes))
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			uc.Log.Error("retention failed, and will be tried again", zap.String("project", name), zap.Error(fault.Cause(err)))
		}
	}
}

func (uc SweepExpired) sweepRuns(ctx context.Context, project tenancy.Project, cutoff time.Time) error {
	if uc.Runs == nil {
		return nil
	}
	swept, err := uc.Runs.SweepRuns(ctx, project, cutoff)
	if swept > 0 {
		uc.Log.Info("retention removed old runs", zap.String("project", project.Name()), zap.Time("before", cutoff), zap.Int("runs", swept))
	}
	return err
}
