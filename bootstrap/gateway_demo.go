package bootstrap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"go.uber.org/fx"

	"github.com/mcpd/mcpd/adapters/gatewaydemo"
	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/adapters/portalhttp"
	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/upstream"
)

const demoClient, demoUser, demoAdmin = "demo-agent", "ada@example.com", "admin@example.com"

var demoGroups = []string{"mcp-notes-read", "mcp-notes-write", "mcp-notes-destructive"}

type gatewayDemoCommand struct {
	Flags `embed:""`
}

// Validate is called by the parser, so that its error is one of usage.
func (c *gatewayDemoCommand) Validate() error {
	if !c.Gateway.AcknowledgeInsecure {
		return errors.New("the demo admits test keys and loopback servers; add --gateway-acknowledge-insecure")
	}
	return nil
}

func (c *gatewayDemoCommand) Run(ctx context.Context, command *kong.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	base := "http://" + listener.Addr().String()
	provider, err := gatewaydemo.NewProvider(base, "dev-demo")
	if err != nil {
		return err
	}
	given := c.Gateway.withDefaults("")
	publicURL := strings.TrimSuffix(cmp.Or(given.PublicURL, "http://"+given.Listen), "/")
	login := &gatewaydemo.Login{
		Provider: provider, Groups: map[string][]string{demoUser: demoGroups, demoAdmin: {identity.AdminGroup}},
		Password: ids.Hex(6), ClientSecret: ids.Hex(16), RedirectURL: publicURL + portalhttp.CallbackPath,
	}
	routes := http.NewServeMux()
	login.Mount(routes)
	routes.Handle("/", provider)
	routes.Handle("/mcp", gatewaydemo.Notes())
	parts := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	defer parts.Close()
	go func() { _ = parts.Serve(listener) }() // it ends only by that Close

	return inTemporaryStore(c.Flags, command, func(source source, folder string) error {
		source.flags.Gateway = GatewayFlags{
			PublicURL: publicURL, Listen: given.Listen, InternalListen: given.InternalListen, Dir: filepath.Join(folder, "gateway"),
			Issuer: base, AllowedClients: []string{demoClient}, PortalClientSecret: login.ClientSecret, Profile: developing, AcknowledgeInsecure: true,
		}
		current, err := newCurrent(source)
		if err != nil {
			return err
		}
		if s := current.Load(); !isLoopback(s.Listen) || !isLoopback(given.Listen) || !isLoopback(given.InternalListen) || s.certificate != nil {
			return errors.New("the demo serves only on loopback, and without --tls-cert")
		}
		return serve(ctx, current, strayVariables(command), fx.Invoke(func(g *gateway.Gateway, b *broker.Broker, open listeners) error {
			if err := approveSample(ctx, g, b, base+"/mcp"); err != nil {
				return fmt.Errorf("setting up the demo: %w", err)
			}
			return introduceDemo(login, open, g.PublicURL, source.flags.Gateway.Dir)
		}))
	})
}

// approveSample does what an administrator would.
func approveSample(ctx context.Context, g *gateway.Gateway, b *broker.Broker, url string) error {
	const system = gatewaydemo.System
	admin := identity.User{Sub: demoAdmin}
	_, saved := b.SaveSystem(ctx, credential.System{Name: system, Kind: credential.None, Header: "Authorization", Scheme: "Bearer"}, nil)
	_, added := g.AddServer(ctx, system, url, false)
	server, connected := g.ApproveConnection(ctx, admin, system, upstream.Plain, "")
	if err := cmp.Or(saved, added, connected); err != nil {
		return err
	}
	var approvals []upstream.Approval
	for name, t := range server.Tools {
		approvals = append(approvals, upstream.Approval{Name: name, Hash: t.Seen.Hash, Risk: t.Proposed})
	}
	_, approved := g.ApproveTools(ctx, admin, system, approvals)
	_, drafted := g.DraftPolicies(ctx, system, gatewaydemo.Policies)
	_, inForce := g.ApprovePolicies(ctx, system, policy.Hash(gatewaydemo.Policies))
	return cmp.Or(approved, drafted, inForce)
}

const demoIntroduction = `
The gateway serves notes__list (READ_ONLY), notes__save (UPDATE) and notes__delete (DESTRUCTIVE) at GATEWAY/mcp.
Call one as the user USER:

TOKEN=USER_TOKEN
curl GATEWAY/mcp -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' -H 'MCP-Protocol-Version: 2026-07-28' -H 'Mcp-Method: tools/call' -H 'Mcp-Name: notes__list' -d '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"notes__list","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}'

The call then shows at PAGES/traces.

The portal is at PORTAL. Sign in as ADMINISTRATOR or USER, with the password PASSWORD
Or use the admin API, with a token whose second factor is fresh for 5 minutes:

ADMIN=ADMIN_TOKEN
curl --cacert FOLDER/ca.crt --cert FOLDER/mcp-portal-bff.crt --key FOLDER/mcp-portal-bff.key -H "Authorization: Bearer $ADMIN" INTERNAL/admin/v1/servers/notes/tools

All of it is removed on exit.

`

func introduceDemo(login *gatewaydemo.Login, open listeners, publicURL, dir string) error {
	user, userErr := login.Provider.Token(map[string]any{
		"sub": demoUser, "aud": identity.Gateway, "azp": demoClient, "groups": demoGroups,
	})
	admin, adminErr := login.Provider.Token(map[string]any{
		"sub": demoAdmin, "aud": []identity.Audience{identity.GatewayAdmin, identity.BrokerAdmin}, "azp": identity.PortalRole,
		"groups": []string{identity.AdminGroup}, "amr": []string{"otp"}, "auth_time": time.Now().Unix(),
	})
	_, err := strings.NewReplacer(
		"USER_TOKEN", user, "ADMIN_TOKEN", admin, "USER", demoUser, "FOLDER", dir,
		"PORTAL", publicURL+"/portal/", "ADMINISTRATOR", demoAdmin, "PASSWORD", login.Password,
		"GATEWAY", "http://"+open.gateway.Addr().String(), "INTERNAL", "https://"+open.internal.Addr().String(), "PAGES", "http://"+open.http.Addr().String(),
	).WriteString(os.Stdout, demoIntroduction)
	return cmp.Or(userErr, adminErr, err)
}
