package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/fault"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// The guard's dialer leads only to the test's own server, whatever address it is given.
func senderTo(t *testing.T, handler http.HandlerFunc, resolves *string, allowed ...netip.Prefix) (_ *Sender, dialled *[]string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	dialled = new([]string)
	return New(netguard.Guard{
		RefusePrivate: true, Allow: allowed,
		Resolve: func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr(*resolves)}, nil
		},
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			*dialled = append(*dialled, address)
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	}, func() time.Time { return time.Unix(1772359200, 0) }), dialled
}

const address = "http://hooks.test/T0/private-path"

var (
	monitor = alert.Alert{ID: "m", Name: "<!channel>", Monitor: &alert.Monitor{}, Webhook: alert.Webhook{URL: address, Secret: "shared"}}
	notice  = alert.Notice{ID: "n", Firing: true, Text: "Firing: <!channel> & all", Value: 2, Threshold: 1, At: time.Unix(0, 0).UTC()}
)

func TestANoticeIsSignedAndReadableBySlack(t *testing.T) {
	var body []byte
	var header http.Header
	sender, _ := senderTo(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ = io.ReadAll(r.Body)
		header = r.Header
	}, new("10.1.2.3"), netip.MustParsePrefix("10.1.0.0/16"))
	fx.NoError(t, sender.Send(t.Context(), fx.Project("acme"), monitor, notice))

	mac := hmac.New(sha256.New, []byte("shared"))
	mac.Write([]byte("1772359200." + string(body)))
	fx.Equal(t, "the signature", header.Get("X-Mcpd-Timestamp")+" "+header.Get("X-Mcpd-Signature"), fmt.Sprintf("1772359200 sha256=%x", mac.Sum(nil)))
	fx.Equal(t, "the body", fx.JSON(string(body)), fx.JSON(`{"text":"Firing: &lt;!channel&gt; &amp; all","notice_id":"n","state":"firing",
		"type":"monitor","id":"m","name":"<!channel>","project":"acme","value":2,"threshold":1,"at":"1970-01-01T00:00:00Z"}`))
}

func TestTheAddressThatIsDialledIsChecked(t *testing.T) {
	resolves := "10.1.2.3"
	sender, dialled := senderTo(t, func(http.ResponseWriter, *http.Request) {}, &resolves, netip.MustParsePrefix("10.1.0.0/16"))
	fx.NoError(t, sender.Check(t.Context(), address))
	for _, resolves = range []string{"127.0.0.1", "::1", "169.254.1.1", "10.2.0.1", "192.168.0.1"} {
		early, late := sender.Check(t.Context(), address), sender.Send(t.Context(), fx.Project("acme"), monitor, notice)
		if !fault.Is(early, fault.Invalid) || !errors.Is(late, netguard.ErrRefused) || len(*dialled) > 0 || strings.Contains(fmt.Sprint(early, late), "private-path") {
			t.Errorf("%s: %v, then %v; dialled %v", resolves, early, late, *dialled)
		}
	}
}

func TestARedirectIsAFailure(t *testing.T) {
	requests := 0
	sender, _ := senderTo(t, func(w http.ResponseWriter, r *http.Request) {
		requests++
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}, new("10.1.2.3"), netip.MustParsePrefix("10.1.0.0/16"))
	if err := sender.Send(t.Context(), fx.Project("acme"), monitor, notice); fmt.Sprint(err) != "the webhook answered 307" || requests != 1 {
		t.Errorf("error %v after %d requests", err, requests)
	}
}
