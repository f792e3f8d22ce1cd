package openbao_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/openbao/openbao/api/v2"

	"github.com/mcpd/mcpd/adapters/openbao"
	"github.com/mcpd/mcpd/ports"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

func open(t *testing.T) (*openbao.Store, databases.Vault) {
	t.Helper()
	vault := databases.OpenBao(t)
	store, err := openbao.Open(vault.Operator.Address(), vault.TokenFile)
	fx.NoError(t, err)
	return store, vault
}

func TestCipher(t *testing.T) {
	store, _ := open(t)
	contract.Cipher(t, store)
}

func TestClientSecrets(t *testing.T) {
	store, _ := open(t)
	contract.ClientSecrets(t, store)
}

func TestServiceAccounts(t *testing.T) {
	store, vault := open(t)
	contract.ServiceAccounts(t, store, func(system, text string) {
		kv, path := vault.Operator.KVv2("secret"), "mcp/service-accounts/"+system
		if text == "" {
			fx.NoError(t, kv.Delete(t.Context(), path))
			return
		}
		var data map[string]any
		fx.NoError(t, json.Unmarshal([]byte(text), &data))
		_, err := kv.Put(t.Context(), path, data)
		fx.NoError(t, err)
	})
}

func TestARemovedClientSecretLeavesNoVersion(t *testing.T) {
	store, vault := open(t)
	fx.NoError(t, store.SaveClientSecret(t.Context(), "removed", "old"))
	kv := vault.Operator.KVv2("secret")
	saved, err := kv.Get(t.Context(), "mcp/system-clients/removed")
	fx.NoError(t, err)
	fx.NoError(t, store.SaveClientSecret(t.Context(), "removed", ""))
	if _, err := kv.GetVersion(t.Context(), "mcp/system-clients/removed", saved.VersionMetadata.Version); !errors.Is(err, api.ErrSecretNotFound) {
		t.Errorf("reading the old version: %v", err)
	}
}

func TestCredentialsOutliveARotationOfTheKey(t *testing.T) {
	store, vault := open(t)
	before, err := store.Seal(t.Context(), []byte("token"), "p")
	fx.NoError(t, err)
	_, err = vault.Operator.Logical().Write("transit/keys/mcp-credentials/rotate", nil)
	fx.NoError(t, err)
	after, err := store.Seal(t.Context(), []byte("token"), "p")
	fx.NoError(t, err)
	if version := func(sealed []byte) string { return strings.Split(string(sealed), ":")[1] }; version(before) == version(after) {
		t.Errorf("both are under the key's version %s", version(after))
	}
	plain, err := store.Open(t.Context(), before, "p")
	fx.NoError(t, err)
	fx.Equal(t, "the text", string(plain), "token")
}

func TestThePolicyAllowsNoMoreThanTheBrokerNeeds(t *testing.T) {
	_, vault := open(t)
	token, err := os.ReadFile(vault.TokenFile)
	fx.NoError(t, err)
	for path, want := range map[string][]string{
		"secret/data/mcp/service-accounts/jira":         {"read"},
		"secret/metadata/mcp/service-accounts/jira":     {"deny"},
		"secret/metadata/mcp/system-clients/jira":       {"delete"},
		"secret/data/payroll":                           {"deny"},
		"transit/decrypt/payroll":                       {"deny"},
		"transit/encrypt/mcp-credentials":               {"update"},
		"transit/keys/mcp-credentials":                  {"deny"},
		"transit/keys/mcp-credentials/config":           {"deny"},
		"transit/export/encryption-key/mcp-credentials": {"deny"},
	} {
		got, err := vault.Operator.Sys().Capabilities(strings.TrimSpace(string(token)), path)
		fx.NoError(t, err)
		fx.Equal(t, path, got, want)
	}
}

// Were it taken for a lost credential, users would be told to connect again, and offboarding would revoke nothing.
func TestARefusedTokenIsAnOutageUntilItsFileIsReplaced(t *testing.T) {
	store, vault := open(t)
	sealed, err := store.Seal(t.Context(), []byte("planted-secret"), "p")
	fx.NoError(t, err)
	token, err := os.ReadFile(vault.TokenFile)
	fx.NoError(t, err)
	fx.NoError(t, vault.Operator.Auth().Token().RevokeTree(strings.TrimSpace(string(token))))

	_, opening := store.Open(t.Context(), sealed, "p")
	_, reading := store.ServiceAccount(t.Context(), "jira")
	_, asking := store.ClientSecret(t.Context(), "jira")
	for _, err := range []error{opening, reading, asking, store.SaveClientSecret(t.Context(), "jira", "planted-secret")} {
		if err == nil || errors.Is(err, ports.ErrUnreadable) || !strings.Contains(err.Error(), "OpenBao answered 403") || strings.Contains(err.Error(), "planted") {
			t.Errorf("the error is %v", err)
		}
	}

	fresh, err := os.ReadFile(databases.OpenBao(t).TokenFile)
	fx.NoError(t, err)
	fx.NoError(t, os.WriteFile(vault.TokenFile, []byte("\ufeff"+strings.TrimSpace(string(fresh))+"\r\n"), 0o600))
	_, err = store.Open(t.Context(), sealed, "p")
	fx.NoError(t, err)
}

func TestATokenFileMustHoldOneToken(t *testing.T) {
	for _, text := range []string{"", "\n", "token    planted-token\ntoken_duration    768h\n"} {
		path := filepath.Join(t.TempDir(), "token")
		fx.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := openbao.Open("https://bao.invalid", path); err == nil || err.Error() != path+" must hold a token and nothing else" {
			t.Errorf("for %q the error is %v", text, err)
		}
	}
}
