package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
	"forge/sandbox"
)

const token = "t0ken.of.a.caller"

func (c client) built() string {
	task := c.call("POST /generate?wait=600", `{"goal": "A microservice"}`)
	require.Equal(c.t, "COMPLETED", task.fields["state"], task.text)
	return task.fields["id"].(string)
}

func TestBackgroundCommands(t *testing.T) {
	c := start(t, api.Config{})
	id := c.built()
	processes := "/api/v1/tasks/" + id + "/processes"
	launch := func(line string) (path string) {
		reply := c.execute(id, `"background": true, "command": "`+line+`"`)
		require.Equal(t, 200, reply.status, reply.text)
		return processes + "/" + reply.fields["process_id"].(string)
	}
	await := func(path, text string) map[string]any {
		require.Eventually(t, func() bool { return strings.Contains(c.call("GET "+path, "").text, text) }, time.Minute, 20*time.Millisecond)
		return c.call("GET "+path, "").fields
	}
	assert.JSONEq(t, "[]", c.call("GET "+processes, "").text)

	assert.Subset(t, await(launch("echo oops >&2; exit 3"), "exited"), map[string]any{"exit_code": 3.0, "stderr": "oops\n"})

	later := launch("echo Bearer " + token + "; until test -e stop; do sleep 0.05; done; exit 4")
	assert.Subset(t, await(later, `Bearer [REDACTED]\n`), map[string]any{"state": "running", "exit_code": nil})
	c.execute(id, `"command": "touch stop"`)
	assert.Subset(t, await(later, "exited"), map[string]any{"exit_code": 4.0})

	var last string
	for range sandbox.DefaultMaxCommands / 2 {
		last = launch("sleep 120")
	}
	assert.Equal(t, 409, c.execute(id, `"background": true, "command": "true"`).status)
	assert.Subset(t, c.call("DELETE "+last, "").fields, map[string]any{"state": "stopped", "exit_code": 143.0})
	launch("true")

	listed := c.call("GET "+processes, "").text
	assert.Equal(t, sandbox.DefaultMaxCommands/2+3, strings.Count(listed, "process_id"))
	assert.NotContains(t, listed, token)
	assert.Equal(t, 404, c.call("GET "+processes+"/proc_none", "").status)
	assert.Equal(t, 403, c.execute(id, `"background": true, "role": "tester", "command": "true"`).status)
	assert.Equal(t, 204, c.call("DELETE /api/v1/tasks/"+id, "").status, "it ends those that still run")
	assert.Equal(t, 404, c.call("GET "+processes, "").status)
}
