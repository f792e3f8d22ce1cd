package memory_test

import (
	"testing"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/ports"
	"github.com/mcpd/mcpd/test/contract/runstore"
)

func TestRuns(t *testing.T) {
	runstore.Suite(t, func(*testing.T) ports.RunStore { return &memory.RunStore{} })
}

func TestRunSimulation(t *testing.T) {
	t.Parallel()
	runstore.Simulation(t, 300, func(*testing.T) func() ports.RunStore {
		store := &memory.RunStore{}
		return func() ports.RunStore { return store }
	})
}
