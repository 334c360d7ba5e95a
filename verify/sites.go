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
func files(folder workspaces.Folder, page string, service browser.Site) browser.Site {
	const maxAssetBytes = 64 << 20
	return func(request *http.Request) (*http.Response, error) {
		name := pages.Resolve(page, request.URL.Path, folder.Has)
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

// servesPage reports whether the service answers an address with a page, or with a fault in making one.
func servesPage(ctx context.Context, service browser.Site, address string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, browser.Origin+address, nil)
	if err != nil {
		return false
	}
	request.Header.Set("Accept", "text/html")
	response, err := service(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	isRedirect := response.StatusCode/100 == 3 && !strings.Contains(response.Header.Get("Location"), "doc")
	return isRedirect || response.StatusCode >= http.StatusInternalServerError ||
		response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
}

func escapePath(name string) string { return (&url.URL{Path: name}).EscapedPath() }

// resolveAddress returns the path that a link leads to from a page.
func resolveAddress(page, link string) string {
	link, _, _ = strings.Cut(link, "?")
	return (&url.URL{Path: page}).ResolveReference(&url.URL{Path: link}).Path
}
