package toolchain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/workspaces"
)

func TestEachKindOfManifestIsRead(t *testing.T) {
	for want, file := range map[string][2]string{
		"a==1 b>=2 c d": {"pyproject.toml", `
			[project]
			name = "Own_Name"
			dependencies = ["a==1"]
			optional-dependencies = {test = ["b>=2", "own-name[x]"], docs = ["no"]}
			[dependency-groups]
			dev = ["c", {include-group = "typing"}]
			typing = ["d"]`},
		"a>=1.2,<2 b>=0.3.1,<0.4 c[x,y]>=1.2.3,<1.3 d e==2.0": {"pyproject.toml", `
			[tool.poetry.dependencies]
			python = "^3.11"
			a = "^1.2"
			b = "^0.3.1"
			c = {version = "~1.2.3", extras = ["x", "y"]}
			[tool.poetry.group.dev.dependencies]
			d = "*"
			e = "2.0"`},
		"a b==1":    {"Pipfile", "[packages]\na = '*'\n[dev-packages]\nb = '==1'"},
		"a[x] b>=1": {"setup.py", "setup(name='n', install_requires=[\n 'a[x]',\n \"b>=1\"], packages=['n'])"},
		"a c<2":     {"setup.cfg", "[options]\ninstall_requires =\n  a\n  c<2\npackages = find:"},
		"a==1":      {"requirements.txt", "-e .\n-c constraints.txt\na==1 \\\n  --hash=sha256:00 \\\n  --hash=sha256:11\n"},
	} {
		folder := workspaces.Folder(t.TempDir())
		require.NoError(t, folder.Write(file[0], []byte(file[1])))
		requirements, err := readRequirements(folder)
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(requirements, " "))
	}
}
