package alerts

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// mostAlerts bounds what one project's keys can have the daemon check.
const mostAlerts = 200

var errConfigured = fault.New(fault.Conflict, "this one comes from the config file; change it there")

// EditAlerts creates, replaces and deletes the alerts that are stored.
type EditAlerts struct {
	Registry
	Webhooks ports.Webhooks
	Now      func() time.Time
	NewID    func() string
}

// Create gives the alert its id.
func (uc EditAlerts) Create(ctx context.Context, project tenancy.Project, draft alert.Draft) (Owned, error) {
	counts, err := uc.Stored.Count(ctx, project, document.Query{})
	if err != nil {
		return Owned{}, err
	}
	if counts[""] >= mostAlerts {
		return Owned{}, fault.New(fault.Conflict, "a project may have %d monitors and objectives; delete one first", mostAlerts)
	}
	return uc.Replace(ctx, Owned{alert.Alert{ID: uc.NewID(), CreatedAt: uc.Now().UTC()}, project}, draft)
}

// Replace keeps the state and the history.
func (uc EditAlerts) Replace(ctx context.Context, old Owned, draft alert.Draft) (Owned, error) {
	if old.Configured {
		return old, errConfigured
	}
	a := draft.Over(old.Webhook)
	if a.Webhook.Sealed != nil && draft.Secret != nil {
		return old, alert.ErrSealed
	}
	a.ID, a.CreatedAt = old.ID, old.CreatedAt
	err := a.Check()
	if err == nil && a.Webhook.URL != "" && a.Webhook.URL != old.Webhook.URL {
		err = uc.Webhooks.Check(ctx, a.Webhook.URL)
	}
	if err == nil {
		_, err = uc.Stored.Put(ctx, old.Project, a)
	}
	return Owned{a, old.Project}, err
}

// Delete counts the alert and its notices.
func (uc EditAlerts) Delete(ctx context.Context, a Owned) (int64, error) {
	if a.Configured {
		return 0, errConfigured
	}
	// The alert goes first: with its notices gone, a check would fire it anew.
	n, err := uc.Stored.Delete(ctx, a.Project, document.Query{IDs: []string{a.ID}})
	if err != nil {
		return 0, err
	}
	notices, err := uc.Notices.Delete(ctx, a.Project, document.Query{Parent: a.ID})
	if err == nil {
		_, err = uc.Claims.Delete(ctx, a.Project, document.Query{Parent: a.ID})
	}
	return n + notices, err
}
