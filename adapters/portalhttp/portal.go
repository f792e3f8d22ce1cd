// Package portalhttp serves all that lies under /portal: the pages, the login, and the way to the gateway's and the broker's APIs.
package portalhttp

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/app/portal"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
)

// CallbackPath is where the identity provider sends a browser back to.
const CallbackPath = "/portal/callback"

// ConnectionCallbackPath is where a system does, after a user has connected their account.
const ConnectionCallbackPath = "/portal/oauth/callback"

// patience covers an approval, which reads the server before it answers.
const patience = time.Minute

// Peer is the way to one role's internal routes, on which the portal is known as mcp-portal-bff.
type Peer struct {
	URL       string // an origin
	Transport http.RoundTripper
}

// Routes is what the portal's routes work with.
type Routes struct {
	Portal          *portal.Portal
	PublicURL       string
	Gateway, Broker Peer
	Pages           http.Handler
	Log             *zap.Logger
}

type handler func(ctx context.Context, c *fiber.Ctx) error

// Mount adds the routes to the public port, which turns an error into an answer.
func (r *Routes) Mount(app fiber.Router) {
	pages := adaptor.HTTPHandler(r.Pages)
	servePage := func(c *fiber.Ctx) error {
		c.Response().Header.Del(fiber.HeaderCacheControl)
		return pages(c)
	}
	app.Use("/portal", func(c *fiber.Ctx) error {
		c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
		return c.Next()
	})
	app.Get("/", func(c *fiber.Ctx) error { return r.redirect(c, login.Home) })
	app.Get("/portal/session", r.forScripts(r.session))
	app.Post("/portal/logout", r.forScripts(r.logout))
	app.All("/portal/api/*", r.forScripts(r.relay))
	app.Get("/portal/login", r.forPeople(r.beginLogin))
	app.Get(CallbackPath, r.forPeople(r.finishLogin))
	app.Get(ConnectionCallbackPath, r.forPeople(r.finishConnection))
	for _, open := range []string{"/portal/assets/*", "/portal/problem", "/portal/signed-out"} {
		app.Get(open, servePage)
	}
	app.Get("/portal/*", r.forPeople(r.guardPages(servePage)))
}

func run(c *fiber.Ctx, handle handler) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return handle(ctx, c)
}

// forScripts lets only the portal's own pages change anything.
func (r *Routes) forScripts(handle handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if c.Method() != fiber.MethodGet && (c.Get("X-Mcpd-Portal") != "1" || c.Get(fiber.HeaderOrigin) != r.PublicURL) {
			return refusal.New(refusal.OriginNotAllowed, "a change needs the header X-Mcpd-Portal: 1, and must come from %s", r.PublicURL)
		}
		return run(c, handle)
	}
}

// forPeople leads to a page that explains a refusal. Only a malformed link gets JSON.
func (r *Routes) forPeople(handle handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		err := run(c, handle)
		if err == nil {
			return nil
		}
		refused := refusal.From(err)
		if refused.Code == refusal.InvalidRequest {
			return refused
		}
		// The page is given only the code, so the reason is the operator's to read.
		r.Log.Warn("the portal turned a browser away", zap.String("code", string(refused.Code)), zap.String("reason", refused.Message), zap.Error(refused.Cause))
		return r.redirect(c, "/portal/problem?code="+string(refused.Code))
	}
}

func (r *Routes) redirect(c *fiber.Ctx, path string) error { return c.Redirect(r.PublicURL + path) }

func (r *Routes) guardPages(servePage fiber.Handler) handler {
	return func(ctx context.Context, c *fiber.Ctx) error {
		session, err := r.Portal.Session(ctx, r.cookie(c, sessionCookie))
		if refusal.Is(err, login.Required) {
			back := c.OriginalURL()
			if login.CheckReturn(back) != nil {
				back = login.Home
			}
			return r.redirect(c, "/portal/login?return_to="+url.QueryEscape(back))
		}
		if err != nil {
			return err
		}
		forbidden := !session.Admin && strings.HasPrefix(c.Path()+"/", "/portal/admin/")
		if err := servePage(c); err != nil || !forbidden {
			return err
		}
		c.Status(fiber.StatusForbidden) // the page says why
		return nil
	}
}
