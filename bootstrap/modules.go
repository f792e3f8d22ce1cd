package bootstrap

import (
	"context"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/adapters/telemetry"
	"github.com/mcpd/mcpd/app/access"
	"github.com/mcpd/mcpd/app/ingest"
)

// fx stops in the reverse order of starting: servers, then jobs, then stores.
var (
	storeModule   = fx.Module("stores", fx.Provide(openStore, openAuditLog))
	useCaseModule = fx.Module("use cases", fx.Provide(newBudget, newMeter, newForwarder, newIngest, newRecordAccess), fx.Invoke(sweepRegularly))
	serverModule  = fx.Module("servers", fx.Provide(newHTTPServer, newGRPCServer), fx.Invoke(runServers))
)

func newBudget(s *Settings) *ingest.Budget { return &ingest.Budget{MaxBody: int64(s.MaxBody)} }

func newMeter(s *Settings, budget *ingest.Budget) *telemetry.Meter {
	return telemetry.NewMeter(version(), s.storage.backend, budget.Used)
}

func newIngest(s *Settings, current *current, store signalStore, meter *telemetry.Meter, forwarder forwarder) *ingest.IngestSignals {
	return &ingest.IngestSignals{
		Store: store, Forward: forwarder, Meter: meter, Redactor: s.redactor, Prices: s.priceTable, Policy: current.policy,
		Now: time.Now, NewID: ids.Text,
	}
}

func newRecordAccess(life fx.Lifecycle, store auditStore, meter *telemetry.Meter, log *zap.Logger) *access.RecordAccess {
	uc := &access.RecordAccess{Store: store, Meter: meter, Log: log, Now: time.Now}
	life.Append(fx.StopHook(uc.LogHeads))
	repeat(life, time.Minute, func(context.Context) { uc.LogHeads() })
	return uc
}
