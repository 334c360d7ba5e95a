package api_test

import (
	"bufio"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
)

const acceptsBoth = "Accept: application/json, text/event-stream"

func toolCall(name, arguments string) string {
	return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "` + name + `", "_meta": {"progressToken": 1}, "arguments": ` + arguments + `}}`
}

func TestMCPHasTheKeyAndTheQuotasOfOtherRoutes(t *testing.T) {
	c := start(t, api.Config{Keys: []string{"one"}, Quotas: api.Quotas{Work: 1, Reads: 4}})
	list, generate := toolCall("list_tasks", "{}"), toolCall("generate", `{"goal": "`+hopelessGoal+`"}`)
	assert.Equal(t, http.StatusUnauthorized, c.call("POST /mcp", list, acceptsBoth).status)

	proxied := func(message string) response {
		return c.call("POST /mcp", message, acceptsBoth, "Authorization: Bearer one", "Host: forge.example", "X-Forwarded-Prefix: /forge")
	}
	assert.Contains(t, proxied(generate).text, `"error":"needs_model"`)
	assert.Contains(t, proxied(generate).text, `"rate_limited: the limit is 1 requests that start work`)
	assert.Equal(t, http.StatusTooManyRequests, c.call("POST /execute", "{}", "X-API-Key: one").status)
	assert.Contains(t, proxied(list).text, hopelessGoal)
	assert.Equal(t, http.StatusBadRequest, proxied("["+list+","+list+"]").status)
	assert.Equal(t, http.StatusTooManyRequests, proxied(list).status)
}

func TestMCPRefusesWhatOtherRoutesDo(t *testing.T) {
	c := start(t, api.Config{})
	list := toolCall("list_tasks", "{}")
	assert.Equal(t, http.StatusForbidden, c.call("POST /mcp", list, acceptsBoth, "Origin: https://other.example").status)
	assert.Equal(t, http.StatusMethodNotAllowed, c.call("GET /mcp", "", acceptsBoth).status)

	ofUnknownLength := io.MultiReader(strings.NewReader(strings.Repeat(" ", 8<<20) + list))
	reply, err := http.Post(c.url+"/mcp", "application/json", ofUnknownLength)
	require.NoError(t, err)
	defer reply.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, reply.StatusCode)
}

func TestAnMCPCallerThatLeavesCancelsItsTask(t *testing.T) {
	c := start(t, api.Config{})
	message := toolCall("generate", `{"goal": "Check", "mode": "verify_only", "wait_seconds": 900, "files": `+project(`__import__("time").sleep(600)`)+`}`)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.url+"/mcp", strings.NewReader(message))
	require.NoError(t, err)
	request.Header.Set("Accept", "*/*")
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	var id string
	for lines := bufio.NewScanner(reply.Body); id == "" && lines.Scan(); {
		id = regexp.MustCompile(`task_\w+`).FindString(lines.Text())
	}
	require.NoError(t, reply.Body.Close())
	assert.Equal(t, "CANCELLED", c.call("GET /api/tasks/"+id+"?wait=900", "").get("state").Str)
}
