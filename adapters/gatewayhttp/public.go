package gatewayhttp

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource"

// Public is what the public port works with.
type Public struct {
	Gateway        *gateway.Gateway            // nil in a process without that role
	Ready          func(context.Context) error // of the services that the process uses
	Issuer         string
	AllowedOrigins []string
	PublicKeys     func() ([]byte, error)
	MountPortal    func(fiber.Router) // nil if the portal is off
	Log            *zap.Logger
}

// NewPublic builds the routes that clients and servers use.
func NewPublic(p Public) *Server {
	s := newServer(p.Log)
	if p.MountPortal != nil {
		p.MountPortal(s.app)
	}
	s.app.Get("/healthz", func(c *fiber.Ctx) error { return c.JSON(fiber.Map{"status": "ok"}) })
	s.app.Get("/readyz", p.answerReadiness)
	if p.Gateway == nil {
		return s
	}
	s.app.Use("/.well-known", func(c *fiber.Ctx) error { return allowOrigin(c, "*") })
	s.app.Get("/.well-known/mcp-jwks.json", func(c *fiber.Ctx) error {
		keys, err := p.PublicKeys()
		if err != nil {
			return err
		}
		return sendJSON(c, keys)
	})
	s.app.Get(resourceMetadataPath, p.describeResource)
	for _, path := range []string{"/mcp", "/s/:system/mcp"} {
		s.app.Get(resourceMetadataPath+path, p.describeResource)
		s.app.All(path, p.checkOrigin, func(c *fiber.Ctx) error { return p.serveMCP(s, c) })
	}
	return s
}

func (p Public) answerReadiness(c *fiber.Ctx) error {
	err := p.Ready(c.UserContext())
	if err == nil && p.Gateway != nil {
		err = p.Gateway.Ready(c.UserContext())
	}
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"status": "ready"})
}

// endpointPath is never taken from Host, and holds nothing that could end a quoted header value.
func endpointPath(c *fiber.Ctx) string {
	if system := c.Params("system"); system != "" {
		return "/s/" + strings.NewReplacer(`"`, "%22", `\`, "%5C").Replace(system) + "/mcp"
	}
	return "/mcp"
}

func (p Public) describeResource(c *fiber.Ctx) error {
	return c.JSON(fiber.Map{"resource": p.Gateway.PublicURL + endpointPath(c), "authorization_servers": []string{p.Issuer}, "bearer_methods_supported": []string{"header"}})
}

func (p Public) checkOrigin(c *fiber.Ctx) error {
	switch origin := c.Get(fiber.HeaderOrigin); {
	case slices.Contains(p.AllowedOrigins, origin):
		return allowOrigin(c, origin)
	case origin != "" && origin != p.Gateway.PublicURL:
		return refusal.New(refusal.OriginNotAllowed, "pages of this origin may not use the gateway")
	}
	return c.Next()
}

func allowOrigin(c *fiber.Ctx, origin string) error {
	c.Set(fiber.HeaderAccessControlAllowOrigin, origin)
	c.Set(fiber.HeaderAccessControlExposeHeaders, "Mcp-Session-Id, WWW-Authenticate, X-Request-Id, Retry-After")
	if c.Vary(fiber.HeaderOrigin); c.Method() != fiber.MethodOptions {
		return c.Next()
	}
	c.Set(fiber.HeaderAccessControlAllowMethods, "GET, POST, DELETE")
	c.Set(fiber.HeaderAccessControlAllowHeaders, c.Get(fiber.HeaderAccessControlRequestHeaders))
	return c.SendStatus(204)
}

func (p Public) serveMCP(s *Server, c *fiber.Ctx) error {
	var serve handler
	switch c.Method() {
	case fiber.MethodPost:
		serve = p.Gateway.Post
	case fiber.MethodGet:
		serve = p.Gateway.Get
	case fiber.MethodDelete:
		serve = p.Gateway.Delete
	default:
		return fiber.ErrMethodNotAllowed
	}
	err := s.converse(c, serve, gateway.Request{
		ID: requestID(c), Token: bearer(c), System: c.Params("system"), Query: string(c.Request().URI().QueryString()),
		Headers: protocolHeaders(c), Traceparent: c.Get("Traceparent"), Body: c.Request().Body(), // as it came: Fiber would inflate it without a bound
	})
	if refusal.Is(err, refusal.InvalidToken) {
		c.Set(fiber.HeaderWWWAuthenticate, `Bearer resource_metadata="`+p.Gateway.PublicURL+resourceMetadataPath+endpointPath(c)+`"`)
	}
	return err
}

func protocolHeaders(c *fiber.Ctx) mcp.Headers {
	const param = "Mcp-Param-"
	h := mcp.Headers{Revision: c.Get("Mcp-Protocol-Version"), Session: c.Get("Mcp-Session-Id"), Method: c.Get("Mcp-Method"), Name: c.Get("Mcp-Name")}
	for name, text := range c.Request().Header.All() {
		if rest, ok := bytes.CutPrefix(name, []byte(param)); ok {
			if h.Params == nil {
				h.Params = map[string]string{}
			}
			h.Params[strings.ToLower(string(rest))] = string(text)
		}
	}
	return h
}
