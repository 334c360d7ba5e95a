package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/api"
)

const meshKey = "a-key-that-the-peers-share"

var patient = api.Config{Keys: []string{meshKey}, Patience: 10 * time.Minute}

// caller is one of the mesh's, with its own way to judge a reply.
type caller struct {
	name, route  string
	headers      []string
	readsSuccess func(r response, action, target string) bool
}

func hasValidReceipt(r response, action, target string) bool {
	receipt := r.get("receipt")
	result := receipt.Get("result")
	return r.status == http.StatusOK && receipt.Get("requested_action").Str == action && receipt.Get("target").Str == target &&
		receipt.Get("authorization_decision").Str != "REJECTED" && receipt.Get("failure_reason").String() == "" &&
		len(receipt.Get("verification_evidence").Map()) > 0 && (!result.Exists() || result.IsObject())
}

func is200(r response, _, _ string) bool { return r.status == http.StatusOK }

var callers = []caller{
	{"fleet", "POST /api/v1/forge/delegate", []string{"Authorization: Bearer " + meshKey}, hasValidReceipt},
	{"mesh", "POST /delegate", []string{"Authorization: Bearer " + meshKey}, hasValidReceipt},
	{"router", "POST /api/v1/forge/delegate", []string{"X-Source-Agent: friday", "X-API-Key: " + meshKey}, is200},
	{"bus", "POST /v1/task/execute", []string{"X-API-Key: " + meshKey}, is200},
}

func (c client) send(by caller, id, action, payload string, more ...string) response {
	return c.call(by.route, fmt.Sprintf(`{"task_id": %q, "action": %q, "target_agent": "Forge", "payload": %s, "priority": "100",
		"trace_id": null, "inputs": null, "timeout_sec": 30.5, "requested_mode": null%s}`, id, action, payload, strings.Join(more, "")), by.headers...)
}

func TestNoCallerReadsAFailureAsASuccess(t *testing.T) {
	c := start(t, patient)
	for i, work := range []struct{ action, payload, status string }{
		{" Build", `{"prompt": "` + quickGoal + `", "requirements": "tests", "mode": "eager", "execute_now": true}`, "SUCCESS"},
		{"build", `{"goal": "` + hopelessGoal + `"}`, "FAILED"},
		{"build", `{"goal": "` + quickGoal + `", "requirements": ["translate it into Klingon"]}`, "PARTIAL_FAILURE"},
		{"review", `{"files": ` + project("return (2 * n") + `}`, "FAILED"},
		{"fix", `{"task_id": "disp_3"}`, "SUCCESS"},
		{"refactor", `{"task_id": "disp_3", "goal": "Rename twice to double"}`, "SUCCESS"},
		{"refactor", `{"files": ` + project("return 2 * n") + `, "goal": "Make it faster"}`, "FAILED"},
		{"fix", `{"files": ` + project("return 3 * n") + `}`, "FAILED"},
		{"verify", `{"task_id": "disp_7"}`, "FAILED"},
		{"test", `{"task_id": "disp_1"}`, "ERROR"},
		{"cancel", `{"task_id": "disp_0"}`, "ERROR"},
		{"cancel", `{"task_id": "../../etc"}`, "ERROR"},
		{"PING", `null`, "SUCCESS"},
	} {
		for _, by := range callers { // all but the first are retries
			got := c.send(by, fmt.Sprint("disp_", i), work.action, work.payload)
			require.Equal(t, work.status, got.get("status").Str, "%d %s", i, got.text)
			assert.Equal(t, work.status == "SUCCESS", by.readsSuccess(got, work.action, "Forge"), "%s: %s", by.name, got.text)
			assert.Equal(t, work.status == "SUCCESS", got.get("receipt.failure_reason").Str == "")
			assert.Equal(t, fmt.Sprint("disp_", i), got.get("task_id").Str)
			assert.False(t, got.get("state").Exists() || got.get("result.report_stale").Bool())
		}
	}
	assert.Equal(t, "FAILED", c.send(callers[0], "disp_3", "review", `{"files": `+project("return (2 * n")+`}`).get("status").Str, "a retry gets its own result")

	chat := c.send(callers[0], "disp_0", " Build", `{"execute_now": true, "mode": "eager", "requirements": "tests", "prompt": "`+quickGoal+`"}`)
	manifest := chat.get("verification_manifest")
	assert.True(t, manifest.Get("all_passed").Bool() && manifest.Get("failed_stages").Raw == "0" && manifest.Get("stages.tests").Exists(), chat.text)
	for name, stage := range manifest.Get("stages").Map() {
		assert.True(t, stage.Get("passed").Bool() && slices.Contains([]string{"", "0"}, stage.Get("exit_code").Raw), name)
	}
	assert.NotEmpty(t, chat.get("result.primary_source.content").Str)
	summary := c.call("GET /api/v1/analytics/summary", "", callers[0].headers...)
	assert.Subset(t, summary.fields, map[string]any{"total_tasks": 6.0, "completed_tasks": 3.0, "active_tasks": 0.0, "success_rate_percentage": 50.0})
	assert.Positive(t, summary.get("average_duration_seconds").Num)
}

func TestBadEnvelopesAreRefused(t *testing.T) {
	c := start(t, patient)
	for _, bad := range []struct{ id, action, payload, says string }{
		{"a", "deploy", `{}`, "build, fix, refactor, review, test, verify, cancel, status, health, ping"},
		{"a", "fix", `{"goal": "it"}`, "task_id, files, repo_url or local_path"},
		{"a", "build", `{}`, "goal is empty"},
		{"a", "build", `{"goal": 7}`, "payload.goal"},
		{"a", "build", `{"goal": "API", "callback_url": "http://127.0.0.1:1/"}`, "FORGE_CALLBACK_HOSTS"},
		{strings.Repeat("a", 65), "build", `{}`, "64"},
	} {
		got := c.send(callers[0], bad.id, bad.action, bad.payload)
		assert.Equal(t, http.StatusUnprocessableEntity, got.status, got.text)
		assert.Contains(t, got.get("detail").Str, bad.says)
	}
	assert.Equal(t, http.StatusUnauthorized, c.call("POST /api/v1/forge/delegate", `{"action": "ping"}`, "X-Source-Agent: friday").status)
	assert.Equal(t, "[]\n", c.call("GET /api/v1/tasks", "", callers[0].headers...).text)
}

func TestTwentyRetriesStartOneBuildThatItsEnvelopeCanCancel(t *testing.T) {
	c := start(t, api.Config{Keys: patient.Keys, Quotas: api.Quotas{Work: 2, Reads: 1000}})
	payload, key := `{"files": `+project(`__import__("time").sleep(600)`)+`}`, callers[0].headers
	ids := make([]string, 20)
	var all sync.WaitGroup
	for i := range ids {
		all.Go(func() {
			got := c.send(callers[i%len(callers)], "env/1", "review", payload, `, "requested_mode": "async"`)
			assert.Equal(t, []any{http.StatusAccepted, "RUNNING", gjson.Null}, []any{got.status, got.get("status").Str, got.get("receipt").Type}, got.text)
			ids[i] = got.get("result.forge_task_id").Str
		})
	}
	all.Wait()
	assert.Len(t, slices.Compact(ids), 1)
	assert.Len(t, c.call("GET /api/v1/tasks", "", key...).get("@this").Array(), 1)
	assert.Equal(t, http.StatusConflict, c.send(callers[0], "env/1", "review", `{"files": {"a.py": ""}}`).status)

	assert.True(t, hasValidReceipt(c.send(callers[0], "env/1", "cancel", `{}`), "cancel", "Forge"))
	assert.Equal(t, "CANCELLED", c.call("GET /api/v1/forge/tasks/"+ids[0]+"/status", "", key...).get("status").Str)
	for _, by := range callers {
		assert.False(t, by.readsSuccess(c.send(by, "env/1", "review", payload), "review", "Forge"), by.name)
	}
	planned := c.send(callers[0], "env-2", "build", `{"goal": "API for notes", "mode": "plan_only"}`)
	assert.Equal(t, []any{"PLANNED", false}, []any{planned.get("status").Str, planned.get("receipt").Exists()})
	assert.Equal(t, "CANCELLED", c.call("POST /api/v1/forge/tasks/env-2/cancel", "", key...).get("status").Str)
	assert.Equal(t, http.StatusNotFound, c.call("GET /api/v1/forge/tasks/env-3/status", "", key...).status)
	assert.Equal(t, http.StatusTooManyRequests, c.send(callers[0], "env-3", "build", `{"goal": "API for notes"}`).status)
}

func TestNoEnvelopeIsAnsweredWithAnothersResult(t *testing.T) {
	c := start(t, patient)
	key := callers[0].headers
	path := "/api/v1/tasks/" + c.send(callers[0], "own", "review", `{"files": `+project("return 2 * n")+`}`).get("result.forge_task_id").Str
	c.send(callers[0], "first", "refactor", `{"task_id": "own", "goal": "Port it to Haskell"}`, `, "requested_mode": "async"`)
	require.Equal(t, "SUCCESS", c.send(callers[0], "second", "refactor", `{"task_id": "own", "goal": "Remove unused imports"}`).get("status").Str)
	assert.Equal(t, "FAILED", c.call("GET /api/v1/forge/tasks/first/status", "", key...).get("status").Str)
	assert.Equal(t, "FAILED", c.send(callers[0], "first", "refactor", `{"task_id": "own", "goal": "Port it to Haskell"}`).get("status").Str)

	require.Equal(t, http.StatusOK, c.call("PUT "+path+"/files/calc.py", "def broken(:", key...).status)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { assert.Equal(t, "FAILED", c.send(callers[0], "own", "verify", `{}`).get("status").Str) })
	}
	all.Wait()
}
