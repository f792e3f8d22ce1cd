package httpapi

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
)

// Trust says whose word the daemon takes about where a request comes from.
type Trust struct {
	Proxies        []netip.Prefix
	IdentityHeader string
	AllowedOrigins []string // as scheme://host[:port] in lower case, or "*"
	Loopback       bool     // the listener is on a loopback address
}

// fromProxy goes by the connection's own address: X-Forwarded-For is the client's to write.
func (t Trust) fromProxy(c *fiber.Ctx) bool {
	peer, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	return slices.ContainsFunc(t.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Unmap()) })
}

// subject is the person whom a trusted proxy names. If the proxy adds its header
// to one that the client sent, rather than replacing it, the last is the proxy's.
func (t Trust) subject(c *fiber.Ctx) string {
	if t.IdentityHeader == "" || !t.fromProxy(c) {
		return ""
	}
	if values := c.Request().Header.PeekAll(t.IdentityHeader); len(values) > 0 {
		return string(values[len(values)-1])
	}
	return ""
}

// isForeignPage reports whether a page of another site may have sent the request: openly,
// or by pointing a name of its own at this machine, which makes the daemon its own origin.
func (t Trust) isForeignPage(c *fiber.Ctx) bool {
	if t.fromProxy(c) || slices.Contains(t.AllowedOrigins, "*") {
		return false
	}
	host := &url.URL{Host: strings.ToLower(string(c.Request().Header.Host()))}
	allowsHost := func(origin string) bool { return strings.HasSuffix(origin, "://"+host.Host) }
	if name := host.Hostname(); t.Loopback && name != "localhost" && net.ParseIP(name) == nil && !slices.ContainsFunc(t.AllowedOrigins, allowsHost) {
		return true
	}
	origin := strings.ToLower(c.Get(fiber.HeaderOrigin))
	if origin == "" || allowsHost(origin) || slices.Contains(t.AllowedOrigins, origin) {
		return false
	}
	page, err := url.Parse(origin)
	return err != nil || page.Hostname() != "localhost" && !net.ParseIP(page.Hostname()).IsLoopback()
}

// allowAnyOrigin is safe because there are no cookies: a page gets only what its own key, or the guard above, allows.
func allowAnyOrigin(c *fiber.Ctx) error {
	c.Set(fiber.HeaderAccessControlAllowOrigin, "*")
	c.Set(fiber.HeaderAccessControlExposeHeaders, fiber.HeaderRetryAfter)
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderCacheControl, "no-store")
	if c.Method() != fiber.MethodOptions {
		return c.Next()
	}
	c.Set(fiber.HeaderAccessControlAllowMethods, "GET, POST, PUT, DELETE")
	c.Set(fiber.HeaderAccessControlAllowHeaders, "Authorization, Content-Type, Content-Encoding, X-Mcpd-Key, X-Mcpd-Project, *")
	c.Set(fiber.HeaderAccessControlMaxAge, "3600")
	return c.SendStatus(fiber.StatusNoContent)
}
