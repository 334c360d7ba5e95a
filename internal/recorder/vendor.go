package recorder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

const (
	openAIName    = "openai"
	anthropicName = "anthropic"
)

type object = map[string]any

// vendor is an upstream.
type vendor struct {
	name string
	// base ends in the API's version, or in what a compatible server has in its place.
	base *url.URL
}

func newVendor(name, address string) (*vendor, error) {
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery != "" {
		// The address is not repeated, as it may hold a key.
		return nil, fmt.Errorf("the %s upstream must be an http or https URL with no user and no query", name)
	}
	if base.Path == "" || name == anthropicName && !strings.HasSuffix(base.Path, "/v1") {
		base.Path, base.RawPath = base.Path+"/v1", base.EscapedPath()+"/v1"
	}
	return &vendor{name: name, base: base}, nil
}

func (p *proxy) vendorOf(r *http.Request) *vendor {
	if r.Header.Get("Anthropic-Version") != "" {
		return p.anthropic
	}
	return p.openAI
}

// route is the request's path without the version, which a client's base URL may leave out or make it repeat.
func route(r *http.Request) string {
	path := r.URL.EscapedPath()
	for strings.HasPrefix(path, "/v1/") {
		path = path[len("/v1"):]
	}
	return path
}

// target is where the request goes.
func (v *vendor) target(r *http.Request) *url.URL {
	target, root, path := *v.base, v.base.EscapedPath(), route(r)
	if v.name == anthropicName && path == r.URL.EscapedPath() && !strings.HasPrefix(path, messagesRoute) {
		root = strings.TrimSuffix(root, "/v1") // Anthropic has routes outside its version
	}
	target.RawPath, target.RawQuery = root+path, r.URL.RawQuery
	target.Path, _ = url.PathUnescape(target.RawPath) // both halves were escaped by package url
	return &target
}

// writeError answers in the shape that the vendor's clients read.
func (v *vendor) writeError(w http.ResponseWriter, status int, message string) {
	kinds := map[int]string{http.StatusBadRequest: "invalid_request_error", http.StatusForbidden: "permission_error"}
	detail := object{"type": cmp.Or(kinds[status], "api_error"), "message": "forge: " + message}
	body := object{"error": detail}
	if v.name == anthropicName {
		body["type"] = "error"
	} else {
		detail["param"], detail["code"] = nil, nil
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has left
}
