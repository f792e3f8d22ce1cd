package forward

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

func TestEachKindGoesToItsPathWithTheHeaders(t *testing.T) {
	for given, want := range map[string]string{
		"":                    "/v1/logs /v1/metrics /v1/traces",
		"/":                   "/v1/logs /v1/metrics /v1/traces",
		"/v1/traces/":         "/v1/logs /v1/metrics /v1/traces",
		"/a%2Fb/v1/traces?k=": "/a%2Fb/v1/logs?k= /a%2Fb/v1/metrics?k= /a%2Fb/v1/traces?k=",
	} {
		t.Run(given, func(t *testing.T) {
			paths := make(chan string, 3)
			server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				name, password, _ := r.BasicAuth()
				got := []string{name, password, r.Header.Get("X-Key"), r.Header.Get("Content-Type"), r.Header.Get("Content-Encoding")}
				if !slices.Equal(got, []string{"me", "pw", "k1", "application/x-protobuf", "gzip"}) || len(receive(r).signals) != 1 {
					t.Errorf("the headers were %v", r.Header)
				}
				paths <- r.RequestURI
			}))
			defer server.Close()
			counts := &meter{counts: outcomes{}}
			f := must(New(Config{URL: strings.Replace(server.URL, "//", "//me:pw@", 1) + given, Header: http.Header{"x-key": {"k1"}}, Meter: counts}))
			f.Forward(shop, stored(spanOf(1), &signal.Log{}, &signal.Metric{Name: "load", Value: value.Int(1)}))
			must(0, f.Close(t.Context()))
			counts.want(t, outcomes{ports.Forwarded: 3})
			if got := strings.Join(slices.Sorted(slices.Values([]string{<-paths, <-paths, <-paths})), " "); got != want {
				t.Errorf("the paths were %s, want %s", got, want)
			}
		})
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/elsewhere" {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}
	}))
	defer server.Close()
	counts := &meter{counts: outcomes{}}
	f := must(New(Config{URL: server.URL, Meter: counts}))
	f.Forward(shop, stored(spanOf(1)))
	must(0, f.Close(t.Context()))
	counts.want(t, outcomes{ports.DroppedRefused: 1})
}

func TestABadConfigIsRefusedWithoutBeingQuoted(t *testing.T) {
	for name, config := range map[string]Config{
		"no URL":              {},
		"no scheme":           {URL: "127.0.0.1:1/hidden"},
		"another scheme":      {URL: "grpc://me:hidden@127.0.0.1:1"},
		"no host":             {URL: "http:///hidden"},
		"a bad escape":        {URL: "http://127.0.0.1:1/hidden%zz"},
		"a value as the name": {URL: "http://127.0.0.1:1", Header: http.Header{"Bearer hidden": {""}}},
		"a line break":        {URL: "http://127.0.0.1:1", Header: http.Header{"X-Key": {"hidden\n"}}},
	} {
		if _, err := New(config); err == nil || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}
