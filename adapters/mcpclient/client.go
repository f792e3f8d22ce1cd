// Package mcpclient carries the gateway's requests to MCP servers, under the address guard and the approved trust.
package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/ports"
)

// Client implements ports.Upstreams.
type Client struct {
	Guard netguard.Guard
	Plain []netip.Prefix // where HTTP may go unencrypted
	Roots *x509.CertPool

	transports sync.Map // by upstream.Endpoint, so that no connection outlives the trust that admitted it
}

// GuardFor returns the guard of a URL, which for plain HTTP is the narrower one.
func (c *Client) GuardFor(target *url.URL) netguard.Guard {
	guard := c.Guard
	if target.Scheme == "http" {
		guard.Only = append([]netip.Prefix{}, c.Plain...)
	}
	return guard
}

// Explain turns the error of a connection into a refusal that quotes no URL.
func Explain(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	switch {
	case errors.Is(err, netguard.ErrRefused):
		return refusal.New(refusal.AddressRefused, "the host has a loopback, link-local, unspecified, multicast or cloud metadata address")
	case errors.Is(err, netguard.ErrOutside):
		return refusal.New(refusal.PlainHTTPNotAllowed, "plain HTTP is only for addresses in plain_http_networks")
	case untrusted:
		return refusal.New(refusal.ServerUnavailable, "the server's certificate does not chain to a trusted root, or does not name its host")
	case unresolved:
		return refusal.New(refusal.ServerUnavailable, "the server's name does not resolve")
	}
	return refusal.New(refusal.ServerUnavailable, "the server cannot be reached, or broke off")
}

// Inspect implements ports.Upstreams.
func (c *Client) Inspect(ctx context.Context, address string) (*upstream.Certificate, error) {
	target, err := netguard.ParseURL(address)
	if err != nil {
		return nil, refusal.New(refusal.InvalidRequest, "%v", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	conn, err := c.GuardFor(target).DialContext(ctx, "tcp", net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), map[string]string{"http": "80", "https": "443"}[target.Scheme])))
	if err != nil {
		return nil, Explain(err)
	}
	defer conn.Close()
	if target.Scheme == "http" {
		return nil, nil
	}
	secured := tls.Client(conn, &tls.Config{ServerName: target.Hostname(), InsecureSkipVerify: true}) // only to look: nothing is sent
	if err := secured.HandshakeContext(ctx); err != nil {
		return nil, refusal.New(refusal.ServerUnavailable, "the server does not complete a TLS handshake")
	}
	return new(c.describe(secured.ConnectionState().PeerCertificates, target.Hostname())), nil
}

func (c *Client) describe(chain []*x509.Certificate, host string) upstream.Certificate {
	leaf, intermediates := chain[0], x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	_, untrusted := leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: c.Roots, Intermediates: intermediates})
	names := append([]string(nil), leaf.DNSNames...)
	for _, address := range leaf.IPAddresses {
		names = append(names, address.String())
	}
	return upstream.Certificate{
		Fingerprint: tool.Digest(leaf.Raw), Subject: leaf.Subject.String(), Issuer: leaf.Issuer.String(), Names: names, NotAfter: leaf.NotAfter.UTC(), CAValid: untrusted == nil,
	}
}

func (c *Client) transport(endpoint upstream.Endpoint, target *url.URL) *http.Transport {
	if known, ok := c.transports.Load(endpoint); ok {
		return known.(*http.Transport)
	}
	transport := c.GuardFor(target).Transport()
	transport.MaxIdleConnsPerHost, transport.MaxResponseHeaderBytes, transport.DisableCompression = 256, 64<<10, true
	// Below the 5 s after which Node and Uvicorn hang up, since a call that meets a closing connection cannot be repeated.
	transport.IdleConnTimeout = 4 * time.Second
	transport.TLSClientConfig = &tls.Config{RootCAs: c.Roots}
	if host := target.Hostname(); endpoint.Trust == upstream.Pinned {
		transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error {
			if tool.Digest(state.PeerCertificates[0].Raw) != endpoint.Pin {
				return &upstream.WrongCertificate{Seen: c.describe(state.PeerCertificates, host)}
			}
			return nil
		}}
	}
	known, _ := c.transports.LoadOrStore(endpoint, transport)
	return known.(*http.Transport)
}

// Send implements ports.Upstreams.
func (c *Client) Send(ctx context.Context, r ports.UpstreamRequest) (ports.UpstreamAnswer, error) {
	// The request has a context of its own, so that a stream's last bytes can be read after the caller has gone.
	own, cancel := context.WithCancel(context.Background())
	request, err := http.NewRequestWithContext(own, r.Method, r.Endpoint.URL, bytes.NewReader(r.Body))
	if err != nil || r.Endpoint.Trust == "" || ctx.Err() != nil {
		cancel()
		return nil, refusal.New(refusal.ServerUnavailable, "the connection is not approved, or the request was given up")
	}
	if r.Path != "" {
		request.URL = &url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: r.Path}
	}
	for _, header := range r.Headers {
		request.Header.Set(header.Name, header.Value)
	}
	a := &answer{cancel: cancel, detach: context.AfterFunc(ctx, cancel)}
	if a.response, err = c.transport(r.Endpoint, request.URL).RoundTrip(request); err != nil { //nolint:bodyclose // the answer closes it
		a.detach()
		cancel()
		if wrong, ok := errors.AsType[*upstream.WrongCertificate](err); ok {
			return nil, wrong
		}
		return nil, Explain(err)
	}
	return a, nil
}
