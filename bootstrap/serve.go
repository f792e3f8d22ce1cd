package bootstrap

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"go.uber.org/dig"
	"go.uber.org/fx"
)

// stopTimeout is how long work that was taken may go on after SIGTERM. Kubernetes allows 30 s.
const stopTimeout = 25 * time.Second

const ballastBytes = 32 << 20

// failures carries the error of a server that stopped by itself.
type failures chan error

// serve runs the daemon until ctx ends.
func serve(ctx context.Context, current *current, warnings []string, extra ...fx.Option) error {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	// Ingest makes much garbage and keeps little, so the collector would run all the time. It counts
	// these bytes as live and waits longer, and since they are never touched they take no memory.
	ballast := make([]byte, ballastBytes)
	defer runtime.KeepAlive(ballast)

	settings := current.Load()
	log := newLogger(settings)
	// The ports come first, so that a daemon that cannot listen leaves no file behind.
	ports, err := listen(ctx, settings, log)
	if err != nil {
		return err
	}
	failed := make(failures, 4)
	app := fx.New(fx.NopLogger, fx.Supply(current, settings, log, ports, failed), storeModule, useCaseModule, runsModule, qualityModule, fx.Module("extra", extra...), serverModule, gatewayModule(settings))
	if err := app.Start(context.WithoutCancel(ctx)); err != nil {
		return dig.RootCause(err)
	}
	for _, warning := range append(settings.warnings(), warnings...) {
		log.Warn(warning)
	}
	debug.FreeOSMemory() // beside the ballast, an idle daemon would never collect the garbage of starting
	ports.announce(settings, log)

	for err == nil && ctx.Err() == nil {
		select {
		case <-hangups:
			current.reload(log)
		case err = <-failed:
		case <-ctx.Done():
		}
	}
	log.Info("stopping")
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	return errors.Join(err, app.Stop(stopping))
}
