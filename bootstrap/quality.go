package bootstrap

import (
	"context"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/adapters/shelf"
	"github.com/mcpd/mcpd/adapters/webhook"
	"github.com/mcpd/mcpd/app/alerts"
	"github.com/mcpd/mcpd/app/evaluation"
	"github.com/mcpd/mcpd/app/themes"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/theme"
	"github.com/mcpd/mcpd/ports"
)

var qualityModule = fx.Module("quality", fx.Provide(newStoredAlerts, newQuality), fx.Invoke(runQualityJobs))

func shelfOf[T document.Storable](store signalStore) ports.Shelf[T] { return shelf.Of[T]{Store: store} }

func newStoredAlerts(life fx.Lifecycle, s *Settings, store signalStore, log *zap.Logger) webhook.SealedAlerts {
	stored := webhook.Seal(shelfOf[alert.Alert](store), s.redactionKeys)
	life.Append(fx.StartHook(func(ctx context.Context) {
		if unreadable, err := stored.Reseal(ctx); err != nil {
			log.Error("webhooks could not be encrypted under the current redaction key; keep the retired ones until the next start", zap.Error(fault.Cause(err)))
		} else if unreadable > 0 {
			log.Warn("some webhooks are encrypted under a redaction key that this daemon lacks, and get no notices; list it in --redact-key-previous, or set them again",
				zap.Int("webhooks", unreadable))
		}
	}))
	return stored
}

func newQuality(s *Settings, current *current, store signalStore, storedAlerts webhook.SealedAlerts) httpapi.Quality {
	library := evaluation.Library{
		Datasets: shelfOf[dataset.Dataset](store), Items: shelfOf[dataset.Item](store),
		Experiments: shelfOf[experiment.Experiment](store), Results: shelfOf[experiment.Result](store),
		Rules: shelfOf[scoring.Rule](store), Progress: shelfOf[document.Progress](store),
		Traces: store, Redactor: s.redactor, Now: time.Now, NewID: ids.Text,
	}
	var grader evaluation.Grader
	if s.judge != nil {
		grader.Judge = s.judge
	}
	return httpapi.Quality{
		Library: library, Grader: grader,
		Evaluate: evaluation.EvaluateTraces{Library: library, Grader: grader, Signals: store},
		Alerts: alerts.EditAlerts{
			Registry: alerts.Registry{
				Stored: storedAlerts, Notices: shelfOf[alert.Notice](store), Claims: shelfOf[alert.Claim](store),
				Configured: func() map[string][]alert.Alert { return current.Load().alerts },
			},
			Webhooks: webhook.New(netguard.Guard{RefusePrivate: true, Allow: s.webhookRanges}, time.Now), Now: time.Now, NewID: ids.Text,
		},
		Gauge:   alerts.Gauge{Totals: store, Traces: store, Records: store},
		Themes:  &themes.FindThemes{Records: store, Traces: store, Counter: store, Identities: shelfOf[theme.Identity](store), Now: time.Now},
		Archive: shelf.Archive{Store: store, Redactor: s.redactor},
	}
}

// runQualityJobs gives each job a loop of its own, so that a slow model or webhook holds up no check.
func runQualityJobs(life fx.Lifecycle, s *Settings, q httpapi.Quality, store signalStore, log *zap.Logger) {
	every := time.Duration(s.CheckInterval)
	follower := evaluation.Follower{Library: q.Library, Quiet: time.Duration(s.QuietTime), Replica: ids.Text(), Log: log}
	repeat(life, every, alerts.CheckAlerts{Registry: q.Alerts.Registry, Gauge: q.Gauge, Log: log, Now: time.Now}.Run)
	repeat(life, every/3+1, alerts.DeliverNotices{Registry: q.Alerts.Registry, Webhooks: q.Alerts.Webhooks, Log: log, Now: time.Now}.Run)
	repeat(life, every, evaluation.ApplyRules{Follower: follower, Evaluate: q.Evaluate}.Run)
	repeat(life, every, q.Themes.Forget)
	if s.noteWriter != nil {
		repeat(life, every, evaluation.WriteNotes{Follower: follower, Model: s.noteWriter, Since: time.Now(), Catalog: store, Records: store, Signals: store}.Run)
	}
}
