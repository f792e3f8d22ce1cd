package sqlstore

import (
	"context"
	"os"
)

// logSize is how many bytes the write-ahead log takes before its pages are copied to the file.
type logSize int64

const (
	pageSize logSize = 4 << 10
	shortLog logSize = 4 << 20
	// One commit of spans can fill a short log. In a long one many commits change the same pages, which are then copied once.
	longLog logSize = 32 << 20
)

// rest empties a log that has grown long. A failure only leaves it as it was.
func (f sqliteFile) rest(ctx context.Context, db *database) {
	if log, err := os.Stat(f.path + "-wal"); err != nil || logSize(log.Size()) <= shortLog {
		return
	}
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return
	}
	defer conn.Close()
	// Waiting for a reader would hold up the next write.
	for _, pragma := range []string{"busy_timeout(0)", "wal_checkpoint(TRUNCATE)", waitForLocks} {
		_, _ = conn.ExecContext(ctx, "PRAGMA "+pragma)
	}
}
