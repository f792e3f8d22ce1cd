package bootstrap

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/adapters/otlp/grpcserver"
	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/adapters/telemetry"
	"github.com/mcpd/mcpd/app/access"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/app/privacy"
	"github.com/mcpd/mcpd/app/query"
	"github.com/mcpd/mcpd/ports"
)

// fx stops in the reverse order of starting: servers, then jobs, then stores.
var (
	storeModule   = fx.Module("stores", fx.Provide(openStore, openAuditLog))
	useCaseModule = fx.Module("use cases", fx.Provide(newBudget, newMeter, newIngest, newRecordAccess))
	serverModule  = fx.Module("servers", fx.Invoke(serveHTTP, serveGRPC))
)

const backend = "sqlite"

// signalStore is all that a backend does for signals.
type signalStore interface {
	ports.SignalWriter
	ports.TraceReader
	ports.RecordReader
	ports.TotalsReader
	ports.Catalog
	ports.SubjectEraser
}

type auditStore interface {
	ports.AuditWriter
	ports.AuditReader
}

func openStore(life fx.Lifecycle, s *Settings) (signalStore, error) {
	store, err := sqlstore.Open(context.Background(), s.Data)
	if err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	life.Append(fx.StopHook(store.Close))
	return store, nil
}

// openAuditLog comes after the store, so that a bad --data leaves no second file behind.
func openAuditLog(life fx.Lifecycle, s *Settings, _ signalStore) (auditStore, error) {
	log, err := sqlstore.OpenAuditLog(context.Background(), sqlstore.AuditPath(s.Data))
	if err != nil {
		return nil, fmt.Errorf("the audit log beside --data: %w", err)
	}
	life.Append(fx.StopHook(log.Close))
	return log, nil
}

func newBudget(s *Settings) *ingest.Budget { return &ingest.Budget{MaxBody: int64(s.MaxBody)} }

func newMeter(budget *ingest.Budget) *telemetry.Meter {
	return telemetry.NewMeter(version(), backend, budget.Used)
}

func newIngest(s *Settings, current *current, store signalStore, meter *telemetry.Meter) *ingest.IngestSignals {
	return &ingest.IngestSignals{
		Store: store, Meter: meter, Redactor: s.redactor, Prices: s.priceTable, Policy: current.policy,
		Now: time.Now, NewID: func() string { return strings.ToLower(rand.Text()) },
	}
}

func newRecordAccess(life fx.Lifecycle, store auditStore, meter *telemetry.Meter, log *zap.Logger) *access.RecordAccess {
	uc := &access.RecordAccess{Store: store, Meter: meter, Log: log, Now: time.Now}
	life.Append(fx.StopHook(uc.LogHeads))
	repeat(life, time.Minute, func(context.Context) { uc.LogHeads() })
	return uc
}

// repeat runs a job at start-up and then at each interval. Stopping cancels it, and waits.
func repeat(life fx.Lifecycle, interval time.Duration, job func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	life.Append(fx.StartStopHook(func() {
		go func() {
			defer close(done)
			for ticks := time.Tick(interval); ctx.Err() == nil; {
				job(ctx)
				select {
				case <-ticks:
				case <-ctx.Done():
				}
			}
		}()
	}, func() {
		cancel()
		<-done
	}))
}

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
	Ingest       *ingest.IngestSignals
	RecordAccess *access.RecordAccess
}

func serveHTTP(d daemon) error {
	server, err := httpapi.New(httpapi.API{
		Version: version(), Backend: backend, DefaultProject: d.Settings.Project, Trust: d.Settings.trust,
		Keyring: d.Current.keyring, Redactor: d.Settings.redactor, Budget: d.Budget, Meter: d.Meter, Log: d.Log,

		Traces: d.Store, Records: d.Store, Totals: d.Store, Catalog: d.Store, AuditLog: d.AuditLog,

		Ingest:        d.Ingest,
		OpenTrace:     query.OpenTrace{Traces: d.Store, Records: d.Store},
		PreviewTraces: query.PreviewTraces{Traces: d.Store},
		ReadSeries:    query.ReadSeries{Records: d.Store},
		EraseSubject:  privacy.EraseSubject{Store: d.Store, Redactor: d.Settings.redactor},
		RecordAccess:  d.RecordAccess,
		VerifyAudit:   access.VerifyAudit{Store: d.AuditLog},
	})
	if err == nil {
		d.run(func() error { return server.Serve(d.Listeners.http, d.Current.tlsConfig()) }, server.Shutdown)
	}
	return err
}

func serveGRPC(d daemon) error {
	if d.Listeners.grpc == nil {
		return nil
	}
	server, err := grpcserver.New(grpcserver.Receiver{
		DefaultProject: d.Settings.Project, Keyring: d.Current.keyring, Budget: d.Budget, Ingest: d.Ingest, Log: d.Log,
	}, d.Current.tlsConfig())
	if err == nil {
		d.run(func() error { return server.Serve(d.Listeners.grpc) }, server.Shutdown)
	}
	return err
}

// run gives a server part of the time to stop, so that a client that never finishes cannot keep the stores from closing.
func (d daemon) run(serve func() error, shutdown func(context.Context) error) {
	d.Life.Append(fx.StartStopHook(
		func() { go func() { d.Failed <- serve() }() },
		func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, stopTimeout*2/5)
			defer cancel()
			if err := shutdown(ctx); err != nil {
				d.Log.Warn("stopped without waiting for every client", zap.Error(err))
			}
		},
	))
}
