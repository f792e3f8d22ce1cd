package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup copies the SQLite file at source, as of one moment, to a new file with mode 0600. A daemon may go on writing meanwhile.
func Backup(ctx context.Context, source, target string) (err error) {
	// SQLite would read a relative name that begins with file: as a URI.
	source, sourceErr := filepath.Abs(source)
	target, targetErr := filepath.Abs(target)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	db := connect(source, 1, "deferred")
	defer db.Close()
	if _, err := db.DB.ExecContext(ctx, "VACUUM INTO ?", target); err != nil {
		return fmt.Errorf("copying %s: %w", source, err)
	}
	return file.Sync()
}
