package bootstrap

import (
	"context"
	"errors"
	"fmt"
	"net"

	"go.uber.org/zap"
)

// listeners are the daemon's open ports. grpc, and the gateway's two, are nil when they are off.
type listeners struct{ http, grpc, gateway, internal net.Listener }

func listen(ctx context.Context, s *Settings, log *zap.Logger) (l listeners, err error) {
	open := func(flag, address string) (net.Listener, error) {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
		if cause, ok := errors.AsType[*net.OpError](err); ok {
			err = fmt.Errorf("cannot listen on %s (%w); choose another address with %s", address, cause.Err, flag)
		}
		return listener, err
	}
	if s.gateway != nil {
		if l.gateway, err = open("--gateway-listen", s.gateway.Listen); err != nil {
			return l, err
		}
	}
	if s.gateway != nil && s.gateway.hasInternalPort() {
		if l.internal, err = open("--gateway-internal-listen", s.gateway.InternalListen); err != nil {
			return l, err
		}
	}
	if l.http, err = open("--listen", s.Listen); err != nil || s.grpcAddress == "" {
		return l, err
	}
	if l.grpc, err = open("--grpc-listen", s.grpcAddress); err != nil && s.GRPCListen == "" {
		log.Warn("OTLP over gRPC is off: " + err.Error())
		return l, nil
	}
	return l, err
}

func (l listeners) announce(s *Settings, log *zap.Logger) {
	address := l.http.Addr().String()
	if tcp, ok := l.http.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		address = fmt.Sprint("localhost:", tcp.Port) // which a browser can open
	}
	base := "http://" + address
	if s.certificate != nil {
		base = "https://" + address
	}
	fields := []zap.Field{zap.String("ui", base), zap.String("api", base+"/v1/api"), zap.String("otlp_http", base)}
	if l.grpc != nil {
		fields = append(fields, zap.Stringer("otlp_grpc", l.grpc.Addr()))
	}
	log.Info("mcpd "+version()+" is ready", append(fields, zap.String("data", s.storage.shown))...)
}
