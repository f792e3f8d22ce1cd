package bootstrap

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/app/privacy"
)

const mostRetentionDays = 36500

func (s *Settings) checkRetention() error {
	check := func(setting string, days float64) error {
		if math.IsNaN(days) || days < 0 || days > mostRetentionDays {
			return fmt.Errorf("%s must be a number of days up to %d, or 0 to keep everything, not %g", setting, mostRetentionDays, days)
		}
		return nil
	}
	err := check("--retention-days", s.RetentionDays)
	for _, name := range s.projectNames() {
		err = cmp.Or(err, check("projects."+name+".retention_days", s.retentionDays(name)))
	}
	return err
}

func (s *Settings) retentionDays(project string) float64 {
	return *cmp.Or(s.Projects[project].RetentionDays, &s.RetentionDays)
}

// retentionWindows covers only the projects that the operator has named, so that no setting removes what they did not think of.
func (s *Settings) retentionWindows() map[string]time.Duration {
	windows := map[string]time.Duration{}
	for _, name := range append(s.projectNames(), s.Project) {
		if days := s.retentionDays(name); days > 0 {
			windows[name] = time.Duration(days * float64(24*time.Hour))
		}
	}
	return windows
}

func (s *Settings) describeRetention(project string) line {
	if days := s.retentionDays(project); days > 0 {
		return line{"retention", fmt.Sprintf("%g days in %s, checked every %v", days, project, time.Duration(s.RetentionInterval))}
	}
	return line{"retention", "none: everything is kept"}
}

func sweepRegularly(life fx.Lifecycle, current *current, store signalStore, runs runStore, log *zap.Logger) {
	repeat(life, time.Duration(current.Load().RetentionInterval), privacy.SweepExpired{
		Store: store, Runs: runs, Log: log, Now: time.Now, Windows: func() map[string]time.Duration { return current.Load().retentionWindows() },
	}.Run)
}
