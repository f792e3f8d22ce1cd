package bootstrap

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/cli"
	"github.com/mcpd/mcpd/adapters/demo"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/scope"
)

type demoCommand struct {
	Flags `embed:""`
}

func (c *demoCommand) Run(ctx context.Context, command *kong.Context) error {
	return inTemporaryStore(c.Flags, command, func(source source, _ string) error {
		current, err := newCurrent(source)
		if err != nil {
			return err
		}
		return serve(ctx, current, strayVariables(command), fx.Invoke(func(s *Settings, uc *ingest.IngestSignals, log *zap.Logger) error {
			return fillWithDemo(ctx, uc, s.Project, log)
		}), fx.Invoke(addDemoQuality), fx.Invoke(playDemoRuns))
	})
}

// inTemporaryStore gives run settings that touch nothing of a real daemon's.
func inTemporaryStore(given Flags, command *kong.Context, run func(source source, folder string) error) (err error) {
	source, err := newSource(given, command)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "mcpd-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	// Whatever the settings say, made-up traffic must reach neither a real store nor a real collector.
	flags := &source.flags
	flags.Data, flags.PostgresURL, flags.ClickHouseURL, flags.ClickHouseCluster = filepath.Join(folder, "mcpd.db"), "", "", ""
	flags.ForwardURL, flags.ForwardHeader = "", nil
	flags.NotesURL, flags.NotesModel, flags.NotesKey = "", "", ""
	flags.RunFlags = RunFlags{Runs: true}
	flags.Gateway = GatewayFlags{}
	for _, key := range []string{gatewayBlock, "runs", "runs_postgres_url", "data", "postgres_url", "clickhouse_url", "clickhouse_cluster", "forward_url", "forward_header",
		"notes_url", "notes_model", "notes_key", "monitors", "objectives"} {
		source.explicit[key] = true
	}
	return run(source, folder)
}

func fillWithDemo(ctx context.Context, uc *ingest.IngestSignals, project string, log *zap.Logger) error {
	stored, daemonItself := 0, scope.NewKeyring(nil, nil).Identify("")
	bar := cli.Progress("making up a week of traffic", -1)
	for signals := range demo.Week(time.Now()) {
		result, err := uc.Run(ctx, ingest.Request{Caller: daemonItself, Project: project, Signals: signals})
		if err == nil && result.RejectedCount > 0 {
			err = errors.New(result.Summary())
		}
		if err != nil {
			return fmt.Errorf("filling the demo: %w", err)
		}
		stored += result.Accepted
		bar.Describe(fmt.Sprintf("making up a week of traffic: %d signals", stored))
	}
	_ = bar.Finish()
	log.Info("filled a temporary store with made-up traffic; it is removed on exit", zap.Int("signals", stored))
	return nil
}
