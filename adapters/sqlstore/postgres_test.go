package sqlstore_test

import (
	"testing"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

func openPostgres(t *testing.T, url string) *sqlstore.Store {
	t.Helper()
	store, err := sqlstore.OpenPostgres(t.Context(), url)
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, store.Close()) })
	return store
}

func openPostgresAuditLog(t *testing.T, url string) *sqlstore.AuditLog {
	t.Helper()
	log, err := sqlstore.OpenPostgresAuditLog(t.Context(), url)
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, log.Close()) })
	return log
}

func TestPostgresSignals(t *testing.T) {
	contract.Signals(t, func(t *testing.T) contract.Store { return openPostgres(t, databases.Postgres(t)) })
}

func TestPostgresAudit(t *testing.T) {
	contract.Audit(t, func(t *testing.T) contract.AuditLog { return openPostgresAuditLog(t, databases.Postgres(t)) })
}

func TestPostgresAgreesWithTheFake(t *testing.T) {
	t.Parallel()
	contract.AgreesWithTheFake(t, 12, openPostgres(t, databases.Postgres(t)))
}

func TestPostgresRemovalsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	contract.Removals(t, 3, func(t *testing.T) (contract.Store, func()) {
		url := databases.Postgres(t)
		store, db := openPostgres(t, url), databases.Connect(t, url)
		return store, func() { fx.ExpectNoStrays(t, db) }
	})
}

func TestPostgresReplicas(t *testing.T) {
	contract.Replicas(t, func(t *testing.T) func() contract.Store {
		url := databases.Postgres(t)
		return func() contract.Store { return openPostgres(t, url) }
	})
}

func TestEveryPostgresTableIsEmptiedByErasureOrHasAReason(t *testing.T) {
	t.Parallel()
	url := databases.Postgres(t)
	store := openPostgres(t, url)
	openPostgresAuditLog(t, url)
	contract.ErasureCoversEveryTable(t, store, survivors, fx.Tables(t, databases.Connect(t, url),
		"SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"), func() {})
}
