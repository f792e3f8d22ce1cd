package openbao

import (
	"context"
	"errors"
	"time"

	"github.com/openbao/openbao/api/v2"

	"github.com/mcpd/mcpd/domain/credential"
)

const (
	kvMount         = "secret"
	clientSecrets   = "mcp/system-clients/"
	serviceAccounts = "mcp/service-accounts/"
)

// read gives nil for a secret that was never written, or is deleted.
func (s *Store) read(ctx context.Context, path string) (data map[string]any, _ error) {
	err := s.ask(func(client *api.Client) error {
		secret, err := client.KVv2(kvMount).Get(ctx, path)
		if err == nil {
			data = secret.Data
		} else if errors.Is(err, api.ErrSecretNotFound) {
			return nil
		}
		return err
	})
	return data, err
}

// ClientSecret implements ports.ClientSecrets.
func (s *Store) ClientSecret(ctx context.Context, system string) (string, error) {
	data, err := s.read(ctx, clientSecrets+system)
	secret, _ := data["value"].(string)
	return secret, err
}

// SaveClientSecret implements ports.ClientSecrets. Removing one destroys its earlier versions too.
func (s *Store) SaveClientSecret(ctx context.Context, system, secret string) error {
	return s.ask(func(client *api.Client) error {
		if secret == "" {
			return client.KVv2(kvMount).DeleteMetadata(ctx, clientSecrets+system)
		}
		_, err := client.KVv2(kvMount).Put(ctx, clientSecrets+system, map[string]any{"value": secret})
		return err
	})
}

// ServiceAccount implements ports.ServiceAccounts.
func (s *Store) ServiceAccount(ctx context.Context, system string) (credential.Grant, error) {
	data, err := s.read(ctx, serviceAccounts+system)
	return grantOf(data), err
}

// grantOf gives the zero Grant for a key that is damaged.
func grantOf(data map[string]any) (grant credential.Grant) {
	grant.Secret, _ = data["value"].(string)
	if expiry := data["expires_at"]; expiry != nil {
		text, _ := expiry.(string)
		var damaged error
		if grant.ExpiresAt, damaged = time.Parse(time.RFC3339, text); damaged != nil || grant.Secret == "" {
			return credential.Grant{}
		}
	}
	return grant
}
