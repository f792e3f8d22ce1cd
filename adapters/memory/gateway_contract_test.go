package memory_test

import (
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/test/contract"
)

func TestShared(t *testing.T) {
	contract.Shared(t, func(*testing.T) contract.SharedState {
		now := time.Unix(1e9, 0)
		shared := memory.NewShared(func() time.Time { return now })
		return contract.SharedState{A: shared, B: shared, Pass: func(d time.Duration) { now = now.Add(d) }}
	})
}

func TestGatewayContract(t *testing.T) {
	contract.Gateway(t, func(*testing.T) (a, b contract.GatewayStore) {
		store := memory.NewGatewayStore()
		return store, store
	})
}
