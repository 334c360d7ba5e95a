package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"forge/internal/task"
)

const keyHeader = "X-API-Key"

// proxyHeaders mark a request that came through a proxy.
var proxyHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"}

// admit lets a request through if it has a key. A Forge with no key serves only this machine.
func (s *server) admit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		switch {
		case s.Open:
		case len(s.Keys) == 0:
			if err := s.requireLocal(request); err != nil {
				return err
			}
		case needsKey(request) && s.keyOf(request) == "":
			if len(offeredKeys(request)) > 0 {
				if err := s.failLogin(c); err != nil {
					return err
				}
			}
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
			return task.Errorf(task.Unauthorized, "the API key is missing or wrong; send it as %s or Authorization: Bearer", keyHeader)
		}
		return next(c)
	}
}

func needsKey(request *http.Request) bool {
	if request.URL.Path == "/metrics" {
		return slices.ContainsFunc(proxyHeaders, func(name string) bool { return len(request.Header.Values(name)) > 0 })
	}
	return !slices.Contains(keylessPaths, request.URL.Path)
}

func offeredKeys(request *http.Request) []string {
	offered := []string{request.Header.Get(keyHeader)}
	if scheme, token, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		offered = append(offered, strings.TrimSpace(token))
	}
	if strings.HasPrefix(request.URL.Path, socketPath) { // a browser's WebSocket can set no header
		offered = append(offered, request.URL.Query().Get("api_key"))
	}
	return slices.DeleteFunc(offered, func(key string) bool { return key == "" })
}

// keyOf returns the valid key that a request has, or "". It compares digests in constant time, so that neither a key's
// bytes nor its length show in the timing.
func (s *server) keyOf(request *http.Request) (valid string) {
	for _, offer := range offeredKeys(request) {
		got := sha256.Sum256([]byte(offer))
		for _, key := range s.Keys {
			if want := sha256.Sum256([]byte(key)); subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
				valid = key
			}
		}
	}
	return valid
}

// requireLocal keeps web pages from using a keyless Forge: by a name of theirs that resolves to loopback, which shows
// in Host, or by a plain cross-site request, which shows in Origin.
func (s *server) requireLocal(request *http.Request) error {
	const fix = "without an API key, Forge serves only this machine; set FORGE_API_KEY to serve others"
	if !IsLoopback((&url.URL{Host: request.Host}).Hostname()) {
		return task.Errorf(task.Forbidden, "the Host %.100q is foreign: %s", request.Host, fix)
	}
	if origin := request.Header.Get(echo.HeaderOrigin); origin != "" && !strings.EqualFold(origin, "http://"+request.Host) && !s.allowsOrigin(origin) {
		return task.Errorf(task.Forbidden, "the Origin %.100q is foreign: %s", origin, fix)
	}
	return nil
}

// IsLoopback reports whether a host name or address can mean only this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
