package deploy_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/api"
	"forge/internal/engine"
	"forge/internal/redact"
)

const key = "the-key-of-the-tests-of-the-deployment"

var silent = slog.New(slog.DiscardHandler)

// serve starts a whole Forge that needs the key. It has no workers yet, so a task waits.
func serve(t *testing.T, config engine.Config) (*engine.Engine, *httptest.Server) {
	t.Helper()
	redactor := redact.New(key)
	config.Redactor, config.DataDir, config.Log = redactor, t.TempDir(), silent
	forge, err := engine.Open(t.Context(), config)
	require.NoError(t, err)
	server := httptest.NewServer(api.New(api.Config{Engine: forge, Version: "1.2.3", Keys: []string{key}, Redactor: redactor, Log: silent}))
	t.Cleanup(func() {
		require.NoError(t, forge.Close())
		server.Close()
	})
	return forge, server
}

// caller sends requests to the addresses under a base, with a key unless it is empty.
type caller struct {
	t         *testing.T
	client    *http.Client
	base, key string
}

// open takes a route as "GET /health". The caller closes the reply's body.
func (c caller) open(route, body string) *http.Response {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(body))
	require.NoError(c.t, err)
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("X-API-Key", c.key)
	}
	reply, err := c.client.Do(request)
	require.NoError(c.t, err)
	return reply
}

// expect returns the body and the header of a reply, which must have the status.
func (c caller) expect(status int, route, body string) (string, http.Header) {
	c.t.Helper()
	reply := c.open(route, body)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	require.NoError(c.t, err)
	require.Equal(c.t, status, reply.StatusCode, "%s: %s", route, data)
	return string(data), reply.Header
}
