package bootstrap

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/demo"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/app/runs"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// playDemoRuns makes up the runs of the last days, and leaves their worker at work, so that a run goes on when it is signalled or retried.
func playDemoRuns(life fx.Lifecycle, s *Settings, store runStore, sink *ingest.IngestSignals, log *zap.Logger) error {
	project, err := tenancy.Everything().Enter(s.Project)
	office := demo.NewOffice(store, sink, project, s.redactor.Identifier)
	if err == nil {
		err = office.PlayUntil(context.Background(), time.Now())
	}
	if err == nil {
		err = runs.NewDeliverSpans(store, sink, log).Drain(context.Background())
	}
	if err != nil {
		return fmt.Errorf("filling the demo with runs: %w", err)
	}
	repeat(life, time.Second, func(ctx context.Context) {
		if err := office.Work(ctx, time.Now()); err != nil && ctx.Err() == nil {
			log.Warn("the demo's worker failed", zap.Error(err))
		}
	})
	return nil
}
