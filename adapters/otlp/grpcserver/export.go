package grpcserver

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"time"

	"go.uber.org/zap"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// gRPC tells a message's size only once it has read it, too late for the byte
// budget. So only a few are read at a time, fewer for one project, and none may take long.
const (
	receivers           = 6
	receiversOfAProject = 4
	receiveTimeout      = 30 * time.Second
)

var grpcCodes = map[fault.Code]codes.Code{
	fault.Invalid:         codes.InvalidArgument,
	fault.Unsupported:     codes.InvalidArgument,
	fault.Unauthenticated: codes.Unauthenticated,
	fault.Forbidden:       codes.PermissionDenied,
	fault.TooLarge:        codes.ResourceExhausted, // with no RetryInfo, which tells an exporter to give up
	fault.RateLimited:     codes.ResourceExhausted,
	fault.Unavailable:     codes.Unavailable,
}

// Code is the gRPC code for a fault, which OTLP uses over HTTP too.
func Code(code fault.Code) codes.Code { return cmp.Or(grpcCodes[code], codes.Internal) }

func (s *Server) handler(service otlp.Service, needed scope.Scope) grpc.StreamHandler {
	return func(_ any, stream grpc.ServerStream) (err error) {
		defer func() {
			if panicked := recover(); panicked != nil {
				err = fmt.Errorf("panic: %v\n%s", panicked, debug.Stack())
			}
			err = s.status(err)
		}()
		header := func(name string) string {
			return append(metadata.ValueFromIncomingContext(stream.Context(), name), "")[0]
		}
		caller := s.Keyring().Identify(scope.Presented(header("x-mcpd-key"), header("authorization")))
		project := cmp.Or(header("x-mcpd-project"), caller.SoleProject(needed), s.DefaultProject)
		if _, err := caller.Reach(needed); err != nil {
			return err
		}
		if err := tenancy.CheckName(project); err != nil {
			return err
		}

		account := caller.Account(needed, project)
		body, err := s.receive(stream, account)
		if err != nil {
			return err
		}
		if err := s.Budget.Take(account, len(body)); err != nil {
			return err
		}
		defer s.Budget.Return(account, len(body))
		end, err := s.Budget.Begin(stream.Context(), account, len(body))
		if err != nil {
			return err
		}
		defer end()
		signals, err := otlp.Decode(service, otlp.Protobuf, body)
		if err != nil {
			return err
		}
		result, err := s.Ingest.Run(stream.Context(), ingest.Request{Caller: caller, Project: project, Signals: signals})
		if err != nil {
			return err
		}
		return stream.SendMsg(new(otlp.Response(service, otlp.Protobuf, result.RejectedCount, result.Summary())))
	}
}

func (s *Server) receive(stream grpc.ServerStream, project string) ([]byte, error) {
	end, err := s.turns.Wait(stream.Context(), project, 1, receiversOfAProject)
	if err != nil {
		return nil, err
	}
	defer end()
	select {
	case s.receiving <- struct{}{}:
		defer func() { <-s.receiving }()
	case <-stream.Context().Done():
		return nil, status.FromContextError(stream.Context().Err()).Err()
	}
	var body []byte
	received := make(chan error, 1)
	go func() { received <- stream.RecvMsg(&body) }() // it ends with the handler, at the latest
	select {
	case err := <-received:
		return body, err
	case <-time.After(receiveTimeout):
		return nil, status.Errorf(codes.DeadlineExceeded, "the message did not arrive within %v", receiveTimeout)
	}
}

func (s *Server) status(err error) error {
	if _, isStatus := status.FromError(err); isStatus {
		return err
	}
	f := fault.From(err)
	if f.Cause != nil {
		s.Log.Error("a gRPC call failed", zap.Error(f.Cause))
	}
	answer := status.New(Code(f.Code), f.Message)
	if f.RetryAfter > 0 {
		if detailed, err := answer.WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(f.RetryAfter)}); err == nil {
			answer = detailed
		}
	}
	return answer.Err()
}
