package main

import (
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/workspaces"
)

var taskTracker = []string{
	"build", "Build a FastAPI REST service with SQLite task tracking and pytest tests", "-r", "FastAPI", "-r", "SQLite", "-r", "Pydantic v2", "-r", "Pytest",
}

func (o outcome) task(t testing.TB) (built task.Task) {
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &built), o.stderr)
	return built
}

func TestABuiltProjectStandsAloneAndKeepsItsRows(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	shown := u.forge(append(taskTracker, "--out", "my tracker")...)
	require.Zero(t, shown.code, shown.stdout+shown.stderr)
	assert.Regexp(t, `(?s)^project .*\nrequirements .*\nrelease +done`, shown.stderr)
	assert.Regexp(t, `(?s)syntax +passed.*requirements +passed.*proven +Pydantic v2.*COMPLETED.*cd 'my tracker'`, shown.stdout)

	project := workspaces.Folder(filepath.Join(u.dir, "my tracker"))
	hash, err := project.Hash()
	require.NoError(t, err)
	assert.Equal(t, hash, u.forge(append(taskTracker, "--json")...).task(t).Report.TreeSHA256, "the same goal gives the same bytes")
	assertOnlySource(t, string(project))
	assert.Zero(t, u.forge("exec", "--dir", "my tracker", "--", "python", "-c", "import fastapi").code)

	commands, err := toolchain.ReadCommands(project)
	require.NoError(t, err)
	shell := func(line string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Env = string(project), append(os.Environ(), "PORT=0")
		return cmd
	}
	setup := u.finish(shell(commands.Setup))
	require.Zero(t, setup.code, setup.stderr)
	ask := func(method, body string) string {
		service := shell("exec " + commands.Run)
		request, err := http.NewRequest(method, u.startUntil(service, `running on (\S+)`)+"/tasks", strings.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Content-Type", "application/json")
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		text, err := io.ReadAll(reply.Body)
		require.NoError(t, err)
		require.NoError(t, service.Process.Kill())
		return string(text)
	}
	assert.JSONEq(t, "["+ask(http.MethodPost, `{"title": "outlast a restart"}`)+"]", ask(http.MethodGet, ""))
}

func assertOnlySource(t *testing.T, dir string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		assert.NotRegexp(t, `\.db|\.venv|cache`, entry.Name())
		if !entry.IsDir() {
			assert.True(t, entry.Type().IsRegular(), path)
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.NotContains(t, string(text), testkit.CacheDir(t))
		}
		return nil
	}))
}

func TestAFailedTaskIsWrittenToo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	schema := "\uFEFFcreate table [Order Line] (\r\n  OrderId integer, LineNo integer,\r\n  primary key (OrderId, LineNo));\r\n"
	require.NoError(t, os.WriteFile(filepath.Join(u.dir, "schema.sql"), []byte(schema), 0o644))
	got := u.forge("build", "REST API for this schema", "-r", "predict next year's demand", "--spec", "schema.sql", "--out", "out", "--json")
	assert.Equal(t, exitDidNotPass, got.code)
	assert.Equal(t, task.NeedsModel, *got.task(t).Error, got.stdout)
	assert.FileExists(t, filepath.Join(u.dir, "out", "app", "main.py"))
	assertOnlySource(t, filepath.Join(u.dir, "out"))
}

func TestBadInputIsRefusedAndNothingIsWritten(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.NoError(t, os.WriteFile(filepath.Join(u.dir, "notes.txt"), []byte("Dear diary"), 0o644))
	for cause, args := range map[string][]string{
		"goal is empty":      {" ", "--out", "out"},
		"in quotes":          {"an", "API"},
		"the limit is 20000": {strings.Repeat("x", 20_001), "--out", "out"},
		"SQL":                {"API", "--spec", "notes.txt", "--out", "out"},
		"cannot be read":     {"API", "--spec", "absent.sql"},
		"is not empty":       {"API for notes", "--out", "."},
		"output folder":      {"API for notes", "--out", "notes.txt"},
		"unknown flag":       {"API for notes", "--output", "out"},
	} {
		got := u.forge(append([]string{"build", "--json"}, args...)...)
		assert.Equal(t, exitCouldNotRun, got.code, cause)
		assert.Contains(t, got.stderr, cause)
		assert.Regexp(t, `"error": "(invalid_request|conflict)"`, got.stdout)
	}
	left, err := os.ReadDir(u.dir)
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestAMissingPythonGivesTheFix(t *testing.T) {
	t.Parallel()
	got := newUser(t, "FORGE_PYTHON=no-such-python").forge("build", "API for notes", "--json")
	assert.Equal(t, exitCouldNotRun, got.code)
	assert.Equal(t, task.ToolMissing, *got.task(t).Error)
	assert.Contains(t, *got.task(t).ErrorMessage, "Python 3.11 or newer")
}

func TestCtrlCCancelsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	temp := t.TempDir()
	u := newUser(t, "TMPDIR="+temp)
	var stdout strings.Builder
	cmd := u.command("build", "API for notes", "--json", "--out", "out")
	cmd.Stdout = &stdout
	u.startUntil(cmd, `dependencies ready`)
	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	require.Error(t, cmd.Wait())
	assert.Equal(t, task.Cancelled, outcome{stdout: stdout.String()}.task(t).State)
	assert.NoDirExists(t, filepath.Join(u.dir, "out"))
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left, "a command's temp folder goes only once the command has")
}
