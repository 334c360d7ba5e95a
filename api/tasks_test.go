package api_test

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
)

func TestBadInputNamesItsCauseAndStoresNothing(t *testing.T) {
	c := start(t, api.Config{})
	codes := map[int]string{400: "bad_request", 403: "forbidden", 404: "not_found", 405: "bad_request", 413: "payload_too_large", 422: "invalid_request"}
	for _, bad := range []struct {
		route, body string
		status      int
		cause       string
	}{
		{"POST /generate", ``, 400, "body"},
		{"POST /generate", `{"goal": `, 400, "not valid JSON"},
		{"POST /generate", "{\"goal\": \"caf\xe9\"}", 400, "UTF-8"},
		{"POST /generate", `[]`, 422, "object"},
		{"POST /generate", `{}`, 422, "goal"},
		{"POST /generate", `{"goal": " \n\u200b"}`, 422, "goal is empty"},
		{"POST /generate", `{"goal": 7}`, 422, "goal: expected string"},
		{"POST /generate", `{"goal": "` + strings.Repeat("é", 20_001) + `"}`, 422, "the limit is 20000"},
		{"POST /generate", `{"goal": "` + strings.Repeat("x", 8<<20) + `"}`, 413, "8 MiB"},
		{"POST /generate", `{"goal": "x", "requirements": "SQLite"}`, 422, "requirements: expected array"},
		{"POST /generate", `{"goal": "x", "requirements": [` + strings.Repeat(`"a",`, 200) + `"a"]}`, 422, "the limit is 200"},
		{"POST /generate", `{"goal": "x", "mode": "fast"}`, 422, "plan_only"},
		{"POST /generate", `{"goal": "x", "max_budget": -1}`, 422, "max_budget"},
		{"POST /generate", `{"goal": "x", "spec": "Dear diary"}`, 422, "SQL"},
		{"POST /generate?wait=soon", `{"goal": "x"}`, 422, "wait"},
		{"GET /generate", ``, 405, "POST"},
		{"GET /nowhere", ``, 404, "/openapi.json"},
		{"GET /api/v1/tasks?status=sleepy", ``, 422, "COMPLETED"},
		{"GET /api/v1/tasks?limit=0", ``, 422, "limit"},
		{"GET /api/v1/tasks/task_000000000000", ``, 404, "no task"},
		{"GET /api/v1/tasks/../files", ``, 404, "no task"},
		{"DELETE /api/v1/tasks/nothing", ``, 404, "no task"},
		{"POST /execute", `{"task_id": "nothing", "command": "true"}`, 404, "no task"},
		{"POST /execute", `{"task_id": "x", "command": ""}`, 422, "command is empty"},
		{"POST /execute", `{"task_id": "x", "command": "true", "timeout_seconds": 901}`, 422, "900"},
		{"POST /execute", `{"task_id": "x", "command": "true", "role": "wizard"}`, 422, "developer"},
		{"POST /execute", `{"task_id": "x", "command": "true", "role": "Planner"}`, 403, "may not execute"},
		{"POST /execute", `{"task_id": "x", "command": "true", "role": "tester", "network": true}`, 403, "network"},
	} {
		got := c.call(bad.route, bad.body)
		assert.Equal(t, bad.status, got.status, "%s %.80s", bad.route, bad.body)
		assert.Equal(t, codes[bad.status], got.fields["error"], got.text)
		assert.Contains(t, got.fields["detail"], bad.cause)
	}
	assert.JSONEq(t, "[]", c.call("GET /api/v1/tasks", "").text)
}

func TestATaskIsAcceptedListedCancelledAndDeleted(t *testing.T) {
	c := start(t, api.Config{})
	accepted := c.call("POST /api/tasks", "\uFEFF"+`{"goal": "API for notes", "mode": "plan_only", "spec": null, "requirements": null, "priority": 3}`,
		"Content-Type: application/x-www-form-urlencoded")
	require.Equal(t, http.StatusCreated, accepted.status, accepted.text)
	assert.Subset(t, accepted.fields, map[string]any{
		"state": "READY", "progress_percentage": 0.0, "max_budget": 10.0, "requirements": []any{}, "report": map[string]any{}, "error": nil,
	})
	assert.Len(t, accepted.fields["plan"], 8)
	path := accepted.header.Get("Location")
	assert.NotEmpty(t, c.call("GET "+path+"?wait=600", "").fields["ledger"])
	assert.Contains(t, c.call("GET /api/v1/tasks?status=ready", "").text, accepted.fields["task_id"])

	assert.Subset(t, c.call("POST "+path+"/cancel", "").fields, map[string]any{"previous_state": "READY", "current_state": "CANCELLED"})
	assert.Equal(t, http.StatusConflict, c.call("POST "+path+"/cancel", "").status)
	assert.Equal(t, http.StatusConflict, c.call("GET "+path+"/archive", "").status)
	assert.Equal(t, http.StatusNoContent, c.call("DELETE "+path, "").status)
	assert.Equal(t, http.StatusNotFound, c.call("GET "+path, "").status)
	assert.NoDirExists(t, filepath.Join(c.dataDir, accepted.fields["workspace_path"].(string)))
}

func TestGenerateThenUseTheProject(t *testing.T) {
	c := start(t, api.Config{})
	accepted := c.call("POST /generate", `{"goal": "Build a FastAPI REST service with SQLite task tracking and pytest tests",
		"requirements": ["FastAPI", "SQLite", "Pydantic v2", "Pytest"]}`)
	require.Equal(t, http.StatusCreated, accepted.status, accepted.text)
	id, path := accepted.fields["task_id"].(string), accepted.header.Get("Location")

	tests := c.execute(id, `"command": "python -m pytest tests/ -v"`) // it waits for the task
	assert.Subset(t, tests.fields, map[string]any{"task_id": id, "exit_code": 0.0, "timed_out": false, "truncated": false, "limit_hit": nil})
	assert.Contains(t, tests.fields["stdout"], " passed")
	built := c.call("GET "+path, "")
	require.Subset(t, built.fields, map[string]any{"state": "COMPLETED", "progress_percentage": 100.0, "report_stale": false}, built.text)
	assert.Contains(t, c.call("GET /metrics", "").text, `forge_tasks_total{status="COMPLETED"} 1`)

	assert.Subset(t, c.execute(id, `"command": "cat; exit 3", "stdin": "in"`).fields, map[string]any{"stdout": "in", "exit_code": 3.0})
	assert.Subset(t, c.execute(id, `"command": "sleep 60", "timeout_seconds": 0.2`).fields, map[string]any{"timed_out": true, "exit_code": 124.0})

	useFiles(t, c, id, path)
}

func TestRefactorThenRepairAGeneratedService(t *testing.T) {
	c := start(t, api.Config{})
	accepted := c.call("POST /generate", `{"goal": "FastAPI service for notes with a title"}`)
	id, path := accepted.fields["task_id"].(string), accepted.header.Get("Location")
	assert.Equal(t, http.StatusConflict, c.call("POST "+path+"/repair", "").status)
	request := `{"task_id": "` + id + `", "goal": "Refactor database queries to use parameterized queries and async sessions", "files": `

	held := c.call("POST /refactor", request+`["main.py", "db.py"]}`) // it waits for the task
	require.Subset(t, held.fields, map[string]any{"task_id": id, "status": "COMPLETED", "modified_files": []any{}, "diff": "", "unmet": []any{}}, held.text)
	assert.Equal(t, http.StatusUnprocessableEntity, c.call("POST /refactor", request+`["nowhere.py"]}`).status)
	assert.Equal(t, http.StatusNotFound, c.call("POST /refactor", `{"task_id": "task_000000000000", "goal": "Modernise"}`).status)

	source := c.call("GET "+path+"/files/app/db.py", "").text
	c.call("PUT "+path+"/files/app/db.py", strings.Replace(source, "None:\n", "None\n", 1))
	repaired := c.call("POST "+path+"/repair?wait=600", "")
	require.Subset(t, repaired.fields, map[string]any{"previous_state": "COMPLETED", "current_state": "COMPLETED", "report_stale": false}, repaired.text)
	require.Len(t, repaired.fields["repairs"], 1)
	assert.Subset(t, repaired.fields["repairs"].([]any)[0], map[string]any{"class": "syntax", "fixer": "syntax", "outcome": "fixed"})
	assert.Equal(t, source, c.call("GET "+path+"/files/app/db.py", "").text)
	assert.Contains(t, c.call("GET /metrics", "").text, `forge_repairs_total{class="syntax",outcome="fixed"} 1`)
}

func useFiles(t *testing.T, c client, id, path string) {
	zipped := c.call("GET "+path+"/archive", "").text
	archive, err := zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))
	require.NoError(t, err)
	source, err := fs.ReadFile(archive, "app/main.py")
	require.NoError(t, err)
	assert.Equal(t, string(source), c.call("GET "+path+"/files/app/main.py", "").text)
	assert.Contains(t, c.call("GET "+path+"/files", "").text, `"app/main.py"`)

	for _, contents := range []string{"\x00\xff", ""} {
		require.Equal(t, http.StatusOK, c.call("PUT "+path+"/files/new/a%20b", contents).status)
		assert.Equal(t, contents, c.call("GET "+path+"/files/new/a%20b", "").text)
	}
	assert.Equal(t, true, c.call("GET "+path, "").fields["report_stale"])
	assert.Equal(t, http.StatusNoContent, c.call("DELETE "+path+"/files/new/a%20b", "").status)
	assert.Equal(t, false, c.call("GET "+path, "").fields["report_stale"])

	c.execute(id, `"command": "ln -s ../artifacts planted"`)
	for _, escape := range []string{"../artifacts/report.json", "%2e%2e%2fartifacts%2freport.json", "/forge.toml", "planted/report.json"} {
		for _, method := range []string{"GET ", "PUT ", "DELETE "} {
			assert.Equal(t, http.StatusUnprocessableEntity, c.call(method+path+"/files/"+escape, "").status, method+escape)
		}
	}
}
