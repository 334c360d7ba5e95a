package api_test

import (
	"net/http"
	"net/netip"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/api"
)

func TestQuotasAreForEachKeyAndWrongKeysLockNoOneOut(t *testing.T) {
	c := start(t, api.Config{Keys: []string{"one", "two"}, Quotas: api.Quotas{Work: 2, Reads: 3}})
	statuses := func(route string, count int, headers ...string) (got []int) {
		for i := range count {
			got = append(got, c.call(route, "{}", append(headers, "X-Forwarded-For: 192.0.2."+strconv.Itoa(i))...).status)
		}
		return got
	}
	assert.Equal(t, []int{401, 401, 429}, statuses("GET /api/tasks", 3, "X-API-Key: wrong"), "an address that no trusted proxy gave counts for nothing")
	assert.Equal(t, []int{422, 422, 429}, statuses("POST /generate", 3, "X-API-Key: one"))
	assert.Equal(t, []int{429}, statuses("POST /api/tasks/task_000000000000/repair", 1, "Authorization: Bearer one"))
	assert.Equal(t, []int{200, 200, 200, 429}, statuses("GET /api/tasks", 4, "X-API-Key: one"))
	assert.Equal(t, []int{200}, statuses("GET /status", 1, "X-API-Key: one"))

	other := c.call("GET /api/tasks", "", "X-API-Key: two").header
	assert.Equal(t, "3 2", other.Get("X-RateLimit-Limit")+" "+other.Get("X-RateLimit-Remaining"))
	refused := c.call("POST /execute", "{}", "X-API-Key: one")
	wait, _ := strconv.Atoi(refused.header.Get("Retry-After"))
	assert.Equal(t, "rate_limited", refused.get("error").Str)
	assert.InDelta(t, 3300, wait, 300)
}

func TestBehindAProxy(t *testing.T) {
	c := start(t, api.Config{
		Keys: []string{"one"}, Quotas: api.Quotas{Work: 1, Reads: 9}, Proxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
		Origins: []string{"https://app.example"},
	})
	for _, client := range []string{"192.0.2.1", "192.0.2.2"} {
		assert.Equal(t, http.StatusUnauthorized, c.call("GET /api/tasks", "", "X-API-Key: wrong", "X-Forwarded-For: "+client).status)
	}
	accepted := c.call("POST /generate", `{"goal": "`+hopelessGoal+`"}`, "X-API-Key: one", "X-Forwarded-Prefix: /forge", "Origin: https://app.example")
	assert.Regexp(t, "^/forge/api/v1/tasks/task_", accepted.header.Get("Location"))
	assert.Equal(t, "https://app.example", accepted.header.Get("Access-Control-Allow-Origin"))
	for prefix, want := range map[string]string{"/forge/": "/forge", "//evil.example": ""} {
		assert.Equal(t, want, c.call("GET /openapi.json", "", "X-API-Key: one", "X-Forwarded-Prefix: "+prefix).get("servers.0.url").Str)
	}
	for origin, want := range map[string]string{"https://app.example": "https://app.example", "https://other.example": ""} {
		preflight := c.call("OPTIONS /generate", "", "Origin: "+origin, "Access-Control-Request-Method: POST")
		assert.Equal(t, want, preflight.header.Get("Access-Control-Allow-Origin"))
	}
}
