package keyfiles_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestSecretsWithoutOpenBao(t *testing.T) {
	dir := keyfiles.Dir(t.TempDir())
	_, err := dir.Init(nil, false, time.Now())
	fx.NoError(t, err)
	cipher, err := dir.Cipher(keyfiles.MasterKey)
	fx.NoError(t, err)

	contract.Cipher(t, cipher)
	contract.ClientSecrets(t, broker.SealedClientSecrets{Store: memory.NewGatewayStore(), Cipher: cipher})
	contract.ServiceAccounts(t, &keyfiles.ServiceAccounts{Dir: dir}, func(system, text string) {
		path := dir.Path("secret/mcp/service-accounts/" + system)
		fx.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if fx.NoError(t, os.RemoveAll(path)); text != "" {
			fx.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		}
	})
}
