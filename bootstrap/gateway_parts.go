package bootstrap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"go.uber.org/fx"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/openbao"
	"github.com/mcpd/mcpd/adapters/redis"
	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/ports"
)

// gatewayParts are those that differ between one process and several. A process opens only what its roles use.
type gatewayParts struct {
	registry        ports.Registry
	brokerStore     ports.BrokerStore
	shared          ports.Shared
	credentials     ports.Cipher
	sessions        ports.Cipher
	clientSecrets   ports.ClientSecrets
	serviceAccounts ports.ServiceAccounts
}

func openGatewayParts(life fx.Lifecycle, g *gatewaySettings, dir keyfiles.Dir) (p gatewayParts, err error) {
	if g.has(gatewayRole) || g.has(portalRole) {
		if p.sessions, err = dir.Cipher(keyfiles.SessionKey); err != nil {
			return p, explainMissing(err)
		}
	}
	store, err := openGatewayStore(g, dir)
	if err != nil {
		return p, err
	}
	life.Append(fx.StopHook(store.Close))
	p.registry, p.brokerStore = store, store
	if p.shared, err = openShared(life, g); err != nil || !g.has(brokerRole) {
		return p, err
	}
	return p, p.openSecrets(g, dir)
}

// explainMissing is for a process with some of the roles, which creates nothing in its folder.
func explainMissing(err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fmt.Errorf("gateway.dir: %w; `mcpd gateway init` makes the files that all roles' processes are then given", err)
}

func openGatewayStore(g *gatewaySettings, dir keyfiles.Dir) (*sqlstore.GatewayStore, error) {
	if g.DatabaseURL == "" {
		return sqlstore.OpenGateway(context.Background(), dir.Path(gatewayDatabase))
	}
	store, err := sqlstore.OpenPostgresGateway(context.Background(), g.database.address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.database.flag, err)
	}
	return store, nil
}

func openShared(life fx.Lifecycle, g *gatewaySettings) (ports.Shared, error) {
	if g.RedisURL == "" {
		return memory.NewShared(time.Now), nil
	}
	shared, err := redis.Open(context.Background(), g.redis.address, g.PublicURL)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.redis.flag, err)
	}
	life.Append(fx.StopHook(shared.Close))
	return shared, nil
}

func (p *gatewayParts) openSecrets(g *gatewaySettings, dir keyfiles.Dir) (err error) {
	if g.OpenBaoURL == "" {
		p.credentials, err = dir.Cipher(keyfiles.MasterKey)
		p.clientSecrets, p.serviceAccounts = broker.SealedClientSecrets{Store: p.brokerStore, Cipher: p.credentials}, &keyfiles.ServiceAccounts{Dir: dir}
		return err
	}
	vault, err := openbao.Open(g.OpenBaoURL, g.OpenBaoTokenFile)
	if err != nil {
		return fmt.Errorf("gateway.openbao_token_file: %w", err)
	}
	p.credentials, p.clientSecrets, p.serviceAccounts = vault, vault, vault
	return nil
}

// ready tries each of them. For OpenBao, that shows a seal, a token that has expired, and a key that was never made.
func (p gatewayParts) ready(ctx context.Context) (secrets error) {
	_, database := p.brokerStore.System(ctx, "")
	_, shared := p.shared.Announced(ctx)
	if p.credentials != nil {
		_, secrets = p.credentials.Seal(ctx, nil, "readiness")
	}
	return cmp.Or(database, shared, secrets)
}
