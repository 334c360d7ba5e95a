// Package dashboard holds the operators' web page. Its files are the same for every caller and hold no data: the page
// reads all of that from the API.
package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"time"
)

//go:embed web
var web embed.FS

// policy lets the page load its own files and call its own API. Screenshots are blobs, because fetching one takes a key.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"form-action 'none'; frame-ancestors 'none'; base-uri 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes are fixed here because the system's table can be wrong, and a browser runs no module of another type.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Find returns the handler of the file at a request's path, or nil if the dashboard has none there.
// Unless needsKey is set, the page does not ask for one.
func Find(address string, needsKey bool) http.Handler {
	name := "web" + address
	if address == "/" {
		name += "index.html"
	}
	content, err := fs.ReadFile(web, name)
	if err != nil {
		return nil
	}
	if path.Ext(name) == ".html" && !needsKey {
		content = bytes.Replace(content, []byte(`data-access="key"`), []byte(`data-access="open"`), 1)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Type", contentTypes[path.Ext(name)])
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}
