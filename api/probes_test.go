package api_test

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
)

func TestProbesObserve(t *testing.T) {
	c := start(t, api.Config{})
	assert.Subset(t, c.call("GET /health", "").fields, map[string]any{
		"status": "ok", "service": "forge", "version": "1.2.3", "database_connected": true, "evidence_class": "process_liveness",
	})
	assert.Subset(t, c.call("GET /ready", "").fields, map[string]any{
		"status": "ready", "workspaces_writable": true, "evidence_class": "dependency_readiness",
	})
	status := c.call("GET /status", "").fields
	assert.Equal(t, "ok", status["status"])
	assert.Contains(t, status["tools"], "python")

	require.NoError(t, os.Remove(filepath.Join(c.dataDir, "workspaces")))
	assert.Equal(t, http.StatusServiceUnavailable, c.call("GET /ready", "").status)
	assert.Equal(t, "degraded", c.call("GET /status", "").fields["status"])
	assert.Contains(t, c.call("GET /metrics", "").text, "\nforge_errors_total 1\n")
}

func TestTheDocumentListsTheRoutes(t *testing.T) {
	paths := start(t, api.Config{}).call("GET /openapi.json", "").fields["paths"]
	for _, path := range []string{"/generate", "/execute", "/health", "/api/v1/tasks/{id}/cancel", "/api/v1/tasks/{id}/files/{path}"} {
		assert.Contains(t, paths, path)
	}
}

type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestARequestIsLoggedUnderItsID(t *testing.T) {
	log := make(lines, 1)
	c := start(t, api.Config{Log: slog.New(slog.NewJSONHandler(log, nil))})
	assert.Equal(t, "mine-1", c.call("GET /api/tasks", "", "X-Request-ID: mine-1").header.Get("X-Request-ID"))
	assert.Contains(t, <-log, `"request_id":"mine-1"`)
	given := c.call("GET /secret-path", "", `X-Request-ID: "}`).header.Get("X-Request-ID")
	assert.Contains(t, <-log, `"request_id":"`+given+`"`)
	assert.NotContains(t, c.call("GET /metrics", "").text, "secret-path", "no label takes a caller's text")
}
