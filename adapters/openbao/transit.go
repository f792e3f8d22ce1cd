package openbao

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"

	"github.com/openbao/openbao/api/v2"

	"github.com/mcpd/mcpd/ports"
)

const transitKey = "mcp-credentials"

// Seal implements ports.Cipher. The purpose is the AEAD's associated data.
func (s *Store) Seal(ctx context.Context, plain []byte, purpose string) ([]byte, error) {
	sealed, err := s.transit(ctx, "encrypt", purpose, "plaintext", base64.StdEncoding.EncodeToString(plain), "ciphertext")
	return []byte(sealed), err
}

// Open implements ports.Cipher.
func (s *Store) Open(ctx context.Context, sealed []byte, purpose string) ([]byte, error) {
	plain, err := s.transit(ctx, "decrypt", purpose, "ciphertext", string(sealed), "plaintext")
	if refused, ok := errors.AsType[*statusError](err); ok && refused.status == http.StatusBadRequest {
		return nil, ports.ErrUnreadable
	}
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(plain)
}

func (s *Store) transit(ctx context.Context, operation, purpose, from, input, to string) (output string, _ error) {
	err := s.ask(func(client *api.Client) error {
		answer, err := client.Logical().WriteWithContext(ctx, "transit/"+operation+"/"+transitKey, map[string]any{
			from: input, "associated_data": base64.StdEncoding.EncodeToString([]byte(purpose)),
		})
		if err != nil {
			return err
		}
		var given bool
		if answer != nil {
			output, given = answer.Data[to].(string)
		}
		if !given {
			return fmt.Errorf("its answer holds no %s", to)
		}
		return nil
	})
	return output, err
}
