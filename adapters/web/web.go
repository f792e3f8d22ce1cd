// Package web serves the user interface. Its source is in src, and `npm run build` writes dist.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed all:dist
var built embed.FS

// policy lets the page load its own files and call its own origin, and lets no string become markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; img-src 'self' data:; " +
	"media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Serves reports whether a GET is for the UI. Every view has its own URL, so a browser gets the page at any path outside the API.
func Serves(path, accept string) bool {
	return path == "/" || isAsset("/", path) || strings.Contains(accept, "text/html") && !strings.HasPrefix(path, "/v1/")
}

func isAsset(base, path string) bool {
	info, err := fs.Stat(built, "dist"+path)
	return strings.HasPrefix(path, base+"assets/") && err == nil && !info.IsDir()
}

// Handler answers the requests that Serves admits.
func Handler() http.Handler { return handler("/") }

// Portal serves the gateway's portal: its files under /portal/assets/, and its page at any other path.
func Portal() http.Handler { return handler("/portal/") }

func handler(base string) http.Handler {
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, caching := base+"index.html", "no-cache"
		if isAsset(base, r.URL.Path) {
			name, caching = r.URL.Path, "public, max-age=31536000, immutable" // its name holds its hash
		}
		w.Header().Set("Cache-Control", caching)
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		r.URL.Path = "/" // ServeFileFS would redirect or refuse some paths that are only a view's
		http.ServeFileFS(w, r, built, "dist"+name)
	}))
}
