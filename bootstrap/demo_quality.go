package bootstrap

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/demo"
	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/app/alerts"
	"github.com/mcpd/mcpd/app/evaluation"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// addDemoQuality comes after the demo's traffic, and puts its examples through the use cases that a user's would pass.
func addDemoQuality(s *Settings, q httpapi.Quality) error {
	ctx := context.Background()
	project, err := tenancy.Everything().Enter(s.Project)
	if err == nil {
		err = cmp.Or(addDemoExperiments(ctx, project, q), addDemoRules(ctx, project, q), addDemoAlerts(ctx, project, q))
	}
	if err != nil {
		return fmt.Errorf("filling the demo: %w", err)
	}
	return nil
}

func addDemoExperiments(ctx context.Context, project tenancy.Project, q httpapi.Quality) error {
	d, _, err := evaluation.CreateDataset{Library: q.Library}.Run(ctx, project, demo.Dataset)
	if err == nil {
		_, _, err = evaluation.AddCases{Library: q.Library}.Run(ctx, project, d.ID, demo.Cases())
	}
	for _, version := range demo.Versions() {
		if version.DatasetID = d.ID; err == nil {
			version.Experiment, err = evaluation.BeginExperiment{Library: q.Library}.Run(ctx, project, version.Experiment, nil)
		}
		if err == nil {
			_, err = evaluation.RecordResults{Library: q.Library}.Run(ctx, project, version.Experiment, version.Results)
		}
	}
	return err
}

// addDemoRules dates the rules some hours back, so that they have traces to score at once.
func addDemoRules(ctx context.Context, project tenancy.Project, q httpapi.Quality) error {
	q.Now = func() time.Time { return time.Now().Add(-12 * time.Hour) }
	for _, rule := range demo.Rules {
		if _, err := (evaluation.SaveRule{Library: q.Library, Grader: q.Grader}).Run(ctx, project, rule); err != nil {
			return err
		}
	}
	return nil
}

// addDemoAlerts gives each alert a history, by checking it at each half hour of the week.
func addDemoAlerts(ctx context.Context, project tenancy.Project, q httpapi.Quality) error {
	for _, wanted := range demo.Alerts {
		a, err := q.Alerts.Create(ctx, project, alert.Draft{Alert: wanted})
		for at := time.Now().AddDate(0, 0, -7).Truncate(time.Hour); at.Before(time.Now()) && err == nil; at = at.Add(30 * time.Minute) {
			err = alerts.CheckAlerts{Registry: q.Alerts.Registry, Gauge: q.Gauge, Log: zap.NewNop(), Now: func() time.Time { return at }}.Check(ctx, a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
