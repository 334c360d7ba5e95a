package webfetch

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const public = "93.184.216.34"

// web resolves names from a table, a line for each lookup, and connects every address to one server of the test's own.
func web(t *testing.T, handler http.HandlerFunc, names map[string][]string) (_ Fetcher, dialled *[]string) {
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	dialled = new([]string)
	return Fetcher{
		Resolve: func(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
			if len(names[host]) == 0 {
				return nil, fmt.Errorf("no such host %s", host)
			}
			for address := range strings.FieldsSeq(names[host][0]) {
				addresses = append(addresses, netip.MustParseAddr(address))
			}
			names[host] = names[host][1:]
			return addresses, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			*dialled = append(*dialled, address)
			return net.Dial("tcp", site.Listener.Addr().String())
		},
	}, dialled
}

func TestPrivateAddressesAreNeverDialled(t *testing.T) {
	for address := range strings.FieldsSeq(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
		255.255.255.255 ::1 :: fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1`) {
		fetcher, dialled := web(t, nil, map[string][]string{"only.example": {address}, "mixed.example": {public + " " + address}})
		for _, host := range []string{"only.example", "mixed.example", address} {
			_, err := fetcher.Text(t.Context(), "http://"+net.JoinHostPort(host, "80"))
			assert.ErrorContains(t, err, "is a private address", address)
		}
		assert.Empty(t, *dialled, address)
	}
}

func TestARedirectOrASecondLookupCannotLeadInside(t *testing.T) {
	for _, target := range []string{"http://10.0.0.1/", "http://site.example/again"} {
		fetcher, dialled := web(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, http.StatusFound) },
			map[string][]string{"site.example": {public, "127.0.0.1"}})
		_, err := fetcher.Text(t.Context(), "http://site.example/")
		assert.ErrorContains(t, err, "is a private address")
		assert.Equal(t, []string{public + ":80"}, *dialled)
	}
}

func TestPages(t *testing.T) {
	fetcher, _ := web(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", map[string]string{"/page": "text/html; charset=latin1", "/long": "text/plain", "/image": "image/png"}[r.URL.Path])
		switch r.URL.Path {
		case "/page":
			fmt.Fprint(w, "<title>Caf\xe9</title><script>no()</script><!-- no --><p>See <a href=/next>this</a>.")
		case "/long":
			fmt.Fprint(w, strings.Repeat("x", maxBytes+1))
		case "/missing":
			http.NotFound(w, r)
		}
	}, nil)
	page, err := fetcher.Text(t.Context(), "http://"+public+"/page")
	require.NoError(t, err)
	assert.Equal(t, "Café\nSee this (/next).", page)
	page, err = fetcher.Text(t.Context(), "http://"+public+"/long")
	require.NoError(t, err)
	assert.Len(t, page, maxBytes)
	for address, message := range map[string]string{"http://" + public + "/image": "no text", "http://" + public + "/missing": "404", "file:///notes": "must start with http"} {
		_, err := fetcher.Text(t.Context(), address)
		assert.ErrorContains(t, err, message)
	}
}
