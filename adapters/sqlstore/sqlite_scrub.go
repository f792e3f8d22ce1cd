package sqlstore

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/uptrace/bun"

	"github.com/mcpd/mcpd/adapters/sqlstore/fts5"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
)

// checkpointTries bounds the wait for readers. Each try waits for busy_timeout, which outlasts most queries.
const checkpointTries = 12

// scrub is needed since deleting zeroes the freed pages, but leaves words in the index's
// segments, keys in the inner pages of trees, and old pages in the write-ahead log. This rewrites all three.
func (f sqliteFile) scrub(ctx context.Context, db *database) (erasure.Scrubbed, error) {
	conn, err := db.writer.Conn(ctx) // the only one, so writes wait
	if err != nil {
		return erasure.Scrubbed{}, err
	}
	defer conn.Close()
	err = f.rewrite(ctx, conn, slices.Concat(fts5.Purge("chunk_words"), fts5.Purge("log_words"))...)
	if err != nil {
		return erasure.Scrubbed{}, err
	}
	return erasure.Scrubbed{Complete: true, Note: "No removed byte is left in the database file, its write-ahead log or its search index. " +
		"The file system's free blocks, snapshots and backups are out of mcpd's reach."}, nil
}

// rewrite runs some statements, copies the file over itself, and empties its write-ahead log.
func (f sqliteFile) rewrite(ctx context.Context, conn bun.Conn, first ...string) error {
	// The copy that VACUUM makes holds prompts, so it belongs on the data's own volume.
	_, err := conn.ExecContext(ctx, "PRAGMA temp_store_directory = ?", filepath.Dir(f.path))
	for _, step := range append(first, "VACUUM") {
		if err == nil {
			_, err = conn.ExecContext(ctx, step)
		}
	}
	busy := true
	for try := 0; try < checkpointTries && busy && err == nil; try++ {
		var frames, moved int
		err = conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved)
	}
	switch {
	case err != nil:
		return fault.Busy("the store could not be rewritten, which needs free space of twice its size", err)
	case busy:
		return fault.Busy("another reader, such as a backup, still holds the old pages", nil)
	}
	return nil
}
