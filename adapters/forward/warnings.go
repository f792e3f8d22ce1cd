package forward

import (
	"sync"
	"time"

	"go.uber.org/zap"
)

const warningInterval = time.Minute

// warnings logs each message at most once a warningInterval. The meter has the full counts.
type warnings struct {
	log  *zap.Logger
	mu   sync.Mutex
	last map[string]time.Time
}

func newWarnings(log *zap.Logger) *warnings { return &warnings{log: log, last: map[string]time.Time{}} }

func (w *warnings) warn(message string, fields ...zap.Field) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.last[message]) >= warningInterval {
		w.last[message] = time.Now()
		w.log.Warn(message, fields...)
	}
}
