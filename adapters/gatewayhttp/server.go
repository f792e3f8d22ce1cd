// Package gatewayhttp serves the gateway's two ports: the public one with the MCP endpoints, and the internal one with the admin API and the broker.
package gatewayhttp

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
)

const writeTimeout = 30 * time.Second

// Server is one of the ports.
type Server struct {
	app      *fiber.App
	log      *zap.Logger
	loggedAt atomic.Int64 // in seconds
	workers  workers
}

func newServer(log *zap.Logger) *Server {
	s := &Server{log: log, workers: make(workers)}
	s.app = fiber.New(fiber.Config{
		Immutable:                    true, // or a kept string turns into the next request's
		CaseSensitive:                true,
		DisablePreParseMultipartForm: true,
		DisableStartupMessage:        true,
		BodyLimit:                    mcp.MaxRequestBytes,
		ReadBufferSize:               32 << 10,
		ReadTimeout:                  time.Minute,
		WriteTimeout:                 writeTimeout,
		IdleTimeout:                  5 * time.Minute,
		ErrorHandler:                 s.refuse,
	})
	s.app.Server().Logger, s.app.Server().CloseOnShutdown = quiet{}, true
	s.app.Use(func(c *fiber.Ctx) (err error) {
		defer s.survive(&err)
		requestID(c)
		c.Set(fiber.HeaderCacheControl, "no-store")
		return c.Next()
	})
	return s
}

// Serve answers on the listener until Shutdown, with TLS if config is not nil.
func (s *Server) Serve(listener net.Listener, config *tls.Config) error {
	if listener = httpapi.Lingering(listener); config != nil {
		listener = tls.NewListener(listener, config)
	}
	return s.app.Listener(listener)
}

// Shutdown stops taking requests, and waits for those that were taken.
func (s *Server) Shutdown(ctx context.Context) error { return s.app.ShutdownWithContext(ctx) }

// quiet drops fasthttp's own log lines, which quote the bytes of a malformed request.
type quiet struct{}

func (quiet) Printf(string, ...any) {}

// survive turns a panic into a refusal. Its value may hold a payload, so only its type is logged.
func (s *Server) survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a panic of type %T:\n%s", cause, debug.Stack())
	}
}

// requestID is the gateway's own, whatever the client sent. Ids rise with time, which keeps the index of them cheap to write.
func requestID(c *fiber.Ctx) string {
	id := c.GetRespHeader(fiber.HeaderXRequestID)
	if id == "" {
		id = uuid.Must(uuid.NewV7()).String()
		c.Set(fiber.HeaderXRequestID, id)
	}
	return id
}

func bearer(c *fiber.Ctx) string {
	if scheme, token, _ := strings.Cut(c.Get(fiber.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

var statuses = map[refusal.Code]int{
	refusal.InvalidFilter: 400, refusal.InvalidRequest: 400,
	refusal.InvalidToken: 401, refusal.MFARequired: 401, login.Required: 401,
	refusal.OriginNotAllowed: 403, refusal.ClientNotAllowed: 403, refusal.WrongCertificate: 403, refusal.NotAdmin: 403,
	refusal.UnknownSession: 404, refusal.NotFound: 404,
	refusal.Conflict: 409, refusal.HashMismatch: 409,
	refusal.TooLarge: 413, refusal.RateLimited: 429, login.ExchangeRefused: 502, refusal.Unavailable: 503,
}

// refuse is the one place where a refusal becomes a status. Any that is not listed is 422.
func (s *Server) refuse(c *fiber.Ctx, err error) error {
	r, status := refusal.From(err), 422
	if unrouted, ok := errors.AsType[*fiber.Error](err); ok {
		switch status = unrouted.Code; status {
		case 404:
			r = refusal.New(refusal.NotFound, "no such route")
		case 413:
			r = refusal.New(refusal.TooLarge, "a request may hold 4 MiB")
		default:
			r = refusal.New(refusal.InvalidRequest, "the request's method or form is not one that this route takes")
		}
	} else if listed := statuses[r.Code]; listed != 0 {
		status = listed
	}
	// An outage refuses every request, and one line a second says as much.
	if now := time.Now().Unix(); r.Cause != nil && !errors.Is(r.Cause, context.Canceled) && s.loggedAt.Swap(now) != now {
		s.log.Error("the gateway refused a request that it could not check", zap.String("request_id", requestID(c)), zap.Error(fault.Cause(r.Cause)))
	}
	if requestID(c); r.RetryAfter > 0 {
		c.Set(fiber.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(r.RetryAfter.Seconds()))))
	}
	return sendJSON(c.Status(status), value.Append(nil, r.Body()))
}

func sendJSON(c *fiber.Ctx, body []byte) error {
	c.Set(fiber.HeaderContentType, fiber.MIMEApplicationJSON)
	return c.Send(body)
}
