package keyfiles

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
)

// ServiceAccount implements ports.ServiceAccounts.
func (d Dir) ServiceAccount(_ context.Context, system string) (grant credential.Grant, _ error) {
	var key struct {
		Value     string    `json:"value"`
		ExpiresAt time.Time `json:"expires_at"`
	}
	if text, err := os.ReadFile(d.Path("secret/mcp/service-accounts/" + system)); err == nil && json.Unmarshal(withoutBOM(text), &key) == nil {
		grant = credential.Grant{Secret: key.Value, ExpiresAt: key.ExpiresAt}
	}
	return grant, nil
}
