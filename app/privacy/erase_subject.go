// Package privacy holds the use cases that remove stored data.
package privacy

import (
	"context"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// EraseSubject removes a person from one project.
type EraseSubject struct {
	Store    ports.SubjectEraser
	Redactor *redaction.Redactor
}

// Run takes the id as the instrumentation set it, or its digest, and looks for it under the current and the retired keys.
func (uc EraseSubject) Run(ctx context.Context, project tenancy.Project, userID string) (erasure.Counts, error) {
	return uc.Store.EraseSubject(ctx, project, uc.Redactor.Identifiers(signal.CleanText(userID)))
}
