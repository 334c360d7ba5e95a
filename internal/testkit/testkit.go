// Package testkit gives tests the real parts that they share: a sandbox, and Python with a cache that outlasts the run.
package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

// CacheDir is where tests install tools and dependencies, once for all runs.
func CacheDir(t testing.TB) string {
	t.Helper()
	base, err := os.UserCacheDir()
	require.NoError(t, err)
	return filepath.Join(base, "forge-dev", "cache")
}

// Sandbox returns a sandbox of the best tier that this machine has.
func Sandbox(t testing.TB) *sandbox.Sandbox {
	t.Helper()
	box, err := sandbox.New(sandbox.Config{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, box.Close()) })
	return box
}

// Python returns a toolchain over the shared cache.
func Python(t testing.TB, box *sandbox.Sandbox) *toolchain.Python {
	t.Helper()
	return toolchain.NewPython(box, CacheDir(t), "")
}

// Folder writes files, given by slash-separated path, into a new temporary folder.
func Folder(t testing.TB, files map[string]string) workspaces.Folder {
	t.Helper()
	folder := workspaces.Folder(t.TempDir())
	for name, text := range files {
		require.NoError(t, folder.Write(name, []byte(text)))
	}
	return folder
}
