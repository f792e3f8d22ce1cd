package e2e

import (
	"regexp"
	"testing"
)

func TestTheUIIsServedWithNoKeyAndNeverInPlaceOfTheAPI(t *testing.T) {
	t.Parallel()
	d := start(t, "--read-key=read-key-0123456789abcdef")
	browser := []string{"Accept", "text/html,*/*"}

	index := d.call("GET", "/", nil, browser...).want(200)
	wantText(t, index.header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	wantText(t, index.header.Get("Cache-Control"), "no-cache")
	for _, view := range []string{"/traces/" + traceID(1), "/index.html", "/assets/", "/assets/../../go.mod"} {
		if page := d.call("GET", view, nil, browser...).want(200); string(page.body) != string(index.body) {
			t.Errorf("%s is not the page: %.80s", view, page.body)
		}
	}

	files := regexp.MustCompile(`/assets/[^"]+`).FindAllString(string(index.body), -1)
	if len(files) == 0 {
		t.Fatalf("the page names no file: %s", index.body)
	}
	for _, file := range files {
		wantText(t, d.call("GET", file, nil).want(200).header.Get("Cache-Control"), "immutable")
	}

	d.call("GET", "/assets/gone.js", nil).want(404)
	d.call("GET", "/v1/api/traces", nil, browser...).want(401)
	d.call("GET", "/v1/api/nothing", nil, browser...).want(404)
	wantText(t, string(d.call("GET", "/metrics", nil, browser...).want(200).body), "mcpd_http_requests_total")
}
