package keyfiles

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
)

const serviceAccounts = "secret/mcp/service-accounts/"

// ServiceAccounts implements ports.ServiceAccounts.
type ServiceAccounts struct {
	Dir     Dir
	watched sync.Map // by system
}

// ServiceAccount implements ports.ServiceAccounts. A file that is missing or malformed holds no key.
func (s *ServiceAccounts) ServiceAccount(_ context.Context, system string) (credential.Grant, error) {
	current, known := s.watched.Load(system)
	if !known {
		current, _ = s.watched.LoadOrStore(system, watch(s.Dir.Path(serviceAccounts+system), parseServiceAccount))
	}
	grant, _ := current.(func() (credential.Grant, error))()
	return grant, nil
}

func parseServiceAccount(text []byte) (credential.Grant, error) {
	var key struct {
		Value     string    `json:"value"`
		ExpiresAt time.Time `json:"expires_at"`
	}
	err := json.Unmarshal(withoutBOM(text), &key)
	return credential.Grant{Secret: key.Value, ExpiresAt: key.ExpiresAt}, err
}
