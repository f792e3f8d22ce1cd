package databases

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/openbao/openbao/api/v2"
)

// Vault is an OpenBao that was set up as the docs say.
type Vault struct {
	Operator  *api.Client // may do anything
	TokenFile string      // the broker's, under deploy/openbao-policy.hcl
}

// OpenBao returns the server that all tests share, so each must name systems of its own.
func OpenBao(t *testing.T) Vault {
	t.Helper()
	return SetUpOpenBao(t, OpenBaoClient(t, openBao.find(t), cmp.Or(os.Getenv("MCPD_TEST_OPENBAO_TOKEN"), password)))
}

// OpenBaoClient connects as another program would.
func OpenBaoClient(t *testing.T, address, token string) *api.Client {
	t.Helper()
	config := api.NewConfig()
	config.Address = address
	client, err := api.NewClient(config)
	if err != nil {
		t.Fatal(err)
	}
	client.SetToken(token)
	return client
}

// SetUpOpenBao may be repeated on one server.
func SetUpOpenBao(t *testing.T, operator *api.Client) Vault {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil && !strings.Contains(err.Error(), "path is already in use") {
			t.Fatal(err)
		}
	}
	check(operator.Sys().Mount("transit", &api.MountInput{Type: "transit"}))
	check(operator.Sys().Mount("secret", &api.MountInput{Type: "kv", Options: map[string]string{"version": "2"}}))
	_, err := operator.Logical().Write("transit/keys/mcp-credentials", nil)
	check(err)

	_, here, _, _ := runtime.Caller(0)
	policy, err := os.ReadFile(filepath.Join(here, "../../../deploy/openbao-policy.hcl"))
	check(err)
	check(operator.Sys().PutPolicy("mcp-broker", string(policy)))
	token, err := operator.Auth().Token().CreateOrphan(&api.TokenCreateRequest{Policies: []string{"mcp-broker"}, Period: "768h"})
	check(err)
	vault := Vault{operator, filepath.Join(t.TempDir(), "openbao-token")}
	check(os.WriteFile(vault.TokenFile, []byte(token.Auth.ClientToken+"\n"), 0o600))
	return vault
}
