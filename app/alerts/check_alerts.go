package alerts

import (
	"context"
	"time"

	"go.uber.org/zap"
)

// checkTimeout keeps one heavy filter from stopping all checks.
const checkTimeout = time.Minute

// CheckAlerts makes a notice of each alert that has fired or recovered. It is safe to run on every replica at once.
type CheckAlerts struct {
	Registry
	Gauge Gauge
	Log   *zap.Logger
	Now   func() time.Time
}

// Run logs what fails.
func (uc CheckAlerts) Run(ctx context.Context) {
	uc.each(ctx, uc.Log, "an alert could not be checked", uc.Check)
}

// Check is Run for one alert.
func (uc CheckAlerts) Check(ctx context.Context, a Owned) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	// The state is read first, so that an older reading cannot undo another replica's newer notice.
	last, err := uc.LastNotice(ctx, a)
	if err != nil {
		return err
	}
	now := uc.Now()
	reading, err := uc.Gauge.read(ctx, a, now)
	notice, due := a.Next(a.Project.Name(), last, reading, now)
	if err != nil || !due {
		return err
	}
	first, err := uc.Notices.Add(ctx, a.Project, notice)
	if first {
		uc.Log.Info("notice", zap.String("notice_id", notice.ID), zap.String("text", notice.Text))
	}
	return err
}
