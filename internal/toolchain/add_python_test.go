package toolchain

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/workspaces"
)

func TestAPythonPinGoesWhereTheProjectKeepsThem(t *testing.T) {
	const (
		project, run, dev = "pyproject.toml", "requirements.txt", "requirements-dev.txt"
		head              = "[project]\nname = \"a\"\n"
	)
	for name, c := range map[string]struct {
		files, want edits
		setup       string
		isDev       bool
	}{
		"nothing yet":       {want: edits{run: "lib==2.0\nunder==1\n"}},
		"nothing yet, dev":  {isDev: true, want: edits{dev: "lib==2.0\nunder==1\n"}},
		"loose":             {files: edits{run: "# top\nflask\nzope>=1"}, want: edits{run: "# top\nflask\nlib==2.0\nzope>=1\n"}},
		"there already":     {files: edits{run: "Lib[x] >=1,<2 ; os_name != 'a'  # why\nlib-b\n"}, want: edits{run: "Lib[x]==2.0 ; os_name != 'a'  # why\nlib-b\n"}},
		"only for tests":    {files: edits{run: "", dev: "-r requirements.txt\nlib==1\n"}, want: edits{run: "lib==2.0\nunder==1\n", dev: "-r requirements.txt\nlib==2.0\n"}},
		"setup has no dev":  {isDev: true, setup: "pip install -r requirements.txt", files: edits{run: "a\n", dev: "b\n"}, want: edits{run: "a\nlib==2.0\n"}},
		"setup has its own": {setup: "pip install -r ./deps.txt", files: edits{"deps.txt": "a\n"}, want: edits{"deps.txt": "a\nlib==2.0\n", run: "lib==2.0\nunder==1\n"}},
		"a service": {
			setup: "pip install -r " + dev, files: edits{project: head + "dynamic = [\"dependencies\"]\n", run: "under==1\n", dev: "-r requirements.txt\n"},
			want: edits{run: "lib==2.0\nunder==1\n"},
		},
		"a tool": {
			setup: "pip install -r " + dev, files: edits{project: head + "dependencies = []\n", dev: "pytest==9\n"},
			want: edits{project: head + "dependencies = [\"lib==2.0\"]\n", dev: "lib==2.0\npytest==9\nunder==1\n"},
		},
		"no list": {files: edits{project: head + "\n[tool.a]\n"}, want: edits{project: head + "dependencies = [\"lib==2.0\"]\n\n[tool.a]\n"}},
		"one line": {
			files: edits{project: head + "dependencies = ['a[b]',]\n"}, want: edits{project: head + "dependencies = ['a[b]', \"lib==2.0\",]\n"},
		},
		"many lines": {
			files: edits{project: head + "dependencies = [\n  \"a\"  # it's [so]\n]\n"},
			want:  edits{project: head + "dependencies = [\n  \"a\",  # it's [so]\n  \"lib==2.0\",\n]\n"},
		},
		"in the list": {files: edits{project: head + "dependencies = [\"lib>=1\"]\n"}, want: edits{project: head + "dependencies = [\"lib==2.0\"]\n"}},
		"a group": {
			isDev: true, files: edits{project: head + "[dependency-groups]\ndev = [\"a\"]\n"},
			want: edits{project: head + "[dependency-groups]\ndev = [\"a\", \"lib==2.0\"]\n"},
		},
		"poetry": {
			files: edits{project: "[tool.poetry.dependencies]\npython = \"^3.11\"\n\n[tool.a]\n"},
			want:  edits{project: "[tool.poetry.dependencies]\npython = \"^3.11\"\nlib = \"==2.0\"\n\n[tool.a]\n"},
		},
		"pipenv": {files: edits{"Pipfile": "[packages]\nLib = {version = \"*\"}\n"}, want: edits{"Pipfile": "[packages]\nLib = {version = \"==2.0\"}\n"}},
	} {
		folder := workspaces.Folder(t.TempDir())
		for file, source := range c.files {
			require.NoError(t, folder.Write(file, []byte(source)))
		}
		settings, err := readPyproject(folder)
		require.NoError(t, err, name)
		files := pythonFiles{folder: folder, edits: edits{}, settings: settings, setup: c.setup}
		require.NoError(t, files.add(addition{dir: ".", name: "lib", version: "2.0", isDev: c.isDev}, "2.0", []string{"under==1"}), name)
		assert.Equal(t, c.want, files.edits, name)
	}
}

func TestEditsAreWrittenAllOrNone(t *testing.T) {
	folder := workspaces.Folder(t.TempDir())
	require.NoError(t, folder.Write("a", []byte("old\r\n")))
	require.NoError(t, os.Symlink("a", string(folder.Sub("c"))))
	require.ErrorContains(t, edits{"a": "new\n", "b": "new\n", "c": "new\n"}.apply(folder), "link")
	kept, err := folder.Read("a", 100)
	require.NoError(t, err)
	assert.Equal(t, "old\r\n", string(kept))
	assert.False(t, folder.Has("b"))
}
