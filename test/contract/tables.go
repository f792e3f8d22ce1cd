package contract

import (
	"database/sql"
	"testing"

	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// ErasureCoversEveryTable fails on a table that one person's data does not fill, or their erasure does
// not empty, unless survivors gives a reason. settle waits for what the store deletes in the background.
func ErasureCoversEveryTable(t *testing.T, store Store, survivors map[string]string, tables map[string]*sql.DB, settle func()) {
	c := client{store, fx.Project("shop")}
	c.write(t, fx.Of("ann", fx.Span(2, 1)), newerScore("outlives", 2, 0))
	c.sweep(t, fx.Received.Add(hour))
	c.write(t, append(everyRecord("", 1, 2, asBuilt), []signal.Signal{
		fx.Of("bob", fx.Span(1, 1)), fx.Of("ann", fx.Span(1, 2, fx.Under(1), fx.Call("m", 1, 1), fx.Saying("hello"))),
	}...)...)
	c.put(t, linked("case", 1, 0))
	for table, db := range tables {
		if survivors[table] == "" && fx.CountRows(t, db, table) == 0 {
			t.Errorf("nothing shows that erasure covers the table %s: fill it in this test, or list it as a survivor with a reason", table)
		}
	}
	_, err := store.EraseSubject(t.Context(), c.project, []string{"ann"}, refusedUntil, c.deleteLinked)
	fx.NoError(t, err)
	settle()
	for table, db := range tables {
		if survivors[table] == "" {
			fx.Equal(t, "rows left in "+table, fx.CountRows(t, db, table), 0)
		}
	}
}
