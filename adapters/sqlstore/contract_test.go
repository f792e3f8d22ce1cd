package sqlstore_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/mcpd/mcpd/test/contract"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSignals(t *testing.T) {
	contract.Signals(t, func(t *testing.T) contract.Store { return openStore(t, newPath(t)) })
}

func TestAudit(t *testing.T) {
	contract.Audit(t, func(t *testing.T) contract.AuditLog { return openAuditLog(t, newPath(t)) })
}

func TestSQLiteAgreesWithTheFake(t *testing.T) {
	t.Parallel()
	contract.AgreesWithTheFake(t, 12, openStore(t, newPath(t)))
}
