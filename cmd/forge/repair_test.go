package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
)

func (u user) read(name string) string {
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	require.NoError(u.t, err)
	return string(data)
}

func TestRepairOfFiles(t *testing.T) {
	t.Parallel()
	const broken, hopeless = "\uFEFFif x = 1:\r\n    print(x\r\n", "These are just some words, aren't they? @@ $$ ??\n"
	u := userWith(t, map[string]string{"src/a.py": broken, "ok.go": "package ok\n", "words.ts": hopeless, "notes.txt": ""})
	dry := u.forge("repair", "--dry-run", "src/a.py")
	assert.Equal(t, 0, dry.code, dry.stderr)
	assert.Contains(t, dry.stdout, "+++ b/src/a.py")
	assert.Equal(t, broken, u.read("src/a.py"))

	done := u.forge("repair", "--json", "words.ts", "src/a.py", "ok.go")
	assert.Equal(t, exitDidNotPass, done.code)
	var result struct {
		Files []struct{ Path, Status string }
	}
	require.NoError(t, json.Unmarshal([]byte(done.stdout), &result))
	assert.Equal(t, []struct{ Path, Status string }{{"words.ts", "unrepaired"}, {"src/a.py", "repaired"}, {"ok.go", "valid"}}, result.Files)
	assert.Equal(t, "\uFEFFif x == 1:\r\n    print(x)\r\n", u.read("src/a.py"))
	assert.Equal(t, hopeless, u.read("words.ts"))

	for _, args := range [][]string{{"repair"}, {"repair", "gone.py"}, {"repair", "notes.txt"}, {"repair", "src", "ok.go"}, {"refactor"}, {"refactor", " "}, {"refactor", "Modernise", "gone.py"}} {
		assert.Equal(t, exitCouldNotRun, u.forge(args...).code, args)
	}
}

func TestRepairThenRefactorAFolder(t *testing.T) {
	t.Parallel()
	const good = "def twice(n):\n    return 2 * n\n"
	u := newUser(t)
	u.dir = string(testkit.Folder(t, map[string]string{
		"calc.py": strings.Replace(good, ":", "", 1), ".gitignore": "out/\n", "out/old.py": "def (\n", "forge.toml": "[commands]\ntest = \"python -m unittest\"\n",
		"test_calc.py": "import unittest\n\nimport calc\n\n\nclass Calc(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(calc.twice(4), 8)\n",
	}))
	require.NoError(t, os.Chmod(filepath.Join(u.dir, "calc.py"), 0o750))
	assert.Contains(t, u.forge("repair", "--dry-run", ".").stdout, "1 file would change")
	assert.NotEqual(t, good, u.read("calc.py"))
	repaired := u.forge("repair", ".")
	assert.Equal(t, 0, repaired.code, repaired.stdout+repaired.stderr)
	assert.Equal(t, good, u.read("calc.py"))
	info, err := os.Stat(filepath.Join(u.dir, "calc.py"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o750), info.Mode())

	partly := u.forge("refactor", "Rename twice to double, and add caching")
	assert.Equal(t, exitDidNotPass, partly.code)
	assert.Regexp(t, `(?s)\+def double.*Unmet\n  add caching: .*PARTIAL`, partly.stdout)
	assert.Contains(t, u.read("test_calc.py"), "calc.double(4)")
}
