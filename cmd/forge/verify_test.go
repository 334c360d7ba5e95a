package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/workspaces"
)

func userWith(t *testing.T, files map[string]string) user {
	u := newUser(t, "FORGE_CACHE_DIR="+t.TempDir())
	u.dir = string(testkit.Folder(t, files))
	return u
}

func TestVerifyFromFailureToBaseline(t *testing.T) {
	t.Parallel()
	u := userWith(t, map[string]string{"a.js": "eval(prompt());\n"})
	failed := u.forge("verify", "--no-run")
	assert.Equal(t, exitDidNotPass, failed.code)
	assert.Regexp(t, `(?s)a\.js:1: error \[eval\].*fix: Parse it.*NOT PASSED`, failed.stdout)
	assert.Equal(t, 0, u.forge("verify", "--no-run", "--profile", "LITE").code)
	assert.Contains(t, u.forge("verify", "--no-run", "--sarif").stdout, `"version": "2.1.0"`)

	assert.Contains(t, u.forge("baseline", "--no-run").stdout, "accepts 1 finding")
	passed := u.forge("verify", "--json", "--checks", "Vulnerabilities, syntax")
	var report task.Report
	require.NoError(t, json.Unmarshal([]byte(passed.stdout), &report))
	assert.Equal(t, 0, passed.code)
	assert.True(t, report.Passed && !report.Complete)
	assert.Contains(t, report.Checks[8].Notes, "1 finding accepted in the baseline")
	assert.Equal(t, exitDidNotPass, u.forge("verify", "--no-run", "--no-baseline").code)

	for _, args := range [][]string{{"verify", "gone"}, {"verify", "a.js"}, {"verify", "--checks", "speed"}, {"verify", "--changed"}, {"hook", "instal"}} {
		assert.Equal(t, exitCouldNotRun, u.forge(args...).code, args)
	}
}

func TestAdvisoriesCountOnceThereIsACopy(t *testing.T) {
	t.Parallel()
	u := userWith(t, map[string]string{"requirements.txt": "\uFEFFopen\r\nOld_Thing==1.0\r\n", "a.py": ""})
	verify := func() outcome { return u.forge("verify", "--checks", "vulnerabilities") }
	assert.Contains(t, verify().stdout, "advisories were not checked")

	file, err := os.Create(t.TempDir() + "/all.zip")
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	w, err := archive.Create("A.json")
	require.NoError(t, err)
	_, err = io.WriteString(w, `{"id": "OSV-1", "affected": [{"package": {"ecosystem": "PyPI", "name": "old-thing"},
		"ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "1.1"}]}]}]}`)
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	assert.Contains(t, u.forge("vulndb", "update", "--from", file.Name()).stdout, "PyPI  1 advisory,")

	found := verify()
	assert.Equal(t, exitDidNotPass, found.code)
	assert.Regexp(t, `(?s)not checked against advisories: open.*requirements.txt:2: error \[OSV-1\].*Upgrade to 1.1`, found.stdout)
}

func TestTheInstalledHookAnswersEachAgent(t *testing.T) {
	t.Parallel()
	for agent, c := range map[string]struct{ event, want string }{
		"claude": {`{"session_id": "s", "cwd": "%s/src", "stop_hook_active": false}`, `{"decision":"block","reason":"Forge's checks fail: vulnerabilities`},
		"cursor": {"\uFEFF" + `{"conversation_id": "c", "workspace_roots": ["%s"], "status": "completed"}`, `{"followup_message":"Forge's checks fail`},
	} {
		u := userWith(t, map[string]string{"a.js": "eval(prompt());\n", "src/b.js": ""})
		var installed struct{ Command string }
		require.NoError(t, json.Unmarshal([]byte(u.forge("hook", "install", "--agent", agent, "--no-run", "--json").stdout), &installed))
		stop := func(event string) outcome {
			cmd := u.command(strings.Fields(installed.Command)[1:]...)
			cmd.Stdin = strings.NewReader(fmt.Sprintf(event, u.dir))
			return u.finish(cmd)
		}
		assert.Zero(t, stop(`{"conversation_id": "%s", "status": "aborted"}`))
		blocked := stop(c.event)
		assert.Equal(t, 0, blocked.code)
		assert.Contains(t, blocked.stdout, c.want)
		require.NoError(t, workspaces.Folder(u.dir).Remove("a.js"))
		assert.Zero(t, stop(c.event), "a pass is silent")
	}
}
