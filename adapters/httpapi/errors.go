package httpapi

import (
	"context"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/adapters/otlp/grpcserver"
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/spec"
)

const (
	methodNotAllowed fault.Code = "method_not_allowed"
	timedOut         fault.Code = "timeout"
)

var statuses = map[fault.Code]int{
	fault.Invalid:         fiber.StatusBadRequest,
	fault.Unauthenticated: fiber.StatusUnauthorized,
	fault.Forbidden:       fiber.StatusForbidden,
	fault.NotFound:        fiber.StatusNotFound,
	methodNotAllowed:      fiber.StatusMethodNotAllowed,
	timedOut:              fiber.StatusRequestTimeout,
	fault.Conflict:        fiber.StatusConflict,
	fault.TooLarge:        fiber.StatusRequestEntityTooLarge,
	fault.Unsupported:     fiber.StatusUnsupportedMediaType,
	fault.RateLimited:     fiber.StatusTooManyRequests,
	fault.Internal:        fiber.StatusInternalServerError,
	fault.NotImplemented:  fiber.StatusNotImplemented,
	fault.Unavailable:     fiber.StatusServiceUnavailable,
}

// fail answers with an error. It logs the operation's name and never its path, which can hold a person's id.
func (s *Server) fail(c *fiber.Ctx, op *spec.Operation, err error) error {
	f := fault.From(err)
	if f.Code == fault.Internal && errors.Is(err, context.DeadlineExceeded) {
		f = fault.New(fault.Unavailable, "the query took over %v; narrow it with from, to or a filter", readTimeout)
	}
	if f.Cause != nil {
		s.Log.Error("a request failed", zap.String("operation", op.ID), zap.Error(f.Cause))
	}
	if f.RetryAfter > 0 {
		c.Set(fiber.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(float64(f.RetryAfter)/float64(time.Second)))))
	}
	if f.Code == fault.Unauthenticated {
		c.Set(fiber.HeaderWWWAuthenticate, "Bearer")
	}
	c.Status(statuses[f.Code])
	if op.Protocol != "otlp" {
		return c.JSON(wire.Error{Error: f.Message, Code: string(f.Code)})
	}
	if encoding, _ := otlpEncoding(c); encoding == otlp.Protobuf {
		c.Set(fiber.HeaderContentType, protobufType)
		return c.Send(otlp.Status(encoding, int32(grpcserver.Code(f.Code)), f.Message))
	}
	// A google.rpc.Status, whose readers pass over unknown fields, with the API's own "error" beside its message.
	return c.JSON(fiber.Map{"code": int(grpcserver.Code(f.Code)), "message": f.Message, "error": f.Message})
}

// failUnrouted answers a request that reached no operation. Fiber's own messages quote the request, so none is passed on.
func (s *Server) failUnrouted(c *fiber.Ctx, err error) error {
	if refusal, ok := errors.AsType[*fiber.Error](err); ok {
		switch refusal.Code {
		case fiber.StatusNotFound:
			err = fault.New(fault.NotFound, "no such route; /v1/openapi.json lists them")
		case fiber.StatusMethodNotAllowed:
			err = fault.New(methodNotAllowed, "this route does not take that method; /v1/openapi.json lists those that it does")
		case fiber.StatusRequestTimeout:
			err = fault.New(timedOut, "no whole request came within a minute")
		case fiber.StatusRequestHeaderFieldsTooLarge:
			err = fault.New(fault.TooLarge, "the request's line and headers are over 32 KiB")
		default:
			err = fault.New(fault.Invalid, "the request is not well-formed HTTP/1.1, or was cut off; OTLP over gRPC has a port of its own (--grpc-listen)")
		}
	}
	return s.fail(c, &spec.Operation{}, err)
}
