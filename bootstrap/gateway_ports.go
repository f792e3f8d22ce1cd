package bootstrap

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/gatewayhttp"
	"github.com/mcpd/mcpd/app/gateway"
)

// gatewayDrain is how long running calls get after SIGTERM. It leaves the daemon's own servers their share of stopTimeout.
const gatewayDrain = 8 * time.Second

func runGateway(n gatewayNeeds, g *gateway.Gateway, current *current, open listeners, failed failures) (err error) {
	internal := gatewayhttp.NewInternal(gatewayhttp.Internal{
		Gateway: g, Broker: n.Broker, Verifier: n.Verifier, Offboardings: n.Parts.registry, Journal: n.Journal, Now: time.Now, Log: n.Log,
	})
	gatewayPeer, gatewayErr := n.reachFromPortal(gatewayRole, n.Settings.GatewayURL, internal)
	brokerPeer, brokerErr := n.reachFromPortal(brokerRole, n.Settings.BrokerURL, internal)
	if err := cmp.Or(gatewayErr, brokerErr); err != nil {
		return err
	}
	public := gatewayhttp.NewPublic(gatewayhttp.Public{
		Gateway: g, Ready: n.Parts.ready, Issuer: n.Settings.Issuer, AllowedOrigins: n.Settings.AllowedOrigins, PublicKeys: n.Signer.PublicKeys, Log: n.Log,
		MountPortal: newPortal(n.Settings, n.Parts, n.Verifier, gatewayPeer, brokerPeer, n.Log),
	})
	var internalTLS *tls.Config
	if open.internal != nil {
		if internalTLS, err = n.Dir.ServerTLS(n.Settings.servesAs()); err != nil {
			return explainMissing(err)
		}
	}
	n.Life.Append(fx.StartStopHook(func() {
		go func() { failed <- public.Serve(open.gateway, current.tlsConfig()) }()
		fields := []zap.Field{zap.Strings("roles", n.Settings.Roles), zap.String("mcp", n.Settings.PublicURL+"/mcp"), zap.Stringer("listen", open.gateway.Addr())}
		if open.internal != nil {
			go func() { failed <- internal.Serve(open.internal, internalTLS) }()
			fields = append(fields, zap.Stringer("internal_listen", open.internal.Addr()))
		}
		n.Log.Info("the gateway is on", fields...)
	}, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, gatewayDrain)
		defer cancel()
		if g != nil {
			g.EndStreams()
		}
		if errors.Join(public.Shutdown(ctx), internal.Shutdown(ctx)) != nil {
			n.Log.Warn("cancelled the gateway's calls that were still running")
		}
	}))
	return nil
}
