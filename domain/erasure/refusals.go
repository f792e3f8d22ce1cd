package erasure

import (
	"time"

	"github.com/mcpd/mcpd/domain/redaction"
)

// Refusals says, by trace, until when an erased trace's late signals are refused.
type Refusals map[string]time.Time

// Of returns the traces of which a batch holds a signal that came too soon.
func (r Refusals) Of(batch redaction.Batch) (refused map[string]bool) {
	if len(r) == 0 {
		return nil
	}
	for s := range batch.All() {
		if c := s.Base(); c.ReceivedAt.Before(r[c.TraceID]) {
			if refused == nil {
				refused = map[string]bool{}
			}
			refused[c.TraceID] = true
		}
	}
	return refused
}

// TraceIDs lists the traces that a batch names, each once.
func TraceIDs(batch redaction.Batch) (ids []string) {
	listed := map[string]bool{"": true}
	for s := range batch.All() {
		if id := s.Base().TraceID; !listed[id] {
			listed[id], ids = true, append(ids, id)
		}
	}
	return ids
}
