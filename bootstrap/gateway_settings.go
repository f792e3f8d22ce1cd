package bootstrap

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/tenancy"
)

const (
	gatewayBlock      = "gateway"
	developing        = "devstack"
	defaultGatewayDir = "./mcpd-gateway"
	gatewayDatabase   = "gateway.db"
)

// GatewayFlags are the config file's gateway block. Their defaults come later, so that one that was given can be told.
type GatewayFlags struct {
	PublicURL      string   `json:"public_url" name:"public-url" placeholder:"URL" help:"The origin that clients use. It turns the gateway on."`
	Issuer         string   `json:"issuer" placeholder:"URL" help:"The OpenID provider."`
	IssuerCA       string   `json:"issuer_ca" name:"issuer-ca" placeholder:"FILE" help:"A PEM file of further roots for the provider."`
	AllowedClients []string `json:"allowed_clients" env:"MCP_ALLOWED_CLIENTS,MCPD_GATEWAY_ALLOWED_CLIENTS" placeholder:"ID" help:"The AI clients whose tokens count."`
	Listen         string   `json:"listen" placeholder:"ADDR" help:"The public port (default: 127.0.0.1:8080)."`
	InternalListen string   `json:"internal_listen" placeholder:"ADDR" help:"The port of the admin API and the broker (default: 127.0.0.1:8443)."`
	Dir            string   `json:"dir" placeholder:"DIR" help:"Keys, certificates and gateway.db (default: ./mcpd-gateway)."`

	ServerTrustedCAs  string   `json:"server_trusted_cas" name:"server-trusted-cas" env:"MCP_SERVER_TRUSTED_CAS,MCPD_GATEWAY_SERVER_TRUSTED_CAS" placeholder:"FILE" help:"A PEM file of further roots for servers."`
	PlainHTTPNetworks []string `json:"plain_http_networks" name:"plain-http-networks" placeholder:"CIDR" help:"Private networks where a server may use plain HTTP."`
	AllowedOrigins    []string `json:"allowed_origins" placeholder:"ORIGIN" help:"Sites whose pages may use the MCP endpoints."`
	MFAACRValues      []string `json:"mfa_acr_values" name:"mfa-acr-values" placeholder:"ACR" help:"The acr values that prove a second factor (default: mfa)."`
	MFAAMRValues      []string `json:"mfa_amr_values" name:"mfa-amr-values" placeholder:"AMR" help:"The amr entries that do (default: mfa, otp, hwk)."`

	PortalClientSecret string `json:"portal_client_secret" placeholder:"SECRET" help:"The secret of the client mcp-portal-bff at the provider. It turns the portal on, and may be file:PATH."`

	Project        string            `json:"project" placeholder:"NAME" help:"Where the gateway's spans and audit rows go (default: --project)."`
	ClientProjects map[string]string `json:"client_projects" kong:"-"`

	JWKSMaxAge      interval `json:"jwks_max_age" name:"jwks-max-age" placeholder:"TIME" help:"How long the provider's keys count without a new fetch (default: 5m)."`
	RefreshInterval interval `json:"refresh_interval" placeholder:"TIME" help:"How often each server is read again (default: 60s)."`
	CallTimeout     interval `json:"call_timeout" placeholder:"TIME" help:"How long a call may go without progress (default: 120s)."`
	CallsPerMinute  *int     `json:"calls_per_minute" placeholder:"N" help:"The most MCP requests of one user; 0 is no limit (default: 600)."`

	DatabaseURL      string   `json:"database_url" name:"database-url" placeholder:"URL" help:"Postgres, in place of gateway.db. It may be file:PATH."`
	RedisURL         string   `json:"redis_url" name:"redis-url" placeholder:"URL" help:"Redis, in place of memory, for what replicas share. It may be file:PATH."`
	OpenBaoURL       string   `json:"openbao_url" name:"openbao-url" placeholder:"URL" help:"OpenBao, in place of master.key."`
	OpenBaoTokenFile string   `json:"openbao_token_file" name:"openbao-token-file" placeholder:"FILE" help:"Holds the broker's token for it."`
	Roles            []string `json:"roles" placeholder:"ROLE" help:"Which of gateway, broker and portal this process is (default: all)."`
	GatewayURL       string   `json:"gateway_url" name:"gateway-url" placeholder:"URL" help:"The gateway's internal port, for a process without that role."`
	BrokerURL        string   `json:"broker_url" name:"broker-url" placeholder:"URL" help:"The broker's, likewise."`

	Profile             string `json:"profile" placeholder:"devstack" help:"With the next flag, admit test keys and loopback servers. Never in production."`
	AcknowledgeInsecure bool   `json:"acknowledge_insecure" help:"See --gateway-profile."`
}

// gatewaySettings are those flags, checked and with their defaults.
type gatewaySettings struct {
	GatewayFlags
	layout
	plainNetworks            []netip.Prefix
	issuerRoots, serverRoots *x509.CertPool
}

func (g GatewayFlags) withDefaults(project string) GatewayFlags {
	g.Listen, g.InternalListen, g.Dir = cmp.Or(g.Listen, "127.0.0.1:8080"), cmp.Or(g.InternalListen, "127.0.0.1:8443"), cmp.Or(g.Dir, defaultGatewayDir)
	g.JWKSMaxAge, g.RefreshInterval = cmp.Or(g.JWKSMaxAge, interval(5*time.Minute)), cmp.Or(g.RefreshInterval, interval(time.Minute))
	g.CallTimeout, g.CallsPerMinute, g.Project = cmp.Or(g.CallTimeout, interval(2*time.Minute)), cmp.Or(g.CallsPerMinute, new(600)), cmp.Or(g.Project, project)
	if g.MFAACRValues == nil {
		g.MFAACRValues = []string{"mfa"}
	}
	if g.MFAAMRValues == nil {
		g.MFAAMRValues = []string{"mfa", "otp", "hwk"}
	}
	for _, list := range []*[]string{&g.AllowedClients, &g.PlainHTTPNetworks, &g.AllowedOrigins, &g.MFAACRValues, &g.MFAAMRValues, &g.Roles} {
		*list = slices.Clone(*list)
		for i, item := range *list {
			(*list)[i] = strings.TrimSpace(item)
		}
		*list = slices.DeleteFunc(*list, func(item string) bool { return item == "" })
	}
	if len(g.Roles) == 0 {
		g.Roles = allRoles
	}
	return g
}

func (g GatewayFlags) isRelaxed() bool { return g.Profile == developing && g.AcknowledgeInsecure }

func (g GatewayFlags) projects() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(slices.Collect(maps.Values(g.ClientProjects)), g.Project))))
}

func (s *Settings) resolveGateway() error {
	if s.Gateway.PublicURL == "" {
		for field, given := range reflect.ValueOf(s.Gateway).Fields() {
			if !given.IsZero() && (given.Kind() != reflect.Slice || given.Len() > 0) {
				return fmt.Errorf("gateway.%s is set, but gateway.public_url, which turns the gateway on, is not", field.Tag.Get("json"))
			}
		}
		return nil
	}
	s.gateway = &gatewaySettings{GatewayFlags: s.Gateway.withDefaults(s.Project)}
	for _, step := range []func() error{s.gateway.resolveURLs, s.gateway.resolveNetwork, s.gateway.resolveServices, s.gateway.resolvePortal, s.gateway.check, s.checkRoles} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatewaySettings) resolveURLs() (err error) {
	for key, address := range map[string]string{"public_url": g.PublicURL, "issuer": g.Issuer} {
		parsed, err := netguard.ParseURL(address)
		if err != nil {
			return fmt.Errorf("gateway.%s: %w", key, err)
		}
		if parsed.Scheme != "https" && !isLoopback(net.JoinHostPort(parsed.Hostname(), "0")) {
			return fmt.Errorf("gateway.%s must be HTTPS, unless its host is loopback", key)
		}
	}
	if g.PublicURL, err = originOf("public_url", g.PublicURL); err != nil {
		return err
	}
	for i := 0; i < len(g.AllowedOrigins) && err == nil; i++ {
		g.AllowedOrigins[i], err = originOf("allowed_origins", g.AllowedOrigins[i])
	}
	return err
}

// originOf spells an origin as a browser does.
func originOf(key, address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme == "" || parsed.Host == "" || strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment != "" {
		return "", fmt.Errorf("gateway.%s takes an origin, such as https://mcp.example.com, with no path", key)
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]), nil
}

func (g *gatewaySettings) resolveNetwork() (err error) {
	_, publicErr := hostOf("gateway.listen", g.Listen)
	_, internalErr := hostOf("gateway.internal_listen", g.InternalListen)
	if err := cmp.Or(publicErr, internalErr); err != nil {
		return err
	}
	for _, text := range g.PlainHTTPNetworks {
		network, err := netip.ParsePrefix(text)
		if err != nil || !netguard.IsPrivate(network) {
			return fmt.Errorf("gateway.plain_http_networks takes private networks, such as 172.18.0.0/16, not %q", text)
		}
		g.plainNetworks = append(g.plainNetworks, network)
	}
	if g.issuerRoots, err = rootsWith("issuer_ca", g.IssuerCA); err == nil {
		g.serverRoots, err = rootsWith("server_trusted_cas", g.ServerTrustedCAs)
	}
	return err
}

// rootsWith gives nil, which stands for the host's roots, if there is no file.
func rootsWith(key, path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err == nil {
		err = keyfiles.AddRoots(roots, path)
	}
	if err != nil {
		return nil, fmt.Errorf("gateway.%s: %w", key, err)
	}
	return roots, nil
}

func (g *gatewaySettings) check() error {
	switch {
	case len(g.AllowedClients) == 0:
		return errors.New("gateway.allowed_clients (MCP_ALLOWED_CLIENTS) must name at least one client")
	case slices.Contains(g.AllowedClients, string(identity.PortalRole)):
		return fmt.Errorf("gateway.allowed_clients may not name %s, the portal's own client", identity.PortalRole)
	case *g.CallsPerMinute < 0:
		return errors.New("gateway.calls_per_minute must be 0, for no limit, or more")
	case g.JWKSMaxAge < interval(time.Second):
		return errors.New("gateway.jwks_max_age must be 1s or more")
	case g.Profile != "" && g.Profile != developing:
		return fmt.Errorf("gateway.profile can only be %s", developing)
	}
	for _, project := range g.projects() {
		if err := tenancy.CheckName(project); err != nil {
			return fmt.Errorf("gateway.project and gateway.client_projects: %w", err)
		}
	}
	return nil
}

func (s *Settings) describeGateway() []line {
	g := s.gateway
	if g == nil {
		return []line{{"gateway", off}}
	}
	return append([]line{
		{"gateway", fmt.Sprintf("%s (listens on %s)", g.PublicURL, g.describePorts())},
		{"gateway portal", g.describePortal()},
		{"gateway folder", g.Dir},
		{"gateway calls out to", g.Issuer + ", and the servers and OAuth endpoints that administrators add"},
		{"gateway clients", listOr(g.AllowedClients, "none")},
		{"gateway projects", listOr(g.projects(), "none")},
	}, g.describeLayout()...)
}

func (s *Settings) gatewayWarnings() []string {
	switch g := s.gateway; {
	case g == nil || g.Profile == "":
		return nil
	case g.isRelaxed():
		return []string{"event=devstack_profile: the gateway admits test keys and loopback servers; never use this in production"}
	}
	return []string{"event=devstack_profile: the profile relaxes nothing without gateway.acknowledge_insecure"}
}
