package mcpd

import (
	"fmt"
	"log/slog"
	"sync"
	"time"
)

var warnings = struct {
	sync.Mutex
	nextAt map[string]time.Time
}{nextAt: map[string]time.Time{}}

// warn stands in for the errors that recording never returns. It logs each kind of trouble once a minute at most.
func warn(trouble string, details ...any) {
	now := time.Now()
	warnings.Lock()
	due := !now.Before(warnings.nextAt[trouble])
	if due {
		warnings.nextAt[trouble] = now.Add(time.Minute)
	}
	warnings.Unlock()
	if due {
		slog.Warn("mcpd: "+trouble, details...)
	}
}

// contain is deferred where recording runs the application's code, such as an Error method.
func contain() {
	if cause := recover(); cause != nil {
		warn("something could not be recorded", "panic", fmt.Sprintf("%T", cause)) // its text may quote a payload
	}
}
