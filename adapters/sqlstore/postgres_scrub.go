package sqlstore

import (
	"context"
	"errors"
	"time"

	"github.com/uptrace/bun"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
)

// scrubbedTables are those that have held what was removed.
var scrubbedTables = []string{"traces", "spans", "chunks", "records", "chunk_words", "log_words", "subjects", "rollups", "documents"}

const lockNotAvailable = "55P03"

// scrub goes a table at a time, so that only one is locked and copied at once.
func (postgres) scrub(ctx context.Context, db *database) (erasure.Scrubbed, error) {
	for _, table := range scrubbedTables {
		err := db.watchdog.Run(ctx, func(ctx context.Context) error { return rewriteTable(ctx, db.reader, table) })
		switch {
		case sqlState(err) == lockNotAvailable:
			return erasure.Scrubbed{}, fault.Busy("another reader, such as a backup, holds the table "+table, err)
		case err != nil:
			return erasure.Scrubbed{}, fault.Busy("the table "+table+" could not be rewritten, which needs free space of its size", fault.Cause(err))
		}
	}
	return erasure.Scrubbed{Note: "Every table and index was rewritten without the removed rows, unless an older transaction could still see them. " +
		"Their bytes remain in Postgres's write-ahead log until it is recycled, and in its archives, backups and the file system's free blocks."}, nil
}

// rewriteTable waits only briefly for its lock, since every daemon's work queues behind the wait.
// That is still longer than Postgres takes to make an autovacuum give way.
func rewriteTable(ctx context.Context, pool *bun.DB, table string) error {
	const tries, pause = 3, time.Second
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "SET lock_timeout = '1500ms'"); err != nil {
		return err
	}
	for try := 1; ; try++ {
		if _, err = conn.ExecContext(ctx, "VACUUM (FULL, ANALYZE) ?", bun.Ident(table)); sqlState(err) != lockNotAvailable || try == tries {
			_, resetErr := conn.ExecContext(ctx, "RESET lock_timeout")
			return errors.Join(err, resetErr)
		}
		time.Sleep(pause)
	}
}
