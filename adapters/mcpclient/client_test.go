package mcpclient_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/mcpclient"
	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/adapters/oauthclient"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// The resolver and the dialer are fakes, so nothing is connected to.
func TestEveryWayOutPassesTheGuard(t *testing.T) {
	for _, tc := range []struct {
		scheme, addresses string
		want              refusal.Code
	}{
		{"https", "10.2.0.1", refusal.ServerUnavailable},
		{"http", "10.1.0.1", refusal.ServerUnavailable},
		{"http", "10.2.0.1", refusal.PlainHTTPNotAllowed},
		{"http", "10.1.0.1 10.2.0.1", refusal.PlainHTTPNotAllowed},
		{"https", "10.2.0.1 127.0.0.1", refusal.AddressRefused},
		{"http", "fe80::1", refusal.AddressRefused},
	} {
		var dialled []string
		client := &mcpclient.Client{Plain: []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}, Guard: netguard.Guard{
			Resolve: func(context.Context, string) ([]netip.Addr, error) {
				return fx.Map(strings.Fields(tc.addresses), netip.MustParseAddr), nil
			},
			Dial: func(_ context.Context, _, address string) (net.Conn, error) {
				dialled = append(dialled, address)
				return nil, errors.New("no connection")
			},
		}}
		url, oauth := tc.scheme+"://jira.test:7/mcp", oauthclient.Client{Network: client}
		_, inspected := client.Inspect(t.Context(), url)
		_, sent := client.Send(t.Context(), ports.UpstreamRequest{Method: "POST", Endpoint: upstream.Endpoint{URL: url, Trust: upstream.ByCA}})
		_, refreshed := oauth.Refresh(t.Context(), credential.OAuth{TokenURL: url}, "", credential.Grant{Refresh: "r"})
		for _, err := range []error{inspected, sent, refreshed, oauth.Revoke(t.Context(), credential.OAuth{RevokeURL: url}, "", credential.Grant{})} {
			fx.Equal(t, tc.scheme+" to "+tc.addresses, refusal.From(err).Code, tc.want)
		}
		if passes := tc.want == refusal.ServerUnavailable; passes != (dialled != nil) || passes && dialled[0] != tc.addresses+":7" {
			t.Errorf("%v: dialled %v", tc, dialled)
		}
	}
}

func TestAnswersAsServersWriteThem(t *testing.T) {
	const stream = "text/event-stream; charset=utf-8"
	for name, tc := range map[string]struct{ kind, body, want string }{
		"JSON":                        {"application/json", ` {"a": 1}` + "\n", `{"a":1} end`},
		"nothing":                     {"application/json", "", "end"},
		"a page":                      {"text/html", "<h1>", "bad"},
		"events":                      {stream, "event: message\r\ndata: 1\r\n\r\ndata:2\n\n", "1 2 end"},
		"comments and an empty event": {stream, ": hello\n\nid: 7\ndata: \n\ndata: 1\n\n", "1 end"},
		"events of another type":      {stream, "event: ping\ndata: alive\n\ndata: 1\n\ndata: 2\nevent:ping\n\n", "1 end"},
		"a byte order mark":           {stream, "\uFEFFdata: 1\n\n", "1 end"},
		"data on several lines":       {stream, "data: [1,\ndata: 2]\n\n", "[1,2] end"},
		"an event that is cut off":    {stream, "data: 1\n\ndata: [", "1 bad"},
		"a body over the limit":       {"application/json", strings.Repeat(" ", 16<<20) + "1", "bad"},
		"an event over the limit":     {stream, "data: 1" + strings.Repeat(" ", 16<<20) + "\n\n", "bad"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", tc.kind)
			_, _ = io.WriteString(w, tc.body)
		}))
		client := &mcpclient.Client{Guard: netguard.Guard{Allow: netguard.Loopback}, Plain: netguard.Loopback}
		answer, err := client.Send(t.Context(), ports.UpstreamRequest{Method: "POST", Endpoint: upstream.Endpoint{URL: server.URL, Trust: upstream.Plain}})
		fx.NoError(t, err)
		var got []byte
		document, err := answer.Next()
		for ; err == nil; document, err = answer.Next() {
			got = append(value.Append(got, document), ' ')
		}
		fx.Equal(t, name, string(got)+map[bool]string{true: "end", false: "bad"}[errors.Is(err, io.EOF)], tc.want)
		answer.Close()
		server.Close()
	}
}
