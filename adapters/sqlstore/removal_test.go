package sqlstore_test

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestRemovalsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	contract.Removals(t, 8, func(t *testing.T) (contract.Store, func()) {
		path := newPath(t)
		store, db := openStore(t, path), connect(t, path)
		db.SetMaxIdleConns(0) // integrity_check trusts the connection's cached list of index segments, which another writer outdates
		return store, func() { fx.ExpectSound(t, db) }
	})
}

// survivors are the tables that an erasure does not empty, and why that is right.
var survivors = map[string]string{
	"migrations":       "versions of the schema",
	"projects":         "names of projects, which the operator chooses",
	"identifier_forms": "fingerprints of redaction keys, the same for everyone",
	"erased_traces":    "kept on purpose for a day, to refuse late signals; trace ids with no person beside them",
	"audit_writer":     "a random name for the file's chains",
	"audit_heads":      "a count and a hash for each chain",
	"audit":            "kept on purpose, as the proof of an erasure and the means to replay it; it names the person by digest",
	"audit_traces":     "kept on purpose: trace ids, which are part of an audit row's hash",
}

// tablesOf leaves out SQLite's own tables, and those behind a search index, which the tests of scrub search.
func tablesOf(t *testing.T, db *sql.DB) (tables []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'")
	fx.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var name string
		fx.NoError(t, rows.Scan(&name))
		tables = append(tables, name)
	}
	fx.NoError(t, rows.Err())
	return tables
}

func TestEveryTableIsEmptiedByErasureOrHasAReason(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	store := openStore(t, path)
	openAuditLog(t, sqlstore.AuditPath(path))
	signals := []signal.Signal{fx.Of("bob", fx.Span(1, 1)), fx.Of("ann", fx.Span(1, 2, fx.Under(1), fx.Call("m", 1, 1), fx.Saying("hello")))}
	for _, kind := range signal.RecordKinds {
		signals = append(signals, fx.Record(kind, fx.Header("id", 1, 2, 0)))
	}
	fx.Write(t, store, shop, signals...)

	var declared []string
	toEmpty := map[string]*sql.DB{}
	for _, db := range []*sql.DB{connect(t, path), connect(t, sqlstore.AuditPath(path))} {
		for _, table := range tablesOf(t, db) {
			if survivors[table] != "" {
				declared = append(declared, table)
			} else if toEmpty[table] = db; fx.CountRows(t, db, table) == 0 {
				t.Errorf("nothing shows that erasure covers the table %s: fill it in this test, or add it to survivors with a reason", table)
			}
		}
	}
	fx.Equal(t, "survivors that exist", slices.Compact(slices.Sorted(slices.Values(declared))), slices.Sorted(maps.Keys(survivors)))

	_, err := store.EraseSubject(t.Context(), shop, []string{"ann"}, fx.Received, func(context.Context, erasure.Target) error { return nil })
	fx.NoError(t, err)
	for table, db := range toEmpty {
		fx.Equal(t, "rows left in "+table, fx.CountRows(t, db, table), 0)
	}
}

func TestARecordThatLeavesAnExpiredTraceTakesTheLinkAlong(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	store := openStore(t, path)
	score := func() signal.Signal { return fx.Record(signal.KindScore, fx.Header("s", 0, 1, 1000*time.Hour)) }
	fx.Write(t, store, shop, fx.Of("ann", fx.Span(1, 1)), score())
	_, err := store.Sweep(t.Context(), shop, fx.Received.Add(time.Hour))
	fx.NoError(t, err)
	fx.Write(t, store, shop, score())
	_, err = store.Sweep(t.Context(), shop, fx.At(2000*time.Hour))
	fx.NoError(t, err)
	fx.ExpectSound(t, connect(t, path))
}
