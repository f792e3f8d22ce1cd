// Package openbao keeps the broker's secrets in OpenBao: Transit encrypts users' credentials, and KV holds systems' keys.
package openbao

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/openbao/openbao/api/v2"
)

const (
	// patience bounds each request, so that a server that hangs gets calls refused and not piled up.
	patience = 5 * time.Second
	// idleConnections spares each of the calls that run at once a handshake.
	idleConnections = 64
)

// Store implements ports.Cipher, ports.ClientSecrets and ports.ServiceAccounts.
type Store struct {
	client    *api.Client
	tokenFile string
}

// Open makes no request, since a sealed server is an outage like any other and no reason not to start.
func Open(address, tokenFile string) (*Store, error) {
	config := api.NewConfig() // which, unlike the default one, obeys no BAO_ or VAULT_ variable
	config.Address, config.Timeout, config.MaxRetries = address, patience, 0
	transport := config.HttpClient.Transport.(*http.Transport)
	transport.Proxy, transport.MaxIdleConnsPerHost = nil, idleConnections
	client, err := api.NewClient(config)
	if err != nil {
		return nil, err
	}
	s := &Store{client, tokenFile}
	return s, s.readToken()
}

// readToken comes before each request, since an agent may replace the token at any time.
func (s *Store) readToken() error {
	text, err := os.ReadFile(s.tokenFile)
	if err != nil {
		return err
	}
	words := strings.Fields(strings.TrimPrefix(string(text), "\ufeff"))
	if len(words) != 1 {
		return fmt.Errorf("%s must hold a token and nothing else", s.tokenFile)
	}
	s.client.SetToken(words[0])
	return nil
}

// ask makes one request. Its error names the service, on one line.
func (s *Store) ask(request func(*api.Client) error) error {
	err := s.readToken()
	if err == nil {
		err = request(s.client)
	}
	if refused, ok := errors.AsType[*api.ResponseError](err); ok {
		if refused.RawError { // the page of some proxy, which might quote the request
			refused.Errors = nil
		}
		return &statusError{refused.StatusCode, refused.URL, strings.Join(strings.Fields(strings.Join(refused.Errors, "; ")), " ")}
	}
	if err != nil {
		return fmt.Errorf("using OpenBao: %w", err)
	}
	return nil
}

type statusError struct {
	status      int
	url, reason string
}

func (e *statusError) Error() string {
	return fmt.Sprintf("OpenBao answered %d to %s: %s", e.status, e.url, e.reason)
}
