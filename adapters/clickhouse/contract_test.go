package clickhouse_test

import (
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest"

	"github.com/mcpd/mcpd/adapters/clickhouse"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

func newDatabase(t *testing.T) clickhouse.Config {
	return clickhouse.Config{URL: databases.ClickHouse(t)}
}

func openStore(t *testing.T, config clickhouse.Config) *clickhouse.Store {
	t.Helper()
	store, err := clickhouse.Open(t.Context(), config, zaptest.NewLogger(t, zaptest.WrapOptions(zap.Hooks(func(zapcore.Entry) error {
		t.Fail() // only failures are logged
		return nil
	}))))
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, store.Close()) })
	return store
}

func openAuditLog(t *testing.T, config clickhouse.Config) *clickhouse.AuditLog {
	t.Helper()
	log, err := clickhouse.OpenAuditLog(t.Context(), config)
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, log.Close()) })
	return log
}

func TestSignals(t *testing.T) {
	contract.Signals(t, func(t *testing.T) contract.Store { return openStore(t, newDatabase(t)) })
}

func TestAudit(t *testing.T) {
	contract.Audit(t, func(t *testing.T) contract.AuditLog { return openAuditLog(t, newDatabase(t)) })
}

func TestAgreesWithTheFake(t *testing.T) {
	t.Parallel()
	contract.AgreesWithTheFake(t, 4, openStore(t, newDatabase(t)))
}

func TestRemovalsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	contract.Removals(t, 1, func(t *testing.T) (contract.Store, func()) { return openStore(t, newDatabase(t)), func() {} })
}

func TestReplicas(t *testing.T) {
	contract.Replicas(t, func(t *testing.T) func() contract.Store {
		config := newDatabase(t)
		return func() contract.Store { return openStore(t, config) }
	})
}
