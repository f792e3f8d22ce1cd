package erasure

import (
	"time"

	"github.com/mcpd/mcpd/domain/redaction"
)

// Refusals says, by signal.Common.Anchor, until when an erased trace's late signals are refused.
type Refusals map[string]time.Time

// Of returns the anchors of which a batch holds a signal that came too soon.
func (r Refusals) Of(batch redaction.Batch) (refused map[string]bool) {
	if len(r) == 0 {
		return nil
	}
	for s := range batch.All() {
		if c := s.Base(); c.ReceivedAt.Before(r[c.Anchor()]) {
			if refused == nil {
				refused = map[string]bool{}
			}
			refused[c.Anchor()] = true
		}
	}
	return refused
}

// Anchors lists those of a batch, each once.
func Anchors(batch redaction.Batch) (ids []string) {
	listed := map[string]bool{"": true}
	for s := range batch.All() {
		if id := s.Base().Anchor(); !listed[id] {
			listed[id], ids = true, append(ids, id)
		}
	}
	return ids
}
