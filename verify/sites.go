package verify

import (
	"bytes"
	"context"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"forge/verify/internal/browser"
	"forge/verify/internal/pages"
	"forge/verify/internal/probe"
	"forge/workspaces"
)

// This file has the two things that answer the browser: files, and a running service.

// files serves a folder as one of its pages sees it. What is no file goes to the service, if there is one.
func files(folder workspaces.Folder, page string, isBuilt bool, service browser.Site) browser.Site {
	const maxAssetBytes = 64 << 20
	return func(request *http.Request) (*http.Response, error) {
		name := pages.Resolve(page, request.URL.Path, folder.Has)
		if _, rest, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/"); isBuilt && name == "" && path.Ext(rest) != "" {
			name = pages.Resolve(page, rest, folder.Has) // it was built to be served under a base path
		}
		if request.URL.Path == "/"+page {
			name = page
		} else if name == "" && service != nil {
			return service(request)
		}
		response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}}
		data, err := folder.Read(name, maxAssetBytes)
		if err != nil {
			response.StatusCode, data = http.StatusNotFound, []byte("not found")
		} else if kind := mime.TypeByExtension(path.Ext(name)); kind != "" {
			response.Header.Set("Content-Type", kind)
		}
		response.Body = io.NopCloser(bytes.NewReader(data))
		return response, nil
	}
}

func proxy(target probe.Target) browser.Site {
	transport := &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return target.Dial(ctx) },
		DisableKeepAlives: true, ResponseHeaderTimeout: 15 * time.Second,
	}
	return transport.RoundTrip
}

// sight is what a service has at an address.
type sight int

const (
	somethingElse sight = iota
	nothing
	aPage // or a fault in making one
)

func look(ctx context.Context, service browser.Site, address string) sight {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, browser.Origin+address, nil)
	if err != nil {
		return somethingElse
	}
	request.Header.Set("Accept", "text/html")
	response, err := service(request)
	if err != nil {
		return somethingElse
	}
	defer response.Body.Close()
	isHTML := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	var start []byte
	if isHTML { // a stream of events would not end
		start, _ = io.ReadAll(io.LimitReader(response.Body, 512))
	}
	isDocument := bytes.Contains(bytes.ToLower(start), []byte("<html")) || bytes.Contains(bytes.ToLower(start), []byte("<!doctype html"))
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return nothing
	case status == http.StatusOK && isHTML && (isDocument || address == "/"), status >= http.StatusInternalServerError && isHTML,
		status/100 == 3 && address == "/" && !strings.Contains(response.Header.Get("Location"), "doc"):
		return aPage
	}
	return somethingElse
}

func escapePath(name string) string { return (&url.URL{Path: name}).EscapedPath() }

// resolveAddress returns the path that a link leads to from a page.
func resolveAddress(page, link string) string {
	link, _, _ = strings.Cut(link, "?")
	return (&url.URL{Path: page}).ResolveReference(&url.URL{Path: link}).Path
}
