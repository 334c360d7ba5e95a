package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/api"
)

func TestKeys(t *testing.T) {
	c := start(t, api.Config{Keys: []string{"forge-key", "friday-key"}})
	for header, status := range map[string]int{
		"X-API-Key: forge-key":             200,
		"X-API-Key: friday-key":            200,
		"Authorization: Bearer friday-key": 200,
		"Authorization: bearer forge-key":  200,
		"X-API-Key: forge-ke":              401,
		"X-API-Key: ":                      401,
		"Authorization: forge-key":         401,
		"X-Friday-Key: friday-key":         401,
	} {
		assert.Equal(t, status, c.call("GET /api/v1/tasks", "", header).status, header)
	}
	for path, status := range map[string]int{
		"/health": 200, "/api/health": 200, "/ready": 200, "/api/v1/health/ready": 200, "/metrics": 200,
		"/status": 401, "/health/detailed": 401, "/openapi.json": 401, "/health/../status": 401, "/unknown": 401,
	} {
		assert.Equal(t, status, c.call("GET "+path, "").status, path)
	}
	assert.Equal(t, "unauthorized", c.call("GET /metrics", "", "X-Forwarded-For: 192.0.2.1").fields["error"])
}

func TestWithNoKeyOnlyThisMachineIsServed(t *testing.T) {
	c := start(t, api.Config{})
	for header, status := range map[string]int{
		"Host: localhost:8000": 200, "Host: [::1]:8000": 200, "Origin: " + c.url: 200,
		"Host: example.com": 403, "Host: localhost.example.com": 403, "Origin: https://example.com": 403, "Origin: null": 403,
	} {
		assert.Equal(t, status, c.call("GET /api/v1/tasks", "", header).status, header)
	}
}

func TestAnOpenForgeSaysSo(t *testing.T) {
	status := start(t, api.Config{Open: true}).call("GET /status", "", "Host: example.com")
	assert.Equal(t, http.StatusOK, status.status)
	assert.Contains(t, status.text, "API_KEY_REQUIRED is false")
}
