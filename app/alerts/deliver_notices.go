package alerts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/ports"
)

// DeliverNotices sends each alert's notices in order, each at least once. It is safe to run on every replica at once.
type DeliverNotices struct {
	Registry
	Webhooks ports.Webhooks
	Log      *zap.Logger
	Now      func() time.Time
}

// Run logs what fails.
func (uc DeliverNotices) Run(ctx context.Context) {
	uc.each(ctx, uc.Log, "a notice could not be delivered", uc.deliver)
}

func (uc DeliverNotices) deliver(ctx context.Context, a Owned) error {
	var pending []alert.Notice
	for notice, err := range filter.Walk(4, func(paging filter.Paging) (filter.Page[alert.Notice], error) {
		return uc.Notices.List(ctx, a.Project, document.Query{Parent: a.ID}, paging)
	}) {
		if err != nil {
			return err
		}
		if notice.Delivery != alert.Pending {
			break
		}
		pending = append(pending, notice)
	}
	for _, notice := range slices.Backward(pending) {
		if settled, err := uc.attempt(ctx, a, notice); !settled || err != nil {
			return err
		}
	}
	return nil
}

func (uc DeliverNotices) attempt(ctx context.Context, a Owned, notice alert.Notice) (settled bool, _ error) {
	if a.Webhook.URL == "" {
		notice.Delivery = alert.Nowhere
		_, err := uc.Notices.Put(ctx, a.Project, notice)
		return true, err
	}
	now := uc.Now()
	if now.Before(notice.NextAt) {
		return false, nil
	}
	if mine, err := uc.Claims.Add(ctx, a.Project, notice.Claim(now)); !mine || err != nil {
		return false, err
	}
	// Another replica may have made this attempt under a claim that has lapsed.
	if stored, err := uc.Notices.Get(ctx, a.Project, notice.ID); err != nil || stored.Attempts != notice.Attempts {
		return false, err
	}
	notice = notice.Attempting(now)
	if _, err := uc.Notices.Put(ctx, a.Project, notice); err != nil {
		return false, err
	}
	failure := uc.Webhooks.Send(ctx, a.Project, a.Alert, notice)
	notice = notice.Attempted(failure, uc.Now())
	_, err := uc.Notices.Put(context.WithoutCancel(ctx), a.Project, notice)
	if err == nil {
		lapsed := filter.Range[int64]{Max: new(now.Add(-time.Hour).UnixNano())}
		_, err = uc.Claims.Delete(ctx, a.Project, document.Query{Parent: a.ID, Ranks: lapsed})
	}
	return notice.Delivery != alert.Pending, cmp.Or(err, failure)
}
