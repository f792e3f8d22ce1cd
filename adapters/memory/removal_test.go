package memory_test

import (
	"testing"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/test/contract"
)

func TestRemovalsAgreeWithTheModel(t *testing.T) {
	contract.Removals(t, 20, func(*testing.T) (contract.Store, func()) { return &memory.Store{}, func() {} })
}
