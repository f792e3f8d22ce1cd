package portal

import (
	"context"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
)

func connectionKey(sub, state string) string {
	return "portal/connection/" + identity.Key(sub) + "/" + identity.Key(state)
}

// ExpectConnection notes which system a user left for, since all systems send them back to one address.
func (p *Portal) ExpectConnection(ctx context.Context, sub, state, system string) error {
	return p.Notes.PutNote(ctx, connectionKey(sub, state), []byte(system), login.AttemptLife)
}

// ExpectedConnection gives that system once, and only to that user.
func (p *Portal) ExpectedConnection(ctx context.Context, sub, state string) (string, error) {
	system, err := p.Notes.TakeNote(ctx, connectionKey(sub, state))
	if err == nil && system == nil {
		err = refusal.New(login.ConnectionFailed, "the state is unknown, used, expired or another user's")
	}
	return string(system), err
}
