package forward

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/adapters/retryafter"
)

const (
	attemptTimeout = 30 * time.Second
	maxAnswerBytes = 1 << 20
)

// target is the endpoint. Its URL beyond the host, and its headers, may hold keys.
type target struct {
	base   *url.URL
	header http.Header
	client *http.Client
}

func newTarget(address string, given http.Header, transport http.RoundTripper) (*target, error) {
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return nil, errors.New("the forwarding URL must look like http://HOST:PORT or https://HOST/PATH")
	}
	withoutService := func(path string) string { return strings.TrimSuffix(strings.TrimRight(path, "/"), "/v1/traces") }
	base.Path, base.RawPath = withoutService(base.Path), withoutService(base.RawPath)

	header := http.Header{}
	for name, values := range given {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, errors.New("a forwarding header's name may hold only letters, digits and marks such as '-'")
		}
		for _, text := range values {
			if !httpguts.ValidHeaderFieldValue(text) {
				return nil, errors.New("the forwarding header " + name + " has a line break or another control character in its value")
			}
			header.Add(name, text)
		}
	}
	header.Set("Content-Type", "application/x-protobuf")
	header.Set("Content-Encoding", "gzip")
	if header.Get("User-Agent") == "" {
		header.Set("User-Agent", "mcpd")
	}
	// A redirect would take prompts, and perhaps keys, where the operator did not send them.
	return &target{base, header, netguard.Client(transport)}, nil
}

// answer is what the target said to a request.
type answer struct {
	status     int
	retryAfter time.Duration
	rejected   int // signals, of a request that succeeded
}

func (a answer) isSuccess() bool { return a.status/100 == 2 }

func (a answer) isRetryable() bool {
	return slices.Contains([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, a.status)
}

// post's error may quote the URL: show it only through describe.
func (t *target) post(ctx context.Context, service service, body []byte) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.base.JoinPath(service.path).String(), bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header, request.Host = t.header.Clone(), t.header.Get("Host")
	response, err := t.client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes)) // the status stands, whatever becomes of the body
	wait, _ := retryafter.Of(response.Header)
	a := answer{status: response.StatusCode, retryAfter: min(wait, retryWindow)} // a longer wait would serve nothing
	if a.isSuccess() {
		a.rejected = int(max(0, service.rejected(content, strings.Contains(response.Header.Get("Content-Type"), "json"))))
	}
	return a, nil
}

// describe passes on only the kinds of error that cannot quote the URL or the target's answer.
func describe(err error) string {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Error()
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificate.Error()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer within " + attemptTimeout.String()
	case errors.Is(err, http.ErrSchemeMismatch):
		return "the URL says https, but the target speaks http"
	}
	return "the connection broke, or the answer was not HTTP (is it the port for gRPC?)"
}
