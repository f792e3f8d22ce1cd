package netguard_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/netguard"
)

var errNotDialled = errors.New("the test's dialer connects to nothing")

// network answers each look-up with the next list of addresses, and notes what is dialled without connecting.
type network struct {
	answers []string
	dialled []string
}

func (n *network) under(g netguard.Guard) netguard.Guard {
	g.Resolve = func(context.Context, string) (addresses []netip.Addr, _ error) {
		for text := range strings.FieldsSeq(n.answers[0]) {
			addresses = append(addresses, netip.MustParseAddr(text))
		}
		n.answers = n.answers[1:]
		return addresses, nil
	}
	g.Dial = func(_ context.Context, _, address string) (net.Conn, error) {
		n.dialled = append(n.dialled, address)
		return nil, errNotDialled
	}
	return g
}

func TestWhichAddressesPass(t *testing.T) {
	const (
		never = "169.254.169.254 fd00:ec2::254 100.100.100.200 168.63.129.16 192.0.0.192 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe " +
			"64:ff9b:1::a9fe:a9fe 2002:a9fe:a9fe::1 0.0.0.0 0.1.2.3 :: ::ffff:0.0.0.0 224.0.0.1 ff02::1 255.255.255.255"
		loopback  = "127.0.0.1 127.8.9.1 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1"
		linkLocal = "169.254.1.1 fe80::1 fe80::1%eth0"
		private   = "10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 fd12::1 ::ffff:10.1.2.3 64:ff9b::a01:203"
		public    = "203.0.113.7 2001:db8::1 64:ff9b::cb00:7107"
	)
	for name, tc := range map[string]struct {
		guard  netguard.Guard
		passes []string
	}{
		"by default":            {netguard.Guard{}, []string{private, public}},
		"with no private range": {netguard.Guard{RefusePrivate: true}, []string{public}},
		"with loopback allowed": {netguard.Guard{Allow: netguard.Loopback}, []string{loopback, private, public}},
		"with all allowed":      {netguard.Guard{RefusePrivate: true, Allow: []netip.Prefix{netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("::/0")}}, []string{loopback, linkLocal, private, public}},
	} {
		for _, group := range []string{never, loopback, linkLocal, private, public} {
			for address := range strings.FieldsSeq(group) {
				for _, host := range []string{"server.test", address} {
					n := &network{answers: []string{address}}
					_, err := n.under(tc.guard).DialContext(t.Context(), "tcp", net.JoinHostPort(host, "443"))
					want := slices.Contains(tc.passes, group)
					if errors.Is(err, netguard.ErrRefused) == want || (len(n.dialled) == 1) != want {
						t.Errorf("%s, %s as %s: %v, dialled %v", name, address, host, err, n.dialled)
					}
				}
			}
		}
	}
}

func TestOneRefusedAddressRefusesTheHost(t *testing.T) {
	n := &network{answers: []string{"203.0.113.7 127.0.0.1"}}
	if _, err := n.under(netguard.Guard{}).DialContext(t.Context(), "tcp", "server.test:80"); !errors.Is(err, netguard.ErrRefused) || n.dialled != nil {
		t.Errorf("%v, dialled %v", err, n.dialled)
	}
}

func TestTheCheckedAddressesAreDialledAndCheckedAgainNextTime(t *testing.T) {
	n := &network{answers: []string{"203.0.113.7 2001:db8::1", "127.0.0.1"}}
	guard := n.under(netguard.Guard{})
	_, first := guard.DialContext(t.Context(), "tcp", "server.test:80")
	_, second := guard.DialContext(t.Context(), "tcp", "server.test:80")
	if !errors.Is(first, errNotDialled) || !errors.Is(second, netguard.ErrRefused) || !slices.Equal(n.dialled, []string{"203.0.113.7:80", "[2001:db8::1]:80"}) {
		t.Errorf("%v, then %v; dialled %v", first, second, n.dialled)
	}
}

func TestOnlyNarrowsWhatPasses(t *testing.T) {
	only := []netip.Prefix{netip.MustParsePrefix("172.18.0.0/16"), netip.MustParsePrefix("127.0.0.0/8")}
	for addresses, want := range map[string]error{"172.18.0.5": nil, "172.18.0.5 10.0.0.1": netguard.ErrOutside, "127.0.0.1": netguard.ErrRefused} {
		n := &network{answers: []string{addresses}}
		if _, err := n.under(netguard.Guard{Only: only}).Check(t.Context(), "server.test"); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", addresses, err, want)
		}
	}
}

func TestTheClientFollowsNoRedirect(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusFound))
	defer server.Close()
	answer, err := netguard.Client(netguard.Guard{Allow: netguard.Loopback}.Transport()).Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusFound {
		t.Errorf("status %d", answer.StatusCode)
	}
}

func TestParseURL(t *testing.T) {
	for text, ok := range map[string]bool{
		"https://server.test/hook?key=s3cret": true, "http://[2001:db8::1]:8080": true,
		"https://ann:s3cret@server.test": false, "ftp://server.test/s3cret": false, "server.test/s3cret": false, "https://": false, "http://a b/s3cret": false,
	} {
		if _, err := netguard.ParseURL(text); (err == nil) != ok || err != nil && strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
