package sqlstore_test

import (
	"fmt"
	"testing"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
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
		url := databases.Postgres(t) + "&default_transaction_isolation=serializable" // the store must not depend on the server's default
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

func TestThePlannerKeepsNoValueThatASenderWrote(t *testing.T) {
	t.Parallel()
	url := databases.Postgres(t)
	store, db := openPostgres(t, url), databases.Connect(t, url)
	for n := 1; n <= 3; n++ {
		span := fx.Span(n, 1, fx.Named("planted"), fx.Call("planted", 1, 1), fx.Tagged("planted"), fx.Saying("planted"))
		for field := range signal.FieldCount {
			span.Correlation[field] = "planted"
		}
		fx.Write(t, store, shop, span, fx.Of("planted", fx.Score(fmt.Sprint("planted", n), n, "planted", 1)))
	}
	_, err := store.Scrub(t.Context()) // it analyzes
	fx.NoError(t, err)
	const sampled = "pg_stats WHERE schemaname = current_schema() AND concat(most_common_vals, histogram_bounds, most_common_elems) LIKE "
	fx.Equal(t, "the project's name is sampled", fx.CountRows(t, db, sampled+"'%shop%'") > 0, true)
	fx.Equal(t, "columns with a sender's value", fx.CountRows(t, db, sampled+"'%planted%'"), 0)
}

func TestAScrubGivesWayToALongReader(t *testing.T) {
	t.Parallel()
	url := databases.Postgres(t)
	store := openPostgres(t, url)
	reader, err := databases.Connect(t, url).BeginTx(t.Context(), nil)
	fx.NoError(t, err)
	_, err = reader.ExecContext(t.Context(), "LOCK traces IN ACCESS SHARE MODE")
	fx.NoError(t, err)
	_, err = store.Scrub(t.Context())
	fx.Equal(t, "unavailable", fault.Is(err, fault.Unavailable), true)
	fx.NoError(t, reader.Rollback())
	_, err = store.Scrub(t.Context())
	fx.NoError(t, err)
}
