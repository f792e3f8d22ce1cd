// Package cli is the command line: its parser, and the commands that are clients of a running daemon.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// Exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
)

// Commands are the commands that need no store of their own.
type Commands struct {
	Import importFiles   `cmd:"" help:"Send OTLP files, native batches or exports to a running daemon."`
	Export exportSignals `cmd:"" help:"Write a running daemon's signals as JSON Lines or Parquet."`
	Erase  erase         `cmd:"" help:"Erase a person from a running daemon, or repeat the erasures of an audit log."`
	MCP    serveMCP      `cmd:"" name:"mcp" help:"Let a coding agent read a running daemon's traces, by the Model Context Protocol over stdio."`
	Eval   evalCommand   `cmd:"" help:"Run a command on each case of a dataset, and fail if it does worse than a baseline."`
	Audit  struct {
		Verify verifyAudit `cmd:"" help:"Check that no row of the audit log was changed or removed."`
	} `cmd:"" help:"Work with a running daemon's audit log."`
}

// Main runs the command that the arguments name, and exits. Each flag is also an MCPD_ variable, unless it has env:"-".
func Main(commands any) {
	parser := kong.Must(commands,
		kong.Name("mcpd"),
		kong.Description("Records what LLM agents do, and redacts before it writes. With no command it serves; `mcpd serve --help` lists the settings."),
		kong.DefaultEnvars("MCPD"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}),
	)
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		exit(exitUsage, withoutSecret(err, os.Args[1:]))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(); err != nil {
		exit(exitFailed, err)
	}
}

var secretFlag = regexp.MustCompile(`^--([a-z]+-key(-previous)?|forward-header|[a-z-]+-url)\b`)

// withoutSecret keeps the parser from quoting a second key, or the rest of a value that has a space in it.
func withoutSecret(err error, args []string) error {
	var flag string
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flag = secretFlag.FindString(arg)
		} else if flag != "" && strings.HasPrefix(err.Error(), "unexpected argument "+arg) {
			return fmt.Errorf("unexpected argument after %s, not shown since it may be a secret; repeat the flag for each value, and quote one that has a space", flag)
		}
	}
	return err
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "mcpd:", err)
	os.Exit(status)
}
