package sandbox

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/sandbox/internal/warden"
)

// Whatever links lead where, a readable path is the one that the kernel would reach, and never holds a private folder.
func TestNoViewHoldsWhatIsPrivate(t *testing.T) {
	folders := []string{"a", "a/b", "a/b/private", "a/b/private/inner", "a/c", "d"}
	step := rapid.SampledFrom([]string{"a", "b", "c", "d", "private", "inner", "..", ".", "link"})
	rapid.Check(t, func(r *rapid.T) {
		base, err := filepath.EvalSymlinks(t.TempDir())
		require.NoError(r, err)
		path := func(label string) string { return filepath.Join(rapid.SliceOfN(step, 1, 4).Draw(r, label)...) }
		for _, folder := range folders {
			require.NoError(r, os.MkdirAll(filepath.Join(base, folder), 0o755))
			target := filepath.Join(rapid.SampledFrom([]string{"", base}).Draw(r, "from"), path("target"))
			require.NoError(r, os.Symlink(target, filepath.Join(base, folder, "link")))
		}
		private := filepath.Join(base, "a/b/private")
		asked := filepath.Join(base, rapid.SampledFrom(folders).Draw(r, "start"), path("asked"))
		want, _ := filepath.EvalSymlinks(asked)
		require.Equal(r, want, follow(asked, map[string]string{}))

		view := warden.View{Links: map[string]string{}}
		viewer{private: []string{private}}.addRead(&view, asked)
		require.False(r, warden.Within(private, view.Read...), "%v", view.Read)
		for _, given := range view.Read {
			require.True(r, warden.Within(given, want))
			require.True(r, !warden.Within(given, private) || warden.Within(want, private))
		}
	})
}
