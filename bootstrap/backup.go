package bootstrap

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/cli"
	"github.com/mcpd/mcpd/adapters/sqlstore"
)

type backupCommand struct {
	Dir    string `arg:"" env:"-" help:"The folder for the copies. It is made if it is missing."`
	Data   string `json:"data" default:"./mcpd.db" placeholder:"FILE" help:"The daemon's SQLite file (default: ${default})."`
	Config string `placeholder:"FILE" help:"The daemon's config file, to take data from."`

	PostgresURL   string `json:"postgres_url" name:"postgres-url" hidden:""`
	ClickHouseURL string `json:"clickhouse_url" name:"clickhouse-url" hidden:""`

	Runs            bool   `json:"runs" hidden:""`
	RunsPostgresURL string `json:"runs_postgres_url" name:"runs-postgres-url" hidden:""`
}

func (c *backupCommand) Run(ctx context.Context, command *kong.Context) error {
	source, err := newSource(Flags{
		Config: c.Config, Data: c.Data, PostgresURL: c.PostgresURL, ClickHouseURL: c.ClickHouseURL, RunFlags: RunFlags{c.Runs, c.RunsPostgresURL},
	}, command)
	if err != nil {
		return err
	}
	flags, err := source.read()
	if err != nil {
		return err
	}
	files, err := filesToBackUp(flags)
	if err != nil {
		return err
	}
	for _, file := range files {
		if _, err := os.Stat(file); err != nil {
			return fmt.Errorf("no store to copy (see --data): %w", err)
		}
		if _, err := os.Lstat(c.target(file)); err == nil {
			return fmt.Errorf("%s is there already, and a backup replaces nothing; choose another folder", c.target(file))
		}
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	// No file gets its name until all are whole, so that half a backup cannot pass for one.
	for _, file := range files {
		_ = os.Remove(c.partial(file)) // left by a backup that was killed
		defer os.Remove(c.partial(file))
		if err := c.copy(ctx, file); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := os.Rename(c.partial(file), c.target(file)); err != nil {
			return err
		}
		fmt.Printf("Copied %s to %s (%.1f MiB).\n", file, c.target(file), float64(sizeOf(c.target(file)))/(1<<20))
	}
	return syncFolder(c.Dir)
}

// filesToBackUp also says what it leaves out. A file that is left from before a move must not pass for a backup of a database.
func filesToBackUp(flags Flags) (files []string, _ error) {
	inServer := flags.PostgresURL+flags.ClickHouseURL != ""
	// The runs come first, so that a span that leaves their outbox meanwhile is in one copy or in both.
	if runs := sqlstore.RunsPath(flags.Data); flags.RunsPostgresURL != "" {
		fmt.Println("The runs are in Postgres, and are not copied; use the server's own tools.")
	} else if sizeOf(runs) > 0 && (flags.Runs || !inServer) {
		files = append(files, runs)
	}
	switch {
	case !inServer:
		// The audit log comes last, so that it has every erasure that the data shows.
		return append(files, flags.Data, sqlstore.AuditPath(flags.Data)), nil
	case len(files) == 0:
		return nil, errors.New("this daemon stores in a database server, which mcpd backup cannot copy; use the server's own tools, or mcpd export --all")
	}
	fmt.Println("Only the runs are copied. The traces are in a database server; use its own tools, or mcpd export --all.")
	return files, nil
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

func (c *backupCommand) partial(file string) string { return c.target(file) + ".partial" }

func (c *backupCommand) target(file string) string { return filepath.Join(c.Dir, filepath.Base(file)) }

func (c *backupCommand) copy(ctx context.Context, file string) error {
	partial, total := c.partial(file), sizeOf(file)+sizeOf(file+"-wal")
	bar, done := cli.Progress(filepath.Base(file), total), make(chan error, 1)
	go func() { done <- sqlstore.Backup(ctx, file, partial) }()
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			_ = bar.Set64(min(sizeOf(partial), total))
		case err := <-done:
			_ = bar.Finish()
			return err
		}
	}
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
