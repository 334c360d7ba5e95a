package testkit

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// ClientsPython returns a Python that has the packages in clients.txt.
func ClientsPython(t testing.TB) string {
	t.Helper()
	venv := filepath.Join(filepath.Dir(CacheDir(t)), "clients")
	require.FileExists(t, filepath.Join(venv, "installed"), "`make test` installs the Python clients")
	return filepath.Join(venv, "bin", "python")
}
