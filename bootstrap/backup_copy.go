package bootstrap

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mcpd/mcpd/adapters/cli"
	"github.com/mcpd/mcpd/adapters/sqlstore"
)

// fileCopy is one file of a backup.
type fileCopy struct {
	from, to string
	write    func(ctx context.Context, from, to string) error // a new file, synced, with mode 0600
}

func (f fileCopy) partial() string { return f.to + ".partial" }

// copyAllOrNone gives no file its name until all are whole, so that half a backup cannot pass for one.
func copyAllOrNone(ctx context.Context, files []fileCopy) error {
	sources := map[string]string{}
	for _, f := range files {
		if _, err := os.Lstat(f.to); err == nil {
			return fmt.Errorf("%s is there already, and a backup replaces nothing; choose another folder", f.to)
		}
		if other := sources[f.to]; other != "" {
			return fmt.Errorf("%s and %s would both be copied to %s; rename one", other, f.from, f.to)
		}
		sources[f.to] = f.from
	}
	for _, f := range files {
		if err := os.MkdirAll(filepath.Dir(f.to), 0o700); err != nil {
			return err
		}
		_ = os.Remove(f.partial()) // left by a backup that was killed
		defer os.Remove(f.partial())
		if err := f.write(ctx, f.from, f.partial()); err != nil {
			return err
		}
	}
	for _, f := range files {
		if err := os.Rename(f.partial(), f.to); err != nil {
			return err
		}
		if err := syncFolder(filepath.Dir(f.to)); err != nil {
			return err
		}
		fmt.Printf("Copied %s to %s (%.1f MiB).\n", f.from, f.to, float64(sizeOf(f.to))/(1<<20))
	}
	return nil
}

// syncFolder keeps a power cut from undoing a rename.
func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = folder.Sync() // not every system can sync a folder
	return folder.Close()
}

func copyDatabase(ctx context.Context, from, to string) error {
	total := sizeOf(from) + sizeOf(from+"-wal")
	bar, done := cli.Progress(filepath.Base(from), total), make(chan error, 1)
	go func() { done <- sqlstore.Backup(ctx, from, to) }()
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			_ = bar.Set64(min(sizeOf(to), total))
		case err := <-done:
			_ = bar.Finish()
			return err
		}
	}
}

func copyKey(_ context.Context, from, to string) error {
	key, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(key)
	return errors.Join(err, file.Sync(), file.Close())
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
