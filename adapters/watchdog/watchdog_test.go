package watchdog_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpd/mcpd/adapters/watchdog"
	"github.com/mcpd/mcpd/domain/fault"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestLongWorkEndsOnlyWhenTheServerHangs(t *testing.T) {
	for name, tc := range map[string]struct {
		hangsAfter, took time.Duration
		unavailable      bool
	}{
		"a busy server":          {2 * time.Hour, time.Hour, false},
		"one that hangs at once": {0, 10 * time.Second, true},
		"one that hangs later":   {59 * time.Second, 65 * time.Second, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				dog := watchdog.Watchdog{Probe: func(ctx context.Context) {
					if time.Since(began) >= tc.hangsAfter {
						<-ctx.Done()
					}
				}}
				err := dog.Run(t.Context(), func(ctx context.Context) error {
					select {
					case <-time.After(time.Hour):
					case <-ctx.Done():
					}
					return ctx.Err()
				})
				fx.Equal(t, "time on the fake clock, and whether it gave up", []any{time.Since(began), fault.Is(err, fault.Unavailable)}, []any{tc.took, tc.unavailable})
			})
		})
	}
}
