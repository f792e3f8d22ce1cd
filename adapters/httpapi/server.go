// Package httpapi serves the routes of the API spec. One middleware applies
// each route's scope, parameters and audit action; a handler only does the work.
package httpapi

import (
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/app/access"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/app/privacy"
	"github.com/mcpd/mcpd/app/query"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/ports"
	"github.com/mcpd/mcpd/spec"
)

// Meter counts requests for the daemon's own metrics, and serves those.
type Meter interface {
	http.Handler
	CountRequest(operation string, status int, took time.Duration)
}

// API is what the routes work with.
type API struct {
	Version        string
	Backend        string
	DefaultProject string
	Trust          Trust
	Keyring        func() *scope.Keyring // the one in force
	Redactor       *redaction.Redactor
	Retention      func(project string) time.Duration // 0 keeps everything
	Budget         *ingest.Budget
	Meter          Meter
	Log            *zap.Logger

	Traces        ports.TraceReader
	Records       ports.RecordReader
	Totals        ports.TotalsReader
	Catalog       ports.Catalog
	Remover       ports.Remover
	Ledger        ports.Ledger
	AuditLog      ports.AuditReader
	AuditRestorer ports.AuditRestorer

	Ingest        *ingest.IngestSignals
	OpenTrace     query.OpenTrace
	PreviewTraces query.PreviewTraces
	ReadSeries    query.ReadSeries
	EraseSubject  privacy.EraseSubject
	DeleteTrace   privacy.DeleteTrace
	ExportSignals query.ExportSignals
	RecordAccess  *access.RecordAccess
	VerifyAudit   access.VerifyAudit

	Runs    Runs
	Quality Quality
}

// Server is the API on Fiber.
type Server struct {
	API
	app       *fiber.App
	startedAt time.Time
	exports   ingest.Turns
}

// New builds the routes. It fails unless the spec and the handlers agree.
func New(api API) (*Server, error) {
	s := &Server{API: api, startedAt: time.Now()}
	s.app = fiber.New(fiber.Config{
		Immutable:                    true, // or a kept string turns into the next request's
		CaseSensitive:                true,
		StreamRequestBody:            true, // so that the key is checked before the body is read
		DisablePreParseMultipartForm: true,
		DisableStartupMessage:        true,
		ReadBufferSize:               32 << 10,
		ReadTimeout:                  time.Minute,
		WriteTimeout:                 time.Minute,
		IdleTimeout:                  5 * time.Minute,
		ErrorHandler:                 s.failUnrouted,
	})
	s.app.Server().Logger = quiet{}
	s.app.Server().CloseOnShutdown = true
	s.app.Server().MaxIdleWorkerDuration = time.Second // so that the goroutines of a burst go with it
	s.app.Use(allowAnyOrigin)

	operations, err := spec.Operations()
	if err != nil {
		return nil, err
	}
	handlers := s.handlers()
	maps.Copy(handlers, s.runHandlers())
	maps.Copy(handlers, s.qualityHandlers())
	for _, op := range operations {
		if handlers[op.ID] == nil || op.Audit == "" || op.Scope != spec.None && scope.Scope(op.Scope).Activity() == "" {
			return nil, fmt.Errorf("the operation %s needs a handler, a scope and a decision on audit", op.ID)
		}
		s.app.Add(op.Method, strings.NewReplacer("{", ":", "}", "").Replace(op.Path), s.guard(op, handlers[op.ID]))
		if op.Method == fiber.MethodGet && op.Scope == spec.None {
			s.app.Head(op.Path, s.guard(op, handlers[op.ID]))
		}
	}
	if len(handlers) != len(operations) {
		return nil, fmt.Errorf("%d handlers for %d operations", len(handlers), len(operations))
	}
	s.app.All("/api/public/*", func(*fiber.Ctx) error {
		return fault.New(fault.NotImplemented, "mcpd takes a Langfuse SDK's traces at /api/public/otel/v1/traces, and has none of Langfuse's other routes")
	})
	s.app.Use(servePages())
	return s, nil
}

// Serve answers on the listener until Shutdown, with TLS if config is not nil.
func (s *Server) Serve(listener net.Listener, config *tls.Config) error {
	if listener = Lingering(listener); config != nil {
		listener = tls.NewListener(listener, config)
	}
	return s.app.Listener(listener)
}

// Shutdown stops taking requests, and waits for those that were taken.
func (s *Server) Shutdown(ctx context.Context) error { return s.app.ShutdownWithContext(ctx) }

// quiet drops fasthttp's own log lines, which quote the bytes of a malformed request.
type quiet struct{}

func (quiet) Printf(string, ...any) {}
