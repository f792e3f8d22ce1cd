package clickhouse_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/clickhouse"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

var shop = fx.Project("shop")

// survivors are the tables that an erasure does not empty, and why that is right.
var survivors = map[string]string{
	"mcpd_migrations":       "versions of the schema",
	"mcpd_identifier_forms": "names of projects, and fingerprints of redaction keys",
	"mcpd_erased_traces":    "kept on purpose for a day, to refuse late signals; ids with no person beside them",
	"mcpd_purges":           "a time",
	"mcpd_audit_heads":      "a count and a hash for each chain",
	"mcpd_audit":            "kept on purpose, as the proof of an erasure; it names the person by digest",
}

func erasureCoversEveryTable(t *testing.T, config clickhouse.Config) {
	store := openStore(t, config)
	openAuditLog(t, config)
	tables := fx.Tables(t, databases.Connect(t, config.URL),
		"SELECT name FROM system.tables WHERE database = currentDatabase() AND NOT endsWith(name, '_local') AND engine != 'MaterializedView'")
	contract.ErasureCoversEveryTable(t, store, survivors, tables, func() { fx.NoError(t, store.PurgeAll(t.Context())) })
	backend, err := store.Capabilities(t.Context())
	fx.NoError(t, err)
	fx.Equal(t, "deletes in the background", backend.BackgroundDeletes, true)
}

func TestEveryTableIsEmptiedByErasureOrHasAReason(t *testing.T) {
	t.Parallel()
	erasureCoversEveryTable(t, newDatabase(t))
}

func erase(t *testing.T, store *clickhouse.Store, person string) {
	t.Helper()
	_, err := store.EraseSubject(t.Context(), shop, []string{person}, fx.Received.Add(time.Hour), func(context.Context, erasure.Target) error { return nil })
	fx.NoError(t, err)
}

func TestRowsAreHiddenAndPendingWhileMutationsCannotRun(t *testing.T) {
	t.Parallel()
	config := newDatabase(t)
	store, db := openStore(t, config), databases.Connect(t, config.URL)
	pending := func() bool {
		backend, err := store.Capabilities(t.Context())
		fx.NoError(t, err)
		return backend.PendingDeletes > 0
	}
	fx.Write(t, store, shop, fx.Of("ann", fx.Span(1, 1)), fx.Span(2, 1))
	fx.Equal(t, "pending before", pending(), false)
	_, err := db.ExecContext(t.Context(), "SYSTEM STOP MERGES mcpd_pieces")
	fx.NoError(t, err)

	erase(t, store, "ann")
	page, err := store.ListSpans(t.Context(), shop, filter.Spans{}, filter.Paging{Limit: 9})
	fx.NoError(t, err)
	fx.Equal(t, "spans shown, pieces stored, and pending", []any{len(page.Items), fx.CountRows(t, db, "mcpd_pieces"), pending()}, []any{1, 2, true})

	_, err = db.ExecContext(t.Context(), "SYSTEM START MERGES mcpd_pieces")
	fx.NoError(t, err)
	for pending() { // each call is a round trip to the server
	}
	fx.Equal(t, "pieces stored once nothing is pending", fx.CountRows(t, db, "mcpd_pieces"), 1)
}

func TestAKilledMutationBringsNothingBack(t *testing.T) {
	t.Parallel()
	config := newDatabase(t)
	store, db := openStore(t, config), databases.Connect(t, config.URL)
	store.StopPurger()
	fx.Write(t, store, shop, fx.Of("ann", fx.Span(1, 1)))
	_, err := db.ExecContext(t.Context(), "SYSTEM STOP MERGES mcpd_pieces")
	fx.NoError(t, err)
	erase(t, store, "ann")

	ended := make(chan error, 1)
	go func() { ended <- store.PurgeAll(t.Context()) }()
	for len(ended) == 0 {
		_, err := db.ExecContext(t.Context(), "KILL MUTATION WHERE database = currentDatabase() AND table = 'mcpd_pieces'")
		fx.NoError(t, err)
	}
	expectError(t, <-ended, "still stored")
	_, _, err = store.GetTrace(t.Context(), shop, fx.TraceID(1))
	expectError(t, err, "no such trace")
	backend, err := store.Capabilities(t.Context())
	fx.NoError(t, err)
	fx.Equal(t, "pending", backend.PendingDeletes, 1)
}

func TestTheLastRoundCatchesTheRowsOfAWriterThatDied(t *testing.T) {
	t.Parallel()
	config := newDatabase(t)
	store, db := openStore(t, config), databases.Connect(t, config.URL)
	fx.Write(t, store, shop, fx.Of("ann", fx.Span(1, 1)))
	fx.Write(t, store, fx.Project("other"), fx.Span(1, 1), fx.Log("l", 1, 1, 0, ""), fx.Log("bare", 0, 1, 0, ""))
	erase(t, store, "ann")
	for _, table := range []string{"mcpd_pieces", "mcpd_records"} {
		_, err := db.ExecContext(t.Context(), "INSERT INTO "+table+" SELECT * REPLACE ('shop' AS project, generateUUIDv4() AS row_id) FROM "+table+" AS old WHERE old.project = 'other'")
		fx.NoError(t, err)
	}
	fx.NoError(t, store.PurgeAll(t.Context()))
	fx.Equal(t, "pieces and records, all of the other project", []int{fx.CountRows(t, db, "mcpd_pieces"), fx.CountRows(t, db, "mcpd_records")}, []int{1, 2})
}

func TestNoValueReachesTheQueryLogEvenWhenItIsOn(t *testing.T) {
	t.Parallel()
	const person, word = "plantedperson", "plantedword"
	config := newDatabase(t)
	db := databases.Connect(t, config.URL)
	config.URL += "?log_queries=1"
	store := openStore(t, config)
	fx.Write(t, store, shop, fx.Of(person, fx.Span(7, 1, fx.Saying(word))), fx.Of(person, fx.Log("l", 0, 0, 0, word)))
	var theirs signal.Correlation
	theirs[signal.UserID] = person
	page, err := store.ListTraces(t.Context(), shop, filter.Traces{Correlation: theirs, Text: fx.Query(word)}, filter.Newest, filter.Paging{Limit: 9})
	fx.NoError(t, err)
	fx.Equal(t, "traces found", len(page.Items), 1)
	erase(t, store, person)
	fx.NoError(t, store.PurgeAll(t.Context()))

	_, err = db.ExecContext(t.Context(), "SYSTEM FLUSH LOGS")
	fx.NoError(t, err)
	for _, table := range []string{"query_log WHERE current_database", "mutations WHERE database"} {
		var text string
		fx.NoError(t, db.QueryRowContext(t.Context(), "SELECT toString(groupArray(toString(tuple(*)))) FROM system."+table+" = currentDatabase()").Scan(&text))
		fx.Equal(t, table+" shows the statements", strings.Contains(text, "mcpd_tombstones"), true)
		for _, planted := range []string{person, word, fx.TraceID(7)} {
			fx.Equal(t, table+" shows "+planted, strings.Contains(text, planted), false)
		}
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error %v, want one with %q", err, text)
	}
}

func TestTablesOfAnotherKindAreRefused(t *testing.T) {
	t.Parallel()
	config := newDatabase(t)
	openStore(t, config)
	_, err := clickhouse.Open(t.Context(), clickhouse.Config{URL: config.URL, Cluster: "shards"}, zap.NewNop())
	expectError(t, err, "made without --clickhouse-cluster")

	_, err = databases.Connect(t, config.URL).ExecContext(t.Context(), "INSERT INTO mcpd_migrations VALUES ('signals', 99)")
	fx.NoError(t, err)
	_, err = clickhouse.Open(t.Context(), config, zap.NewNop())
	expectError(t, err, "a newer mcpd wrote it")
}
