// Package bootstrap reads the settings and assembles the daemon. It is the only
// package that knows which adapter serves which port.
package bootstrap

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// Commands are the commands that take the daemon's own settings.
type Commands struct {
	Serve   serveCommand    `cmd:"" default:"withargs" help:"Run the daemon."`
	Demo    demoCommand     `cmd:"" help:"Serve a temporary store that holds a week of made-up agent traffic."`
	Backup  backupCommand   `cmd:"" help:"Copy the SQLite files, while the daemon serves or not."`
	Gateway gatewayCommands `cmd:"" help:"Try the MCP gateway, keep its keys, or offboard a user."`
	Config  configCommand   `cmd:"" help:"Print what the settings of serve resolve to, and exit."`
	Version versionCommand  `cmd:"" help:"Print the version."`
}

type serveCommand struct {
	Flags `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, command *kong.Context) error {
	current, err := loadSettings(c.Flags, command)
	if err != nil {
		return err
	}
	return serve(ctx, current, strayVariables(command))
}

type configCommand struct {
	Flags `embed:""`
}

func (c *configCommand) Run(command *kong.Context) error {
	current, err := loadSettings(c.Flags, command)
	if err != nil {
		return err
	}
	fmt.Print(current.Load().describe())
	for _, warning := range append(current.Load().warnings(), strayVariables(command)...) {
		fmt.Println("\nwarning:", warning)
	}
	return nil
}

type versionCommand struct{}

func (versionCommand) Run() error {
	fmt.Println("mcpd", version())
	return nil
}

// version is the module's, which Go takes from the tag or commit that it builds.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
