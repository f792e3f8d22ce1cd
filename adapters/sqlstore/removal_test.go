package sqlstore_test

import (
	"maps"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/sqlstore"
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

func TestEveryTableIsEmptiedByErasureOrHasAReason(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	store := openStore(t, path)
	openAuditLog(t, sqlstore.AuditPath(path))
	// Not SQLite's own tables, nor those behind a search index, which the tests of scrub search.
	const ours = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'"
	tables := fx.Tables(t, connect(t, path), ours)
	maps.Copy(tables, fx.Tables(t, connect(t, sqlstore.AuditPath(path)), ours))
	for table := range survivors {
		fx.Equal(t, "the survivor "+table+" exists", tables[table] != nil, true)
	}
	contract.ErasureCoversEveryTable(t, store, survivors, tables, func() {})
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
