// Package grpcserver serves OTLP over gRPC.
package grpcserver

import (
	"context"
	"crypto/tls"
	"net"

	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/spec"
)

// Receiver is what the services work with.
type Receiver struct {
	DefaultProject string
	Keyring        func() *scope.Keyring // the one in force
	Budget         *ingest.Budget
	Ingest         *ingest.IngestSignals
	Log            *zap.Logger
}

// Server serves the three OTLP services.
type Server struct {
	Receiver
	grpc      *grpc.Server
	receiving chan struct{}
	turns     ingest.Turns
}

// services gives, for each OTLP/HTTP operation of the API spec, the gRPC service that does the same.
var services = map[string]struct {
	name string
	otlp.Service
}{
	"exportTraces":  {"opentelemetry.proto.collector.trace.v1.TraceService", otlp.Traces},
	"exportLogs":    {"opentelemetry.proto.collector.logs.v1.LogsService", otlp.Logs},
	"exportMetrics": {"opentelemetry.proto.collector.metrics.v1.MetricsService", otlp.Metrics},
}

// New builds the services, each with the scope that the API spec gives its HTTP twin. config is nil for no TLS.
func New(receiver Receiver, config *tls.Config) (*Server, error) {
	options := []grpc.ServerOption{
		grpc.ForceServerCodec(rawCodec{}),
		grpc.MaxRecvMsgSize(int(receiver.Budget.MaxBody)),
		grpc.MaxConcurrentStreams(64),
		// A fixed window bounds what a sender can push before its key has been checked.
		grpc.StaticStreamWindowSize(256 << 10),
		grpc.StaticConnWindowSize(4 << 20),
	}
	if config != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(config)))
	}
	s := &Server{Receiver: receiver, grpc: grpc.NewServer(options...), receiving: make(chan struct{}, receivers)}
	operations, err := spec.Operations()
	for _, op := range operations {
		if service, ok := services[op.ID]; ok {
			// Declared as a stream, which is the same on the wire, so that the handler runs before the message is read.
			s.grpc.RegisterService(&grpc.ServiceDesc{
				ServiceName: service.name,
				Streams:     []grpc.StreamDesc{{StreamName: "Export", Handler: s.handler(service.Service, scope.Scope(op.Scope))}},
			}, nil)
		}
	}
	return s, err
}

// Serve answers on the listener until Shutdown.
func (s *Server) Serve(listener net.Listener) error { return s.grpc.Serve(listener) }

// Shutdown stops taking calls, and waits for those that were taken until ctx ends.
func (s *Server) Shutdown(ctx context.Context) error {
	defer context.AfterFunc(ctx, s.grpc.Stop)()
	s.grpc.GracefulStop()
	return ctx.Err()
}
