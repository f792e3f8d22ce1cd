package sqlstore_test

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var shop = fx.Project("shop")

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "mcpd.db") }

func openStore(t *testing.T, path string) *sqlstore.Store {
	t.Helper()
	store, err := sqlstore.Open(t.Context(), path)
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, store.Close()) })
	return store
}

func openAuditLog(t *testing.T, path string) *sqlstore.AuditLog {
	t.Helper()
	log, err := sqlstore.OpenAuditLog(t.Context(), path)
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, log.Close()) })
	return log
}

// connect opens the file as another program would.
func connect(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)")
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, db.Close()) })
	return db
}

func execute(t *testing.T, path, script string) {
	t.Helper()
	db := connect(t, path)
	_, err := db.ExecContext(t.Context(), script)
	fx.NoError(t, errors.Join(err, db.Close()))
}

// inputs returns the text of each span's input in trace 1.
func inputs(t *testing.T, store *sqlstore.Store) []string {
	t.Helper()
	_, spans, err := store.GetTrace(t.Context(), shop, fx.TraceID(1))
	fx.NoError(t, err)
	return fx.Map(spans, func(s *signal.Span) string { return value.Text(s.Input) })
}
