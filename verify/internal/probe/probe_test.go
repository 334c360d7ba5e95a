package probe_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/verify/internal/probe"
)

const document = `{"paths": {
	"/albums": {"post": {"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Album"}}}}}},
	"/albums/{id}": {"delete": {}},
	"/bands": {"post": {}},
	"/bands/{id}": {"delete": {}},
	"/locked": {"get": {}}
}, "components": {"schemas": {"Album": {"type": "object", "required": ["band_id", "stars"], "properties": {
	"band_id": {"type": "integer", "x-references": {"path": "/bands", "field": "id"}},
	"stars": {"type": "integer", "minimum": 3, "exclusiveMaximum": 4}
}}}}}`

func visit(t *testing.T, routes map[string]http.HandlerFunc) probe.Result {
	mux := http.NewServeMux()
	mux.HandleFunc("/health", reply(`{}`))
	mux.HandleFunc("/openapi.json", reply(document))
	for pattern, handler := range routes {
		mux.HandleFunc(pattern, handler)
	}
	server := httptest.NewServer(mux)
	defer server.Close()
	return probe.Service(t.Context(), probe.Target{CallTimeout: 2 * time.Second, Dial: func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}})
}

func reply(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func TestRowsAreMadeAndDeletedInTheOrderOfTheirReferences(t *testing.T) {
	deleted := make(chan string, 2)
	remove := func(_ http.ResponseWriter, r *http.Request) { deleted <- r.URL.Path }
	seen := visit(t, map[string]http.HandlerFunc{
		"POST /bands": reply(`{"id": 7}`),
		"POST /albums": func(w http.ResponseWriter, r *http.Request) {
			var album map[string]int
			if json.NewDecoder(r.Body).Decode(&album) != nil || album["band_id"] != 7 || album["stars"] != 3 {
				w.WriteHeader(http.StatusUnprocessableEntity)
			}
			reply(`{"id": 9}`)(w, r)
		},
		"DELETE /albums/9": remove,
		"DELETE /bands/7":  remove,
	})
	assert.Empty(t, seen.Failures)
	require.Equal(t, []probe.Route{{Method: "GET", Path: "/locked"}}, seen.Absent, "a refusal is no evidence")
	assert.Equal(t, []string{"/albums/9", "/bands/7"}, []string{<-deleted, <-deleted})
}

func TestBadInputIsTriedToo(t *testing.T) {
	seen := visit(t, map[string]http.HandlerFunc{"POST /albums": func(w http.ResponseWriter, r *http.Request) {
		if json.NewDecoder(r.Body).Decode(new(any)) != nil {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}})
	assert.Equal(t, []probe.Failure{{Rule: "server-error", Message: `POST /albums {"broken gave 500`, Route: probe.Route{Method: "POST", Path: "/albums"}}}, seen.Failures)
}

func TestAHangEndsTheProbe(t *testing.T) {
	seen := visit(t, map[string]http.HandlerFunc{"/locked": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }})
	require.Len(t, seen.Failures, 1)
	assert.Equal(t, "hang", seen.Failures[0].Rule)
}

func TestTheProbeLogsInToReachWhatIsLocked(t *testing.T) {
	const withLogin = `{"paths": {
		"/auth/register": {"post": {"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Account"}}}}}},
		"/auth/login": {"post": {"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Account"}}}}}},
		"/auth/logout": {"post": {}},
		"/admin/login": {"get": {}},
		"/locked": {"get": {}}
	}, "components": {"schemas": {"Account": {"type": "object", "required": ["email", "password"], "properties": {
		"email": {"type": "string", "format": "email"}, "password": {"type": "string"}
	}}}}}`
	var accounts sync.Map
	var loggedOut atomic.Bool
	bodyOf := func(r *http.Request) string {
		body, _ := io.ReadAll(r.Body)
		return string(body)
	}
	seen := visit(t, map[string]http.HandlerFunc{
		"GET /openapi.json":   reply(withLogin),
		"POST /auth/register": func(_ http.ResponseWriter, r *http.Request) { accounts.Store(bodyOf(r), true) },
		"POST /auth/logout":   func(http.ResponseWriter, *http.Request) { loggedOut.Store(true) },
		"POST /auth/login": func(w http.ResponseWriter, r *http.Request) {
			if _, known := accounts.Load(bodyOf(r)); known {
				reply(`{"access_token": "abc"}`)(w, r)
			}
		},
		"GET /locked": func(w http.ResponseWriter, r *http.Request) {
			isIn := r.Header.Get("Authorization") == "Bearer abc" && !loggedOut.Load()
			w.WriteHeader(map[bool]int{true: http.StatusInternalServerError, false: http.StatusUnauthorized}[isIn])
		},
	})
	require.Len(t, seen.Failures, 1)
	assert.Equal(t, "GET /locked gave 500", seen.Failures[0].Message)
	assert.True(t, loggedOut.Load())
}
