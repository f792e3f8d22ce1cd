package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup copies the SQLite file at source, as of one moment, to a new file with mode 0600.
// A daemon may go on writing meanwhile. partial is the name that the copy has until it is whole.
func Backup(ctx context.Context, source, partial, target string) (err error) {
	if source, err = filepath.Abs(source); err != nil {
		return err
	}
	if _, err := os.Stat(source); err != nil {
		return fmt.Errorf("cannot read %s: %w", source, errors.Unwrap(err))
	}
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, file.Close()); err == nil {
			err = rename(partial, target)
		} else {
			_ = os.Remove(partial)
		}
	}()
	db := connect(source, 1, "deferred")
	defer db.Close()
	if _, err := db.DB.ExecContext(ctx, "VACUUM INTO ?", partial); err != nil {
		return fmt.Errorf("copying %s: %w", source, err)
	}
	return file.Sync()
}

// rename also syncs the folder, or a power cut could undo it.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	_ = folder.Sync() // not every system can sync a folder
	return folder.Close()
}
