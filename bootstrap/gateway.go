package bootstrap

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"slices"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/cedar"
	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/mcpclient"
	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/adapters/oauthclient"
	"github.com/mcpd/mcpd/adapters/oidc"
	"github.com/mcpd/mcpd/adapters/portalhttp"
	"github.com/mcpd/mcpd/adapters/telemetry"
	"github.com/mcpd/mcpd/adapters/totp"
	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/app/journal"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/ports"
)

func gatewayModule(s *Settings) fx.Option {
	if s.gateway == nil {
		return fx.Options()
	}
	return fx.Module("gateway", fx.Supply(s.gateway),
		fx.Provide(openGatewayDir, openGatewayParts, newNetwork, newVerifier, newSigner, newRecordings, newJournal, newBroker, newGateway),
		fx.Invoke(runGateway))
}

func openGatewayDir(g *gatewaySettings, log *zap.Logger) (keyfiles.Dir, error) {
	dir := keyfiles.Dir(g.Dir)
	if !g.hasAllRoles() { // keys of its own making would be no other process's
		return dir, nil
	}
	written, err := dir.Init(nil, false, time.Now())
	if err != nil {
		return "", fmt.Errorf("gateway.dir: %w", err)
	}
	if written != nil && g.DatabaseURL != "" {
		log.Warn("made new keys in gateway.dir; every process that shares gateway.database_url must be given the same ones", zap.Strings("files", written))
	} else if slices.Contains(written, keyfiles.MasterKey) && g.OpenBaoURL == "" && sizeOf(dir.Path(gatewayDatabase)) > 0 {
		log.Warn("made a new master.key beside an existing gateway.db; its credentials cannot be read until the earlier key is put back")
	}
	return dir, nil
}

func newNetwork(g *gatewaySettings) *mcpclient.Client {
	network := &mcpclient.Client{Plain: g.plainNetworks, Roots: g.serverRoots}
	if g.isRelaxed() {
		network.Guard.Allow, network.Plain = netguard.Loopback, slices.Concat(g.plainNetworks, netguard.Loopback)
	}
	return network
}

func newVerifier(life fx.Lifecycle, g *gatewaySettings, log *zap.Logger) *oidc.Verifier {
	verifier := &oidc.Verifier{
		Issuer: g.Issuer, MaxAge: time.Duration(g.JWKSMaxAge), Factors: identity.Factors{ACR: g.MFAACRValues, AMR: g.MFAAMRValues}, TestKeys: g.isRelaxed(), Now: time.Now,
		Client: netguard.Client(&http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: g.issuerRoots}, DisableKeepAlives: true}),
	}
	repeat(life, verifier.MaxAge/10, func(ctx context.Context) {
		if err := verifier.Renew(ctx); err != nil {
			log.Warn("the gateway will refuse all tokens once the keys that it holds are too old", zap.Error(err))
		}
	})
	return verifier
}

func newSigner(g *gatewaySettings, dir keyfiles.Dir) (*keyfiles.Signer, error) {
	if !g.has(gatewayRole) {
		return nil, nil
	}
	signer, err := dir.Signer(g.PublicURL, g.isRelaxed(), time.Now)
	return signer, explainMissing(err)
}

func newRecordings(api *httpapi.Server) ports.Recordings {
	return recordings{api.Ingest, api.RecordAccess, api.EraseSubject}
}

func newJournal(life fx.Lifecycle, s *Settings, recordings ports.Recordings, log *zap.Logger) ports.Journal {
	writer := &journal.Writer{Recordings: recordings, Redactor: s.redactor, Project: s.gateway.Project, ClientProjects: s.gateway.ClientProjects, Log: log}
	life.Append(fx.StopHook(writer.Start()))
	return writer
}

func newBroker(g *gatewaySettings, parts gatewayParts, network *mcpclient.Client) *broker.Broker {
	if !g.has(brokerRole) {
		return nil
	}
	return &broker.Broker{
		Store: parts.brokerStore, Cipher: parts.credentials, ClientSecrets: parts.clientSecrets, ServiceAccounts: parts.serviceAccounts,
		OAuth: oauthclient.Client{Network: network}, Codes: totp.Codes{}, Locks: parts.shared, Notes: parts.shared,
		RedirectURL: g.PublicURL + portalhttp.ConnectionCallbackPath, Now: time.Now, NewID: ids.Hex,
	}
}

// gatewayNeeds is what the gateway and its ports are made from. What belongs to a role that the process lacks is nil.
type gatewayNeeds struct {
	fx.In

	Life       fx.Lifecycle
	Settings   *gatewaySettings
	Dir        keyfiles.Dir
	Parts      gatewayParts
	Network    *mcpclient.Client
	Verifier   *oidc.Verifier
	Signer     *keyfiles.Signer
	Broker     *broker.Broker
	Journal    ports.Journal
	Recordings ports.Recordings
	Meter      *telemetry.Meter
	Log        *zap.Logger
}

func newGateway(n gatewayNeeds) (*gateway.Gateway, error) {
	s := n.Settings
	if !s.has(gatewayRole) {
		return nil, nil
	}
	credentials, err := n.reachBroker()
	if err != nil {
		return nil, err
	}
	g := gateway.New(gateway.Settings{
		PublicURL: s.PublicURL, Version: version(), AllowedClients: s.AllowedClients, Projects: s.projects(),
		CallsPerMinute: *s.CallsPerMinute, CallTimeout: time.Duration(s.CallTimeout), RefreshInterval: time.Duration(s.RefreshInterval),
		HasReplicas: s.RedisURL != "",
	}, gateway.Parts{
		Registry: n.Parts.registry, Shared: n.Parts.shared, Verifier: n.Verifier, Signer: n.Signer, Compiler: cedar.Compiler{}, Upstreams: n.Network,
		Broker: credentials, Cipher: n.Parts.sessions, Journal: n.Journal, Recordings: n.Recordings, Meter: n.Meter.Gateway(), Log: n.Log, Now: time.Now, NewID: ids.Hex,
	})
	failing := false
	repeat(n.Life, time.Second, func(ctx context.Context) {
		err := g.CheckRegistry(ctx)
		if err != nil && !failing {
			n.Log.Error("the gateway refuses all calls until it can read its approvals again", zap.Error(err))
		}
		failing = err != nil
	})
	n.Life.Append(fx.StartStopHook(g.TendServers, g.Close))
	return g, g.CheckRegistry(context.Background())
}
