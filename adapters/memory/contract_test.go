package memory_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/test/contract"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSignals(t *testing.T) {
	contract.Signals(t, func(*testing.T) contract.Store { return &memory.Store{} })
}

func TestAudit(t *testing.T) {
	contract.Audit(t, func(*testing.T) contract.AuditLog { return &memory.AuditLog{} })
}
