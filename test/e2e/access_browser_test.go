package e2e

import (
	"strings"
	"testing"
)

const foreignOrigin = "https://elsewhere.example"

func TestPreflightsNeedNoKeyAndAnswersAllowAnyOrigin(t *testing.T) {
	t.Parallel()
	d := startTenants(t)
	for _, op := range accessOperations(t) {
		address := accessSample(1).address(op, nil)
		preflight := d.call("OPTIONS", address, nil,
			"Origin", foreignOrigin, "Access-Control-Request-Method", op.Method, "Access-Control-Request-Headers", "authorization").want(204).header
		// A browser does not take * to cover Authorization.
		if preflight.Get("Access-Control-Allow-Origin") != "*" || !strings.Contains(preflight.Get("Access-Control-Allow-Methods"), op.Method) ||
			!strings.Contains(preflight.Get("Access-Control-Allow-Headers"), "Authorization") {
			t.Errorf("the preflight of %s: %v", op.ID, preflight)
		}
		body, mediaType := accessSample(1).body(t, op)
		for _, key := range []string{"", tenantKey("top", op.Scope)} {
			got := d.call(op.Method, address, body, "Origin", foreignOrigin, "X-Mcpd-Key", key, "Content-Type", mediaType)
			if got.header.Get("Access-Control-Allow-Origin") != "*" || got.header.Get("Access-Control-Allow-Credentials") != "" || key != "" && got.status == 401 {
				t.Errorf("%s with the key %q: %d %v", op.ID, key, got.status, got.header)
			}
		}
	}
}

func TestAKeylessDaemonServesOtherSitesOnlyIngestAndProbes(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(accessSample(1).batch())
	for _, op := range accessOperations(t) {
		body, mediaType := accessSample(1).body(t, op)
		for _, page := range [][]string{{"Origin", foreignOrigin}, {"Host", "rebound.example"}} {
			got := d.call(op.Method, accessSample(1).address(op, nil), body, append(page, "Content-Type", mediaType, "X-Mcpd-Key", "made-up")...)
			if op.Scope == "none" || op.Scope == "ingest" {
				got.want(200)
			} else if got.status != 401 || !strings.Contains(string(got.body), "--allow-origin") {
				t.Errorf("%s with %q: %d %.200s", op.ID, page, got.status, got.body)
			}
		}
	}
	if result := d.call("POST", "/v1/ingest", accessSample(2).batch(), "Origin", foreignOrigin).want(200).json(); result["rejected_count"] != 3.0 {
		t.Errorf("a score, feedback and a note need the write scope, also within a batch: %v", result)
	}
}

func TestWhichPagesAKeylessDaemonServes(t *testing.T) {
	t.Parallel()
	// A page is an Origin and a Host, either of which may be left out.
	type page [2]string
	foreign := []page{{foreignOrigin}, {"", "rebound.example:4318"}}
	for name, c := range map[string]struct {
		flag            string
		served, refused []page
	}{
		"by default": {
			"--project=default",
			[]page{
				{}, {"http://localhost:5173"}, {"https://127.0.0.9"}, {"http://[::1]:3000"},
				{"", "localhost"}, {"", "LOCALHOST:4318"}, {"", "[::1]:4318"}, {"http://192.0.2.7:4318", "192.0.2.7:4318"},
			},
			append([]page{
				{"null"}, {"http://localhost.example"}, {"http://127.0.0.1.example"}, {"http://192.0.2.7"}, {"http://192.0.2.7:80", "192.0.2.7:4318"},
				{"http://rebound.example:4318", "rebound.example:4318"}, {"http://localhost", "rebound.example"}, {"", "localhost.example"},
			}, foreign...),
		},
		"allowed sites": {
			"--allow-origin=https://Tools.example/,http://laptop.example:4318,https://port.example:443",
			[]page{{"https://tools.example"}, {"http://laptop.example:4318", "laptop.example:4318"}, {"", "laptop.example:4318"}, {"https://port.example"}},
			append([]page{{"http://tools.example"}, {"https://tools.example:8443"}, {"https://my.tools.example"}, {foreignOrigin, "laptop.example:4318"}}, foreign...),
		},
		"any site":           {"--allow-origin=*", foreign, nil},
		"a trusted proxy":    {"--trusted-proxy-cidr=127.0.0.1/32", foreign, nil},
		"an untrusted proxy": {"--trusted-proxy-cidr=192.0.2.0/24", nil, foreign},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := start(t, c.flag)
			for want, pages := range map[int][]page{200: c.served, 401: c.refused} {
				for _, p := range pages {
					got := d.call("GET", "/v1/api/spans", nil, "Origin", p[0], "Host", p[1], "X-Forwarded-For", "192.0.2.7", "X-Forwarded-Host", "localhost")
					if got.status != want {
						t.Errorf("Origin %q, Host %q: status %d, want %d", p[0], p[1], got.status, want)
					}
				}
			}
		})
	}
}
