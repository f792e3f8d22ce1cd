package bootstrap

import (
	"fmt"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/adapters/oidc"
	"github.com/mcpd/mcpd/adapters/portalhttp"
	"github.com/mcpd/mcpd/adapters/secrets"
	"github.com/mcpd/mcpd/adapters/web"
	"github.com/mcpd/mcpd/app/portal"
)

// newPortal gives nil without the client's secret.
func newPortal(g *gatewaySettings, parts gatewayParts, verifier *oidc.Verifier, gateway, broker portalhttp.Peer, log *zap.Logger) func(fiber.Router) {
	if g.PortalClientSecret == "" {
		return nil
	}
	provider := &oidc.Login{Verifier: verifier, Secret: g.PortalClientSecret, RedirectURL: g.PublicURL + portalhttp.CallbackPath, ACRValues: g.MFAACRValues}
	routes := &portalhttp.Routes{
		Portal: &portal.Portal{
			Provider: provider, Notes: parts.shared, Locks: parts.shared, Cipher: parts.sessions, Offboardings: parts.registry, Now: time.Now, NewID: ids.Hex,
		},
		PublicURL: g.PublicURL, Gateway: gateway, Broker: broker, Pages: web.Portal(), Log: log,
	}
	return routes.Mount
}

func (g *gatewaySettings) resolvePortal() (err error) {
	if !g.has(portalRole) { // it may share the portal's config file, and not have the secret's
		g.PortalClientSecret = ""
	}
	if g.PortalClientSecret, err = secrets.Resolve(g.PortalClientSecret); err != nil {
		return fmt.Errorf("gateway.portal_client_secret: %w", err)
	}
	return nil
}

func (g *gatewaySettings) describePortal() string {
	if !g.has(portalRole) {
		return "in another process"
	}
	if g.PortalClientSecret == "" {
		return off + " (gateway.portal_client_secret turns it on)"
	}
	return g.PublicURL + "/portal/"
}
