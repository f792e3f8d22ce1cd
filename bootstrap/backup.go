package bootstrap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/sqlstore"
)

type backupCommand struct {
	Dir           string `arg:"" help:"The folder for the copies. It is made if it is missing."`
	Data          string `json:"data" default:"./mcpd.db" placeholder:"FILE" help:"The daemon's SQLite file (default: ${default})."`
	GatewayDir    string `json:"dir" placeholder:"DIR" help:"The gateway's folder (default: ./mcpd-gateway)."`
	GatewayKeysTo string `env:"-" placeholder:"DIR" help:"Also copy the gateway's keys, to this folder. Keep it apart from the other."`
	Config        string `placeholder:"FILE" help:"The daemon's config file, to take data and gateway.dir from."`

	PostgresURL        string `json:"postgres_url" name:"postgres-url" hidden:""`
	ClickHouseURL      string `json:"clickhouse_url" name:"clickhouse-url" hidden:""`
	GatewayDatabaseURL string `json:"database_url" name:"gateway-database-url" hidden:""`

	Runs            bool   `json:"runs" hidden:""`
	RunsPostgresURL string `json:"runs_postgres_url" name:"runs-postgres-url" hidden:""`
}

func (c *backupCommand) Run(ctx context.Context, command *kong.Context) error {
	source, err := newSource(Flags{
		Config: c.Config, Data: c.Data, PostgresURL: c.PostgresURL, ClickHouseURL: c.ClickHouseURL, RunFlags: RunFlags{c.Runs, c.RunsPostgresURL},
		Gateway: GatewayFlags{Dir: c.GatewayDir, DatabaseURL: c.GatewayDatabaseURL},
	}, command)
	if err != nil {
		return err
	}
	flags, err := source.read()
	if err != nil {
		return err
	}
	gateway, gatewayErr := c.gatewayFiles(flags.Gateway)
	daemon, daemonErr := c.daemonFiles(flags)
	// The audit log comes last, so that it has every erasure and approval that the others show.
	files := slices.Concat(gateway, daemon)
	if err := cmp.Or(daemonErr, gatewayErr); err != nil {
		return err
	}
	// A file that is left from before a move must not pass for a backup of a database.
	if flags.PostgresURL+flags.ClickHouseURL != "" {
		if len(files) == 0 {
			return errors.New("this daemon stores in a database server, which mcpd backup cannot copy; use the server's own tools, or mcpd export --all")
		}
		fmt.Println("The traces are in a database server, and are not copied; use its own tools, or mcpd export --all.")
	}
	return copyAllOrNone(ctx, files)
}

func (c *backupCommand) daemonFiles(flags Flags) (files []fileCopy, _ error) {
	var paths []string
	inServer := flags.PostgresURL+flags.ClickHouseURL != ""
	// The runs come first, so that a span that leaves their outbox meanwhile is in one copy or in both.
	if runs := sqlstore.RunsPath(flags.Data); flags.RunsPostgresURL != "" {
		fmt.Println("The runs are in Postgres, and are not copied; use the server's own tools.")
	} else if sizeOf(runs) > 0 && (flags.Runs || !inServer) {
		paths = append(paths, runs)
	}
	if !inServer {
		paths = append(paths, flags.Data, sqlstore.AuditPath(flags.Data))
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("no store to copy (see --data): %w", err)
		}
		files = append(files, fileCopy{path, filepath.Join(c.Dir, filepath.Base(path)), copyDatabase})
	}
	return files, nil
}

// gatewayFiles also says what it leaves out.
func (c *backupCommand) gatewayFiles(g GatewayFlags) (files []fileCopy, _ error) {
	dir := keyfiles.Dir(cmp.Or(g.Dir, defaultGatewayDir))
	database, keys := dir.Path(gatewayDatabase), dir.KeyFiles()
	switch _, err := os.Stat(database); {
	case g.DatabaseURL != "":
		fmt.Println("The gateway's approvals and connections are in Postgres, and are not copied; use the server's own tools.")
	case err == nil:
		files = append(files, fileCopy{database, filepath.Join(c.Dir, gatewayDatabase), copyDatabase})
	case c.GatewayDir != "" || !errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("no gateway to copy (see --gateway-dir): %w", err)
	case g.Dir+g.PublicURL != "":
		fmt.Printf("There is no %s, so the gateway is not copied; see --gateway-dir.\n", database)
	}
	switch {
	case c.GatewayKeysTo == "" && keys != nil:
		fmt.Println("The gateway's keys are not copied, and its users' credentials cannot be read without them; see --gateway-keys-to.")
	case c.GatewayKeysTo != "" && keys == nil:
		return nil, fmt.Errorf("no keys to copy in %s (see --gateway-dir)", dir)
	case c.GatewayKeysTo != "":
		for _, name := range keys {
			files = append(files, fileCopy{dir.Path(name), filepath.Join(c.GatewayKeysTo, name), copyKey})
		}
	}
	return files, nil
}
