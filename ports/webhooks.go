package ports

import (
	"context"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// Webhooks carries notices. Its errors never quote a URL, which is often a credential.
type Webhooks interface {
	// Check says why a URL that came through the API may not be used.
	Check(ctx context.Context, url string) error
	// Send makes one attempt, to the alert's webhook.
	Send(ctx context.Context, project tenancy.Project, a alert.Alert, n alert.Notice) error
}
