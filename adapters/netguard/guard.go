// Package netguard keeps connections to addresses that a user chose away from the daemon's own machine and network.
package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

// The errors of a guard wrap one of these when the address, and not the network, is the cause.
var (
	ErrRefused = errors.New("the address is refused")
	ErrOutside = errors.New("the address lies outside the permitted networks")
)

const dialTimeout = 10 * time.Second

// Guard refuses a host of which any address is loopback, link-local, unspecified, multicast or
// cloud metadata, in its IPv4-mapped, NAT64 and 6to4 forms too. The zero Guard is ready to use.
type Guard struct {
	RefusePrivate bool           // private ranges are refused as well
	Allow         []netip.Prefix // loopback, link-local and private ranges that pass all the same
	Only          []netip.Prefix // unless it is nil, an address that passes must also lie in one of these

	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)         // nil for the system's resolver
	Dial    func(ctx context.Context, network, address string) (net.Conn, error) // nil for a net.Dialer; it is given no name, only a checked address
}

// Check returns the addresses of a host, which is a name or an address, if every one of them passes.
func (g Guard) Check(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := g.lookUp(ctx, host)
	if err != nil {
		return nil, err
	}
	if len(addresses) == 0 {
		return nil, fmt.Errorf("%s has no address", host)
	}
	for _, address := range addresses {
		if kind := g.objection(address); kind != "" {
			return nil, fmt.Errorf("%w: %s has %s address", ErrRefused, host, kind)
		}
	}
	for _, address := range addresses {
		if g.Only != nil && !within(g.Only, address.WithZone("").Unmap()) {
			return nil, fmt.Errorf("%w: %s", ErrOutside, host)
		}
	}
	return addresses, nil
}

func (g Guard) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	if g.Resolve != nil {
		return g.Resolve(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

// ParseURL accepts an http or https URL with a host and no user name. Its errors never quote the URL, which may be a credential.
func ParseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	switch {
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return nil, errors.New("the URL must begin with http:// or https:// and a host")
	case parsed.User != nil:
		return nil, errors.New("the URL may not hold a user name or password")
	}
	return parsed, nil
}

// DialContext connects to the very addresses that it checked, so a name cannot change its answer in between.
func (g Guard) DialContext(ctx context.Context, network, hostAndPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return nil, err
	}
	addresses, err := g.Check(ctx, host)
	if err != nil {
		return nil, err
	}
	dial := g.Dial
	if dial == nil {
		dial = (&net.Dialer{Timeout: dialTimeout / time.Duration(min(len(addresses), 4))}).DialContext
	}
	var failures []error
	for _, address := range addresses {
		conn, err := dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port))
		if err == nil {
			return conn, nil
		}
		if failures = append(failures, err); ctx.Err() != nil {
			break
		}
	}
	return nil, errors.Join(failures...)
}

// Transport dials through the guard and obeys no proxy variable. The caller may set its TLS configuration and limits.
func (g Guard) Transport() *http.Transport {
	return &http.Transport{DialContext: g.DialContext, TLSHandshakeTimeout: dialTimeout, IdleConnTimeout: 90 * time.Second, ForceAttemptHTTP2: true}
}

// Client hands a redirect back as the answer instead of following it.
func Client(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}
