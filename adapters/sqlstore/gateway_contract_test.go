package sqlstore_test

import (
	"context"
	"testing"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

// gatewayReplicas opens a new place twice.
func gatewayReplicas(newPlace func(*testing.T) string, open func(context.Context, string) (*sqlstore.GatewayStore, error)) func(*testing.T) (a, b contract.GatewayStore) {
	return func(t *testing.T) (a, b contract.GatewayStore) {
		place := newPlace(t)
		replica := func() contract.GatewayStore {
			store, err := open(t.Context(), place)
			fx.NoError(t, err)
			t.Cleanup(func() { fx.NoError(t, store.Close()) })
			return store
		}
		return replica(), replica()
	}
}

func TestGatewayContract(t *testing.T) {
	contract.Gateway(t, gatewayReplicas(newPath, sqlstore.OpenGateway))
}

func TestPostgresGatewayContract(t *testing.T) {
	contract.Gateway(t, gatewayReplicas(databases.Postgres, sqlstore.OpenPostgresGateway))
}
