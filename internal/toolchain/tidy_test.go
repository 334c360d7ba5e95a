package toolchain_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
)

// Each folder of the archive is a project. A file with a ".want" beside it must become that, and the others must stay.
// All are named to Tidy but those called "other". Those called "crlf" have such line ends.
func TestTidy(t *testing.T) {
	tools, archive := testkit.Battery(t).Tools, testkit.Files(t, "testdata/tidy.txtar")
	for _, project := range []string{"ruff", "plain-python", "unformatted", "go", "biome", "plain-node", "prettier"} {
		t.Run(project, func(t *testing.T) {
			t.Parallel()
			files, want, named := map[string]string{}, map[string]string{}, []string{"deleted.py", "../outside.py"}
			for path, source := range archive {
				name, isOwn := strings.CutPrefix(path, project+"/")
				if !isOwn || strings.HasSuffix(name, ".want") {
					continue
				}
				files[name], want[name] = source, source
				if tidied, changes := archive[path+".want"]; changes {
					want[name] = tidied
				}
				if strings.Contains(name, "crlf") {
					files[name], want[name] = strings.ReplaceAll(source, "\n", "\r\n"), strings.ReplaceAll(want[name], "\n", "\r\n")
				}
				if !strings.Contains(name, "other") {
					named = append(named, name)
				}
			}
			require.NotEmpty(t, files)
			folder := testkit.Folder(t, files)
			require.NoError(t, tools.Tidy(t.Context(), folder, named))
			assert.Equal(t, want, contents(t, folder))
		})
	}
}
