// Package internalclient calls the internal port of another process.
package internalclient

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"
)

const (
	connectTimeout = 5 * time.Second
	// idleConnections spares each of the calls that run at once a handshake.
	idleConnections = 256
)

// Transport asks for the role's certificate at each connection, so that a renewed one needs no restart. It obeys no proxy variable.
func Transport(identify func() (*tls.Config, error)) *http.Transport {
	return &http.Transport{
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     30 * time.Second, // before the other side would close it under a request
		DialTLSContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			config, err := identify()
			if err != nil {
				return nil, err
			}
			return (&tls.Dialer{NetDialer: &net.Dialer{Timeout: connectTimeout}, Config: config}).DialContext(ctx, network, address)
		},
	}
}
