package gateway

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/identity"
)

// replicasSettle covers another replica's next check of the registry, which ends the user's calls there, and its next batch of spans.
const replicasSettle = 3 * time.Second

// Offboarded is what an offboarding ended and erased.
type Offboarded struct {
	Sessions, Confirmations int
	Erasures                map[string]erasure.Report // by project
}

// Offboard refuses a user's earlier tokens, and ends all that they hold open. It is safe to repeat.
func (g *Gateway) Offboard(ctx context.Context, sub string, erase bool) (Offboarded, error) {
	done := Offboarded{Erasures: map[string]erasure.Report{}}
	revision, err := g.Registry.MarkOffboarded(ctx, sub, g.Now())
	if err := g.publish(ctx, revision, err); err != nil {
		return done, err
	}
	sessions, err := g.Shared.SessionsOf(ctx, sub)
	if err != nil {
		return done, err
	}
	x := &exchange{Gateway: g, Request: Request{ID: g.NewID(16)}, user: identity.User{Sub: sub, Client: string(identity.OffboardingRole)}, state: g.approvals.latest.Load()}
	for _, session := range sessions {
		if err := x.endSession(ctx, session); err != nil {
			return done, err
		}
		if session.Address != "" {
			done.Sessions++
		}
	}
	note, err := g.Shared.TakeNote(ctx, confirmationKey(sub))
	if note != nil {
		done.Confirmations++
	}
	if err != nil || !erase {
		return done, err
	}
	// The spans of the user's last calls, those just cancelled included, must be stored before they can be erased.
	if g.HasReplicas && !pause(ctx, replicasSettle) {
		return done, ctx.Err()
	}
	if err = g.running.awaitRecords(ctx, sub); err == nil {
		err = g.Journal.Flush(ctx)
	}
	for i := 0; i < len(g.Projects) && err == nil; i++ {
		done.Erasures[g.Projects[i]], err = g.Recordings.EraseSubject(ctx, g.Projects[i], sub)
	}
	return done, err
}
