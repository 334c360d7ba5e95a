//go:build unix

package workspaces_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/internal/task"
	"forge/workspaces"
)

// planted returns a project in which untrusted code left links and a FIFO, and the canary that the links aim at.
func planted(t *testing.T) (project workspaces.Folder, canary string) {
	base := t.TempDir()
	dir := filepath.Join(base, "project")
	canary = filepath.Join(base, "canary")
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "app", "__pycache__"), 0o755))
	require.NoError(t, os.WriteFile(canary, []byte("canary"), 0o644))
	project = workspaces.Folder(dir)
	for _, name := range []string{"app/main.py", "app/__pycache__/main.pyc", "app.db"} {
		require.NoError(t, project.Write(name, []byte("x = 1\n")))
	}
	require.NoError(t, os.Symlink(canary, filepath.Join(dir, "link")))
	require.NoError(t, os.Symlink("..", filepath.Join(dir, "up")))
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o644))
	return project, canary
}

func TestBadPathsAreRefusedByName(t *testing.T) {
	project, _ := planted(t)
	for name, cause := range map[string]string{
		"../canary":              "leaves the workspace",
		"/etc/hostname":          "leaves the workspace",
		"app/../../canary":       "leaves the workspace",
		"a\x00b":                 "malformed",
		"link":                   "is a link",
		"up/canary":              "is a link",
		"fifo":                   "not a regular file",
		"fifo/x":                 "not a folder",
		"app":                    "not a regular file",
		strings.Repeat("n", 300): "too long",
	} {
		_, readErr := project.Read(name, 100)
		for _, err := range []error{readErr, project.Write(name, nil)} {
			assert.Equal(t, task.InvalidRequest, task.CodeOf(err), name)
			assert.ErrorContains(t, err, cause, name)
		}
	}
	_, err := project.Read("absent.py", 100)
	assert.Equal(t, task.NotFound, task.CodeOf(err))
	_, err = project.Read("app/main.py", 2)
	assert.Equal(t, task.PayloadTooLarge, task.CodeOf(err))
}

func TestNoPathReachesOutside(t *testing.T) {
	project, canary := planted(t)
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{"..", ".", "", "app", "up", "link", "fifo", "canary", "project", `..\`, "%2e%2e"}), 1, 5)
	for seed := range 1000 {
		name := strings.Join(parts.Example(seed), "/")
		data, _ := project.Read(name, 100)
		require.NotEqual(t, "canary", string(data), name)
		_ = project.Write(name, []byte("overwritten"))
		if name != "fifo" {
			_ = project.Remove(name)
		}
		data, err := os.ReadFile(canary)
		require.NoError(t, err, name)
		require.Equal(t, "canary", string(data), name)
	}
	outside, err := os.ReadDir(filepath.Dir(canary))
	require.NoError(t, err)
	assert.Len(t, outside, 2)
}

func TestArchiveAndExportHoldOnlyTheProjectsOwnFiles(t *testing.T) {
	project, _ := planted(t)
	var data bytes.Buffer
	require.NoError(t, project.Archive(&data))
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	require.NoError(t, err)
	require.Len(t, archive.File, 1)
	assert.Equal(t, "app/main.py", archive.File[0].Name)

	out := filepath.Join(t.TempDir(), "new", "out")
	require.NoError(t, project.Export(out))
	exported, err := filepath.Glob(filepath.Join(out, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(out, "app")}, exported)
	assert.NoDirExists(t, filepath.Join(out, "app", "__pycache__"))

	assert.ErrorContains(t, project.Export(out), "is not empty")
	assert.ErrorContains(t, project.Export(filepath.Join(out, "app", "main.py")), "not a directory")
}

func TestHashFollowsTheFilesButNotByProducts(t *testing.T) {
	project, _ := planted(t)
	hash := func() string {
		sum, err := project.Hash()
		require.NoError(t, err)
		return sum
	}
	first := hash()
	require.NoError(t, project.Write(".pytest_cache/x", []byte("x")))
	assert.Equal(t, first, hash())
	require.NoError(t, project.Write("app/main.py", []byte("x = 2\n")))
	second := hash()
	assert.NotEqual(t, first, second)
	require.NoError(t, os.Mkdir(filepath.Join(string(project), "not-utf8-\xff"), 0o755))
	require.NoError(t, os.Symlink("x", filepath.Join(string(project), "not-utf8-\xff", "link")))
	assert.NotEqual(t, second, hash())
}

func TestAFileWhoseNameIsNotUTF8IsReadAndClonedButNotWritten(t *testing.T) {
	project, canary := planted(t)
	const name = "d\xe9/caf\xe9.sh"
	if os.Mkdir(string(project.Sub("d\xe9")), 0o755) != nil {
		t.Skip("this file system has no such names")
	}
	require.NoError(t, os.WriteFile(string(project.Sub(name)), []byte("true"), 0o755))
	clone := workspaces.Folder(t.TempDir()).Sub("clone")
	require.NoError(t, project.Clone(string(clone)))

	data, err := clone.Read(name, 10)
	require.NoError(t, err)
	assert.Equal(t, "true", string(data))
	info, err := os.Stat(string(clone.Sub(name)))
	require.NoError(t, err)
	assert.True(t, workspaces.File{Mode: info.Mode()}.IsExecutable())
	target, _ := os.Readlink(string(clone.Sub("link")))
	assert.Equal(t, canary, target)
	assert.FileExists(t, string(clone.Sub("app/__pycache__/main.pyc")))
	assert.NoFileExists(t, string(clone.Sub("fifo")))

	assert.ErrorContains(t, clone.Write(name, nil), `"d\xe9/caf\xe9.sh" cannot be written`)
	_, err = clone.Read("\xe9/../../canary", 10)
	assert.ErrorContains(t, err, "leaves the workspace")
}

func TestOnlyATaskIDNamesAWorkspace(t *testing.T) {
	set, err := workspaces.Open(t.TempDir())
	require.NoError(t, err)
	assert.True(t, set.Writable())
	_, err = set.Get("../other")
	assert.Equal(t, task.NotFound, task.CodeOf(err))

	workspace, err := set.Get(task.NewID())
	require.NoError(t, err)
	require.NoError(t, workspace.Reset())
	require.NoError(t, workspace.Project.Write("locked/file", nil))
	require.NoError(t, os.Chmod(filepath.Join(string(workspace.Project), "locked"), 0))
	require.NoError(t, workspace.Destroy())
	assert.NoDirExists(t, string(workspace.Project))
}
