package mcpd

import (
	"context"
	"maps"
)

// Correlation is the ids that every span, log and score within a context carries.
type Correlation struct {
	UserID, SessionID, ThreadID, ResourceID, RunID, RequestID, ExperimentID string
}

// ids go by the API's names. They are not baggage, which would carry a user's id to every service that is called.
type ids map[string]string

type idsKey struct{}

// Correlate adds ids to those of ctx. Other libraries' spans get them too.
func Correlate(ctx context.Context, c Correlation) context.Context {
	return withIDs(ctx, ids{
		"user_id": c.UserID, "session_id": c.SessionID, "thread_id": c.ThreadID, "resource_id": c.ResourceID,
		"run_id": c.RunID, "request_id": c.RequestID, "experiment_id": c.ExperimentID,
	})
}

func withIDs(ctx context.Context, given ids) context.Context {
	merged := ids{}
	maps.Copy(merged, idsIn(ctx))
	for name, id := range given {
		if id != "" {
			merged[name] = id
		}
	}
	return context.WithValue(ctx, idsKey{}, merged)
}

func idsIn(ctx context.Context) ids {
	found, _ := ctx.Value(idsKey{}).(ids)
	return found
}
