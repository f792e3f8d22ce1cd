package bootstrap

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/identity"
)

// The roles, as gateway.roles names them.
const (
	gatewayRole = "gateway"
	brokerRole  = "broker"
	portalRole  = "portal"
)

var allRoles = []string{gatewayRole, brokerRole, portalRole}

// layout is where the gateway's state lies, when that is not in its folder and its memory.
type layout struct {
	database storage
	redis    storage
}

func (g GatewayFlags) has(role string) bool { return slices.Contains(g.Roles, role) }

func (g GatewayFlags) hasAllRoles() bool {
	return g.has(gatewayRole) && g.has(brokerRole) && g.has(portalRole)
}

func (g GatewayFlags) hasInternalPort() bool { return g.has(gatewayRole) || g.has(brokerRole) }

// servesAs names the certificate of the internal port.
func (g GatewayFlags) servesAs() identity.Role {
	if g.has(gatewayRole) {
		return identity.GatewayRole
	}
	return identity.BrokerRole
}

func (g *gatewaySettings) resolveServices() (err error) {
	if g.DatabaseURL != "" {
		if g.database, err = serverStorage("gateway.database_url", postgresBackend, g.DatabaseURL, "5432", "postgresql"); err != nil {
			return err
		}
	}
	if g.RedisURL != "" {
		if g.redis, err = serverStorage("gateway.redis_url", "redis", g.RedisURL, "6379", "rediss"); err != nil {
			return err
		}
	}
	if (g.OpenBaoURL == "") != (g.OpenBaoTokenFile == "") {
		return errors.New("gateway.openbao_url and gateway.openbao_token_file go together")
	}
	var errs [3]error
	g.OpenBaoURL, errs[0] = serviceOrigin("openbao_url", g.OpenBaoURL, true)
	g.GatewayURL, errs[1] = serviceOrigin("gateway_url", g.GatewayURL, false)
	g.BrokerURL, errs[2] = serviceOrigin("broker_url", g.BrokerURL, false)
	return cmp.Or(errs[:]...)
}

// serviceOrigin checks the URL of a service that is sent secrets, if one is given.
func serviceOrigin(key, address string, plainOnLoopback bool) (string, error) {
	if address == "" {
		return "", nil
	}
	origin, err := originOf(key, address)
	if err != nil || strings.HasPrefix(origin, "https://") {
		return origin, err
	}
	if !plainOnLoopback {
		return "", fmt.Errorf("gateway.%s must be the HTTPS address of an internal port", key)
	}
	if parsed, err := url.Parse(origin); err != nil || parsed.Scheme != "http" || !isLoopback(net.JoinHostPort(parsed.Hostname(), "0")) {
		return "", fmt.Errorf("gateway.%s must be HTTPS, unless its host is loopback", key)
	}
	return origin, nil
}

// checkRoles refuses a process that could not work with those that have the other roles.
func (s *Settings) checkRoles() error {
	g := s.gateway
	for _, role := range g.Roles {
		if !slices.Contains(allRoles, role) {
			return fmt.Errorf("gateway.roles takes gateway, broker and portal, not %q", role)
		}
	}
	if g.hasAllRoles() {
		return nil
	}
	if g.OpenBaoURL != "" && !g.has(brokerRole) {
		return errors.New("gateway.openbao_url is set, but only a process with the broker's role may be given OpenBao")
	}
	var lacking []string
	for _, need := range []struct {
		key   string
		lacks bool
	}{
		{"gateway.database_url", g.DatabaseURL == ""},
		{"gateway.redis_url", g.RedisURL == ""},
		{"gateway.openbao_url", g.OpenBaoURL == "" && g.has(brokerRole)},
		{"gateway.gateway_url", g.GatewayURL == "" && g.has(portalRole) && !g.has(gatewayRole)},
		{"gateway.broker_url", g.BrokerURL == "" && !g.has(brokerRole)},
		{"gateway.portal_client_secret", g.PortalClientSecret == "" && g.has(portalRole)},
		{"--postgres-url or --clickhouse-url, so that all share one audit log", s.storage.backend == sqliteBackend},
	} {
		if need.lacks {
			lacking = append(lacking, need.key)
		}
	}
	if lacking != nil {
		return fmt.Errorf("a process whose gateway.roles is %s also needs %s", strings.Join(g.Roles, ", "), strings.Join(lacking, ", "))
	}
	return nil
}

func (g *gatewaySettings) describePorts() string {
	if g.hasInternalPort() {
		return g.Listen + ", and internally on " + g.InternalListen
	}
	return g.Listen
}

func (g *gatewaySettings) describeLayout() []line {
	lines := []line{
		{"gateway roles", strings.Join(g.Roles, ", ")},
		{"gateway database", cmp.Or(g.database.shown, gatewayDatabase)},
		{"gateway shared state", cmp.Or(g.redis.shown, "in memory")},
	}
	if g.has(portalRole) && !g.has(gatewayRole) {
		lines = append(lines, line{"gateway admin API", g.GatewayURL})
	}
	if g.has(brokerRole) {
		return append(lines, line{"gateway secrets", cmp.Or(g.OpenBaoURL, "under master.key")})
	}
	return append(lines, line{"gateway broker", g.BrokerURL})
}

func (g *gatewaySettings) layoutWarnings() []string {
	if g != nil && g.DatabaseURL != "" && g.RedisURL == "" {
		return []string{"gateway.database_url is set without gateway.redis_url: run only one such process, since replicas would not share locks, sessions or used codes"}
	}
	return nil
}
