package evaluation

import (
	"cmp"
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
)

// BeginExperiment records that a run over a dataset has begun.
type BeginExperiment struct {
	Library
	Grader Grader
}

// Run takes an experiment of a dataset that the project has, and its metadata as it was sent.
func (uc BeginExperiment) Run(ctx context.Context, project tenancy.Project, e experiment.Experiment, metadata value.Value) (experiment.Experiment, error) {
	e.ID, e.CreatedAt, e.Metadata = uc.NewID(), uc.Now().UTC(), uc.Redactor.Payload(metadata)
	e.Name = cmp.Or(e.Name, e.CreatedAt.Format(time.DateTime))
	e, err := e.Restored(uc.Redactor)
	if err == nil {
		_, err = uc.Grader.Choose(e.Scorers)
	}
	if err == nil {
		_, err = uc.Experiments.Put(ctx, project, e)
	}
	return e, err
}

// SetVerdict says whether an experiment passed.
type SetVerdict struct{ Library }

// Run replaces an earlier verdict.
func (uc SetVerdict) Run(ctx context.Context, project tenancy.Project, id, verdict string) error {
	e, err := uc.Experiments.Get(ctx, project, id)
	if err = cmp.Or(err, experiment.CheckVerdict(verdict)); err == nil {
		e.Verdict = verdict
		_, err = uc.Experiments.Put(ctx, project, e)
	}
	return err
}
