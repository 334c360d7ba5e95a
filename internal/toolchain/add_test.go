package toolchain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/workspaces"
)

func contents(t *testing.T, folder workspaces.Folder) map[string]string {
	t.Helper()
	list, err := folder.List()
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range list {
		data, err := folder.Read(file.Path, 1<<20)
		require.NoError(t, err)
		files[file.Path] = string(data)
	}
	return files
}

func TestADependencyIsPinned(t *testing.T) {
	tools := testkit.Battery(t).Tools
	for stack, c := range map[string]struct {
		name, version, missing string
		// want has a pattern for each file.
		files, want map[string]string
	}{
		"python": {
			"python-dateutil", "2.9.0.post0", "0.0.999", map[string]string{"requirements.txt": "\uFEFF# ours\r\n"},
			map[string]string{"requirements.txt": `^\x{FEFF}# ours\r\npython-dateutil==2\.9\.0\.post0\r\nsix==[\d.]+\r\n$`},
		},
		"node": {
			"ms", "", "0.0.999", map[string]string{"web/package.json": "{\n\t\"name\": \"a\"\n}\n"},
			map[string]string{"web/package.json": `\n\t\t"ms": "\d[\d.]+"\n`, "web/package-lock.json": `"node_modules/ms": \{\s*"version": "[\d.]+",\s*"integrity"`},
		},
		"go": {
			"github.com/google/uuid", "v1.6.0", "v1.999.0", map[string]string{"go.mod": "module a.test/a\n\ngo 1.24\n"},
			map[string]string{"go.mod": `\nrequire github.com/google/uuid v1.6.0\n$`, "go.sum": `uuid v1.6.0 h1:`},
		},
	} {
		t.Run(stack, func(t *testing.T) {
			t.Parallel()
			project := testkit.Folder(t, c.files)
			for _, bad := range [][2]string{{"-e", ""}, {"./a", ""}, {"a.tgz", ""}, {c.name, "file:a"}} {
				assert.Equal(t, task.InvalidRequest, task.CodeOf(tools.AddDependency(t.Context(), project, stack, bad[0], bad[1], false)), bad)
			}
			var failed *toolchain.InstallError
			require.ErrorAs(t, tools.AddDependency(t.Context(), project, stack, c.name, c.missing, false), &failed)
			assert.Equal(t, c.files, contents(t, project))
			assert.False(t, toolchain.Declares(project, stack, c.name))

			require.NoError(t, tools.AddDependency(t.Context(), project, stack, c.name, c.version, false))
			got := contents(t, project)
			assert.Len(t, got, len(c.want))
			for name, pattern := range c.want {
				assert.Regexp(t, pattern, got[name])
			}
			assert.True(t, toolchain.Declares(project, stack, c.name))
		})
	}
}
