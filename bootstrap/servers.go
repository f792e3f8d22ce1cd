package bootstrap

import (
	"context"
	"sync"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/adapters/otlp/grpcserver"
	"github.com/mcpd/mcpd/adapters/telemetry"
	"github.com/mcpd/mcpd/app/access"
	"github.com/mcpd/mcpd/app/evaluation"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/app/privacy"
	"github.com/mcpd/mcpd/app/query"
	"github.com/mcpd/mcpd/ports"
)

// daemon is what the servers are made from.
type daemon struct {
	fx.In

	Life         fx.Lifecycle
	Settings     *Settings
	Current      *current
	Listeners    listeners
	Failed       failures
	Log          *zap.Logger
	Store        signalStore
	AuditLog     auditStore
	Budget       *ingest.Budget
	Meter        *telemetry.Meter
	Forwarder    forwarder
	Ingest       *ingest.IngestSignals
	RecordAccess *access.RecordAccess
	Runs         httpapi.Runs
	Quality      httpapi.Quality
}

func newHTTPServer(d daemon) (*httpapi.Server, error) {
	// Each module that keeps something made from signals registers here.
	var derived []ports.DerivedEraser
	if d.Forwarder != nil {
		derived = append(derived, d.Forwarder)
	}
	export := query.ExportSignals{Traces: d.Store, Records: d.Store}
	return httpapi.New(httpapi.API{
		Version: version(), Backend: d.Settings.storage.backend, DefaultProject: d.Settings.Project, Trust: d.Settings.trust,
		Keyring: d.Current.keyring, Redactor: d.Settings.redactor, Budget: d.Budget, Meter: d.Meter, Log: d.Log,
		Retention: func(project string) time.Duration { return d.Current.Load().retentionWindows()[project] },

		Traces: d.Store, Records: d.Store, Totals: d.Store, Catalog: d.Store, Remover: d.Store, Ledger: d.Store,
		AuditLog: d.AuditLog, AuditRestorer: d.AuditLog,

		Ingest:        d.Ingest,
		OpenTrace:     query.OpenTrace{Traces: d.Store, Records: d.Store},
		PreviewTraces: query.PreviewTraces{Traces: d.Store},
		ReadSeries:    query.ReadSeries{Records: d.Store},
		EraseSubject: privacy.EraseSubject{
			Runs: d.Runs.Store, Cases: evaluation.EraseCases{Library: d.Quality.Library}, Ledger: d.Store, Finder: d.Store, Remover: d.Store, Catalog: d.Store,
			Export: export.Run, Derived: derived, Redactor: d.Settings.redactor, Now: time.Now,
		},
		DeleteTrace:   privacy.DeleteTrace{Remover: d.Store, Catalog: d.Store, Derived: derived},
		ExportSignals: export,
		RecordAccess:  d.RecordAccess,
		VerifyAudit:   access.VerifyAudit{Store: d.AuditLog},

		Runs:    d.Runs,
		Quality: d.Quality,
	})
}

func newGRPCServer(d daemon) (*grpcserver.Server, error) {
	return grpcserver.New(grpcserver.Receiver{
		DefaultProject: d.Settings.Project, Keyring: d.Current.keyring, Budget: d.Budget, Ingest: d.Ingest, Log: d.Log,
	}, d.Current.tlsConfig())
}

func runServers(d daemon, http *httpapi.Server, grpc *grpcserver.Server) {
	d.Life.Append(fx.StartStopHook(func() {
		go func() { d.Failed <- http.Serve(d.Listeners.http, d.Current.tlsConfig()) }()
		if d.Listeners.grpc != nil {
			go func() { d.Failed <- grpc.Serve(d.Listeners.grpc) }()
		}
	}, func(ctx context.Context) {
		// They get only part of the time, so that a client that never finishes cannot keep the stores from closing.
		ctx, cancel := context.WithTimeout(ctx, stopTimeout*3/5)
		defer cancel()
		var servers sync.WaitGroup
		for _, shutdown := range []func(context.Context) error{http.Shutdown, grpc.Shutdown} {
			servers.Go(func() {
				if err := shutdown(ctx); err != nil {
					d.Log.Warn("stopped without waiting for every client", zap.Error(err))
				}
			})
		}
		servers.Wait()
	}))
}
