package api_test

import (
	"bufio"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
	"forge/internal/task"
	"forge/internal/testkit"
	"forge/verify"
)

func TestTheDashboardsFilesAreFreeOfKeyAndQuota(t *testing.T) {
	c := start(t, api.Config{Keys: []string{"key"}, Quotas: api.Quotas{Work: 1, Reads: 1}})
	for path, contentType := range map[string]string{"/": "text/html", "/assets/main.js": "text/javascript", "/assets/styles/base.css": "text/css"} {
		got := c.call("GET "+path, "", "X-API-Key: stale")
		assert.Equal(t, http.StatusOK, got.status, path)
		assert.Contains(t, got.header.Get("Content-Type"), contentType)
		assert.Regexp(t, "^default-src 'none'; .*frame-ancestors 'none'; base-uri 'none'; require-trusted-types-for 'script'", got.header.Get("Content-Security-Policy"))
		assert.NotContains(t, got.header.Get("Content-Security-Policy"), "unsafe")
		assert.Equal(t, http.StatusNotModified, c.call("GET "+path, "", "If-None-Match: "+got.header.Get("ETag")).status)
	}
	for _, route := range []string{"GET /assets", "GET /assets/none.js", "GET /assets/../../dashboard.go", "POST /", "GET /api/v1/events"} {
		assert.Equal(t, http.StatusUnauthorized, c.call(route, "").status, route)
	}
	assert.Contains(t, c.call("GET /", "").text, `data-access="key"`)
	assert.Contains(t, serve(t, api.Config{}).call("GET /", "").text, `data-access="open"`)
}

func TestOneStreamHasEveryTasksEvents(t *testing.T) {
	c := start(t, api.Config{})
	submit := func() string { return c.call("POST /generate?wait=60", `{"goal": "`+hopelessGoal+`"}`).get("id").Str }
	firstCreated := func(query string, cause func()) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.url+"/api/v1/events"+query, nil)
		require.NoError(t, err)
		stream, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer stream.Body.Close()
		cause()
		lines := bufio.NewScanner(stream.Body)
		for lines.Scan() {
			if strings.Contains(lines.Text(), `"task.created"`) {
				break
			}
		}
		return lines.Text()
	}
	earlier, later := submit(), ""
	heard := firstCreated("", func() { later = submit() })
	assert.Contains(t, heard, later)
	assert.Contains(t, firstCreated("?after=0", func() {}), earlier)
}

func TestTheDashboardPassesForgesOwnChecks(t *testing.T) {
	t.Parallel()
	checkOwnPages(t, nil, task.Web, task.Browser)
}

// checkOwnPages holds the dashboard's files, and any pages put beside them, to Forge's checks. A warning fails too.
func checkOwnPages(t *testing.T, pages map[string]string, names ...task.CheckName) {
	web, files := os.DirFS("internal/dashboard/web"), map[string]string{}
	require.NoError(t, fs.WalkDir(web, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(web, name)
		files[name] = string(content)
		return err
	}))
	maps.Copy(files, pages)
	run, err := testkit.Battery(t).Begin(t.Context(), testkit.Folder(t, files), verify.Options{Checks: names, IsNew: true})
	require.NoError(t, err)
	defer run.Close()
	checks, err := run.Check(t.Context(), names...)
	require.NoError(t, err)
	require.Len(t, checks, len(names))
	for _, check := range checks {
		assert.Equal(t, task.CheckOK, check.Status, "%s: %s", check.Name, check.Summary)
		assert.Empty(t, check.Findings)
	}
}
