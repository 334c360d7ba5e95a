package patch_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/patch"
	"forge/internal/task"
	"forge/internal/testkit"
	"forge/workspaces"
)

var (
	before = map[string]string{"same": "a\n", "crlf.py": "\uFEFFa\r\nb\r\n", "a b/no end": "x", "gone": "g\n", "latin": "caf\xe9\nx\n"}
	after  = map[string]string{"same": "a\n", "crlf.py": "\uFEFFa\r\nc\r\n", "a b/no end": "y", "new/file": "n\n", "latin": "caf\xe9\ny\n"}
)

func between(t *testing.T, from, to workspaces.Folder) patch.Patch {
	p, err := patch.Between(from, to)
	require.NoError(t, err)
	return p
}

func TestAPatchTurnsOneFolderIntoTheOtherAndBack(t *testing.T) {
	from, to := testkit.Folder(t, before), testkit.Folder(t, after)
	require.NoError(t, to.Write("empty", nil))
	p := between(t, from, to)
	assert.Equal(t, []string{"a b/no end", "crlf.py", "empty", "gone", "latin", "new/file"}, p.Files())
	require.NoError(t, p.ApplyTo(from))
	assert.Empty(t, between(t, from, to))
	require.NoError(t, p.Reversed().ApplyTo(from))
	assert.Empty(t, between(t, from, testkit.Folder(t, before)))
	assert.Empty(t, p.Then(p.Reversed()))
}

func TestGitTakesTheDiff(t *testing.T) {
	from, to := testkit.Folder(t, before), testkit.Folder(t, after)
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = string(from), strings.NewReader(between(t, from, to).Diff())
	output, err := apply.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Empty(t, between(t, from, to))
}

func TestAFileThatChangedMeanwhileStopsThePatchWhole(t *testing.T) {
	from := testkit.Folder(t, before)
	p := between(t, from, testkit.Folder(t, after))
	require.NoError(t, from.Write("latin", []byte("mine\n")))
	assert.Equal(t, task.Conflict, task.CodeOf(p.ApplyTo(from)))
	assert.Equal(t, []string{"latin"}, between(t, from, testkit.Folder(t, before)).Files())
}
