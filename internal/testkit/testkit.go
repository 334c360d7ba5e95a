// Package testkit gives tests the real parts that they share: a sandbox, and toolchains with a cache that outlasts the run.
package testkit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"forge/internal/advisories"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/verify"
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

// Battery returns one with a sandbox of its own, and toolchains over the shared cache.
func Battery(t testing.TB) verify.Battery {
	t.Helper()
	box := Sandbox(t)
	return verify.Battery{Sandbox: box, Tools: toolchain.New(box, CacheDir(t), ""), Advisories: advisories.Database(t.TempDir())}
}

// Files returns those in a txtar archive.
func Files(t testing.TB, name string) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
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

// GoalWithEntities returns that of a service whose entities, 60 at most, have five fields each. Every other one belongs
// to the one before it.
func GoalWithEntities(count int) string {
	kinds, things := strings.Fields("garden kitchen office harbour studio market"), strings.Fields("chair table lamp crate barrel ladder basket bottle carpet mirror")
	goal, previous := "REST API.", ""
	for i := range count {
		name := kinds[i/len(things)] + "_" + things[i%len(things)]
		goal += "\n- " + name + ": unique code, title, price, quantity, optional due date"
		if i%2 == 1 {
			goal += "; belongs to a " + previous
		}
		previous = name
	}
	return goal
}
