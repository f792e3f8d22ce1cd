package bootstrap

import (
	"crypto/tls"
	"net/http"

	"github.com/mcpd/mcpd/adapters/gatewayhttp"
	"github.com/mcpd/mcpd/adapters/internalclient"
	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/portalhttp"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/ports"
)

// transportAs is a role's way to the internal ports of other processes.
func transportAs(role identity.Role, dir keyfiles.Dir) (http.RoundTripper, error) {
	if _, err := dir.TLS(role); err != nil {
		return nil, explainMissing(err)
	}
	return internalclient.Transport(func() (*tls.Config, error) { return dir.TLS(role) }), nil
}

// reachBroker gives the gateway this process's broker, or else the one at broker_url.
func (n gatewayNeeds) reachBroker() (ports.Broker, error) {
	if n.Broker != nil {
		return n.Broker, nil
	}
	transport, err := transportAs(identity.GatewayRole, n.Dir)
	return internalclient.Broker{URL: n.Settings.BrokerURL, Transport: transport}, err
}

// reachFromPortal gives the portal a role of this process, or else the one at its URL.
func (n gatewayNeeds) reachFromPortal(role, url string, own *gatewayhttp.Server) (portalhttp.Peer, error) {
	if n.Settings.has(role) || !n.Settings.has(portalRole) {
		return portalhttp.Peer{URL: "http://in-memory", Transport: own.InMemory(identity.PortalRole)}, nil
	}
	transport, err := transportAs(identity.PortalRole, n.Dir)
	return portalhttp.Peer{URL: url, Transport: transport}, err
}
