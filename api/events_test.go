package api_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/api"
	"forge/internal/engine"
)

var sseEvent = regexp.MustCompile(`(?m)^id: (\d+)\nevent: (.*)\ndata: \{.*\}\n\n`)

func TestAStreamGoesOnFromItsLastEventAndEndsWithItsTask(t *testing.T) {
	c := start(t, api.Config{})
	path := c.call("POST /generate", `{"goal": "`+quickGoal+`"}`).header.Get("Location")
	whole := c.call("GET "+path+"/events", "")
	assert.Equal(t, "text/event-stream", whole.header.Get("Content-Type"))
	events := sseEvent.FindAllStringSubmatch(whole.text, -1)
	assert.Equal(t, 8, strings.Count(whole.text, "event: stage.ended"))
	require.Equal(t, "task.stopped", events[len(events)-1][2])
	assert.Equal(t, events[6:], sseEvent.FindAllStringSubmatch(c.call("GET "+path+"/events", "", "Last-Event-ID: "+events[5][1]).text, -1))
	assert.Equal(t, http.StatusNoContent, c.call("GET "+path+"/events", "", "Last-Event-ID: "+events[len(events)-1][1]).status)
	assert.Len(t, c.call("GET "+path+"/logs", "").get("@this").Array(), len(events))
	assert.Contains(t, c.call("GET "+path+"/artifacts", "").text, "report.json")
	assert.Equal(t, http.StatusNotFound, c.call("GET /api/v1/tasks/task_000000000000/events", "").status)
}

func TestASocketHearsOfEveryTask(t *testing.T) {
	c := start(t, api.Config{Keys: []string{meshKey}})
	assert.Equal(t, http.StatusUnauthorized, c.call("GET /ws/tasks", "").status)
	assert.Equal(t, http.StatusUnauthorized, c.call("GET /api/v1/tasks?api_key="+meshKey, "").status)
	conn, _, err := websocket.Dial(t.Context(), c.url+"/ws/tasks?api_key="+meshKey, nil) //nolint:bodyclose // the library does
	require.NoError(t, err)
	defer conn.CloseNow() //nolint:errcheck // the test is over
	next := func() string {
		_, message, err := conn.Read(t.Context())
		require.NoError(t, err)
		return string(message)
	}
	assert.Equal(t, "connected", gjson.Get(next(), "event").Str)
	require.NoError(t, conn.Write(t.Context(), websocket.MessageText, []byte("ping")))
	assert.Equal(t, "pong", next())
	id := c.call("POST /generate", `{"goal": "`+hopelessGoal+`"}`, "X-API-Key: "+meshKey).get("task_id").Str
	var heard []string
	for !strings.Contains(strings.Join(heard, ""), "task.stopped") {
		heard = append(heard, gjson.Get(next(), "[event,task_id]").Raw)
	}
	assert.Equal(t, `["task.created","`+id+`"]`, heard[0])
}

func TestPauseFreesTheWorkerAndAFullQueueSaysWhenToRetry(t *testing.T) {
	c := start(t, api.Config{}, func(config *engine.Config) { config.MaxQueue = 1 })
	first := c.endless()
	c.until(first, "state", "VERIFYING")
	second := c.call("POST /generate", `{"goal": "API for notes", "mode": "interactive"}`).header.Get("Location")
	full := c.call("POST /generate", `{"goal": "API for notes"}`)
	assert.Equal(t, []any{http.StatusServiceUnavailable, "10"}, []any{full.status, full.header.Get("Retry-After")}, full.text)
	assert.Equal(t, "BLOCKED", c.call("POST "+second+"/pause", "").get("current_state").Str)

	assert.Equal(t, "0", c.call("GET /status", "").get("queue.waiting").Raw)
	assert.Subset(t, c.call("POST "+first+"/pause", "").fields, map[string]any{"previous_state": "VERIFYING", "current_state": "BLOCKED"})
	assert.Equal(t, http.StatusConflict, c.call("POST "+first+"/pause", "").status)
	planned := c.call("POST "+second+"/resume?wait=600", "")
	assert.Equal(t, []any{"BLOCKED", "done", "pending"}, []any{planned.get("state").Str, planned.get("plan.2.status").Str, planned.get("plan.3.status").Str},
		"to resume from a pause is not to approve the plan")

	require.Equal(t, http.StatusOK, c.call("PUT "+first+"/files/calc.py", "def twice(n):\n    return 2 * n\n").status)
	assert.Equal(t, "COMPLETED", c.call("POST "+first+"/resume?wait=600", "").get("state").Str, "what was changed in the pause stays")
	assert.Equal(t, http.StatusConflict, c.call("POST "+first+"/resume", "").status)
}
