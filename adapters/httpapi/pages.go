package httpapi

import (
	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"

	"github.com/mcpd/mcpd/adapters/web"
)

// servePages comes after every route. The UI's files hold no data, so they need no key.
func servePages() fiber.Handler {
	serve := adaptor.HTTPHandler(web.Handler())
	return func(c *fiber.Ctx) error {
		if c.Method() != fiber.MethodGet && c.Method() != fiber.MethodHead || !web.Serves(c.Path(), c.Get(fiber.HeaderAccept)) {
			return c.Next()
		}
		c.Request().ResetBody() // the adaptor would read any body whole, with no bound
		c.Response().Header.Del(fiber.HeaderCacheControl)
		return serve(c)
	}
}
