package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/sandbox"
)

var asTextOnly = map[string]string{"FORGE_MODEL_TOOLS": "text"}

const endInText = "end.txt\n```\nend\n```\n"

func TestEachToolNativelyAndAsText(t *testing.T) {
	files := map[string]string{"src/a.py": "def save(x):\r\n    return 1\r\n", "b.txt": "b\n", "c.txt": "c\n"}
	calls := []scripted{
		{"name": "list", "arguments": scripted{"path": "src"}},
		{"name": "search", "arguments": scripted{"pattern": "save("}},
		{"name": "read", "arguments": scripted{"path": "a.py"}},
		{"name": "edit", "arguments": scripted{"path": "./src/a.py", "old": "return 1\n", "new": "return 2\n"}},
		{"name": "patch", "arguments": scripted{"diff": "--- a/b.txt\n+++ b/b.txt\n@@ -1 +1 @@\n-b\n+B\n"}},
		{"name": "delete", "arguments": scripted{"path": "c.txt"}},
		{"name": "run", "arguments": scripted{"command": "cat b.txt; rm b.txt; exit 3"}},
		{"name": "write", "arguments": scripted{"path": "b.txt"}},
	}
	var inText strings.Builder
	for _, call := range calls {
		inText.WriteString("```tool\n" + mustJSON(t, call) + "\n```\n")
	}
	run := RunTool(testkit.Sandbox(t), func(context.Context, *sandbox.Command) func() { return func() {} })
	for _, d := range []*desk{
		newDesk(t, files, nil, scripted{"calls": calls}, finish, calling("check", nil)),
		newDesk(t, files, asTextOnly, inText.String(), endInText),
	} {
		job := d.job()
		job.Tools = append(job.Tools, run)
		require.NoError(t, d.Work(t.Context(), job))
		for _, want := range []string{"src/a.py:1: def save(x):", "there is no file a.py, but there is src/a.py", "exit code 3\nB\n", `"content" is missing`} {
			assert.Contains(t, d.told(), want)
		}
		assert.Equal(t, "def save(x):\r\n    return 2\r\n", d.file("src/a.py"))
		assert.Equal(t, "B\n", d.file("b.txt"))
		assert.Equal(t, []string{"b.txt", "end.txt", "src/a.py"}, d.names())
	}
}

func TestAPathOutOfTheProjectIsRefused(t *testing.T) {
	outside := t.TempDir()
	var replies []any
	for _, name := range []string{"../x.txt", filepath.Join(outside, "x.txt"), "link/x.txt", "a/../../x.txt", `..\x.txt`, ".git/config", "node_modules/x/index.js"} {
		replies = append(replies, calling("write", scripted{"path": name, "content": "x"}))
	}
	d := newDesk(t, nil, nil, append(replies, finish, "done")...)
	require.NoError(t, os.Symlink(outside, filepath.Join(string(d.Folder), "link")))
	require.NoError(t, d.Work(t.Context(), d.job()))
	assert.NoFileExists(t, filepath.Join(outside, "x.txt"))
	assert.NoFileExists(t, filepath.Join(string(d.Folder), "..", "x.txt"))
	assert.NoDirExists(t, filepath.Join(string(d.Folder), ".git"))
	assert.Equal(t, []string{"end.txt", "link"}, d.names())
	assert.Contains(t, d.told(), "is a link")
}

func TestAReplyCutAtTheTokenLimitWritesNothingPartial(t *testing.T) {
	cut := func(text string) scripted { return scripted{"text": text, "stop": "length"} }
	native := calling("write", scripted{"path": "half.py", "content": "def f("})
	native["stop"] = "length"
	for _, d := range []*desk{
		newDesk(t, nil, asTextOnly, cut("whole.py\n```python\nx = 1\n```\nhalf.py\n```python\ndef f("), cut("README.md\n```\n# Use\n```sh\nrun\n```"), endInText),
		newDesk(t, map[string]string{"whole.py": ""}, nil, native, finish, "done"),
	} {
		require.NoError(t, d.Work(t.Context(), d.job()))
		assert.Equal(t, []string{"end.txt", "whole.py"}, d.names())
		assert.Contains(t, d.told(), cutOff)
	}
}

func TestTextThatIsNoWholeFileChangesNothing(t *testing.T) {
	const before = "def a():\n    return 1\n\n\ndef b():\n    return 2\n"
	for want, d := range map[string]*desk{
		"put the file's path": newDesk(t, map[string]string{"a.py": before}, asTextOnly, "```python\ndef a():\n    return 3\n```", endInText),
		"rest is unchanged":   newDesk(t, map[string]string{"a.py": before}, asTextOnly, "a.py\n```python\ndef a():\n    return 3\n# ... the rest is unchanged\n```", endInText),
		"wrote end.txt":       newDesk(t, map[string]string{"a.py": before}, nil, finish, "I changed this in\n\n`a.py`:\n```python\nreturn 3\n```"),
	} {
		require.NoError(t, d.Work(t.Context(), d.job()))
		assert.Equal(t, before, d.file("a.py"))
		assert.Equal(t, []string{"a.py", "end.txt"}, d.names())
		assert.Contains(t, d.told(), want)
	}
}

func TestOneRefusalStopsAWholePatch(t *testing.T) {
	diff := "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+A\n--- a/b.txt\n+++ b/b.txt\n@@ -1 +1 @@\n-b\n+B\n"
	d := newDesk(t, map[string]string{"a.txt": "a\n", "b.txt": "b\n"}, nil, calling("patch", scripted{"diff": diff}), finish, "done")
	job := d.job()
	job.Guard = func(change Change) error { return map[string]error{"b.txt": errors.New("b is frozen")}[change.Path] }
	require.NoError(t, d.Work(t.Context(), job))
	assert.Equal(t, "a\nb\n", d.file("a.txt")+d.file("b.txt"))
	assert.Contains(t, d.told(), "b is frozen")
}
