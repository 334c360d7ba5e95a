package sandbox_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/sandbox"
)

var projectFiles = map[string]string{
	"test_sum.py":      "import greeting\ndef test_it(tmp_path):\n    (tmp_path / 'a').write_text(greeting.TEXT)\n",
	"package.json":     `{"name": "p", "version": "1.0.0", "scripts": {"test": "node -p \"require('dep')\""}}`,
	"dep/package.json": `{"name": "dep", "version": "1.0.0"}`,
	"dep/index.js":     `module.exports = "from npm"`,
	"go/go.mod":        "module p\n\ngo 1.21\n",
	"go/p_test.go":     "package p\nimport \"testing\"\nfunc TestIt(t *testing.T) { t.Log(t.TempDir()) }\n",
	"page.html":        `<body><script>document.write("from " + "chromium")</script>`,
}

var wheelFiles = map[string]string{
	"greeting.py":                   "TEXT = 'hello'\n",
	"greeting-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n",
	"greeting-1.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
	"greeting-1.dist-info/RECORD":   "",
}

func writeProject(b bench) {
	for name, text := range projectFiles {
		write(b, filepath.Join(b.project, name), text)
	}
	file, err := os.Create(filepath.Join(b.project, "greeting-1-py3-none-any.whl"))
	require.NoError(b, err)
	defer file.Close()
	wheel := zip.NewWriter(file)
	for name, text := range wheelFiles {
		entry, err := wheel.Create(name)
		require.NoError(b, err)
		_, err = entry.Write([]byte(text))
		require.NoError(b, err)
	}
	require.NoError(b, wheel.Close())
}

func TestRealWorkRuns(t *testing.T) {
	t.Parallel()
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	goCache := filepath.Join(cache, "forge-dev", "sandboxed-go")
	require.NoError(t, os.MkdirAll(goCache, 0o755))
	forEach(t, everyVariant, sandbox.Config{}, func(b bench) {
		if testing.Short() && b.abi != 0 {
			b.Skip("each tier is run on the newest version")
		}
		writeProject(b)
		for line, want := range map[string]string{
			python + " -m pip install --no-index --target lib *.whl && PYTHONPATH=lib " + python + " -m pytest -q test_sum.py": "1 passed",
			"npm pack ./dep && npm install --offline --no-audit dep-1.0.0.tgz && npm test":                                     "from npm",
			"cd go && GOCACHE=" + goCache + " go test -count=1 -vet=off":                                                       "PASS",
			"git init -q . && git add page.html && git -c user.name=n -c user.email=n@example.com commit -qm first && git log": "first",
			"chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --disable-background-networking " +
				"--disable-component-update --no-first-run --dump-dom file://$PWD/page.html": "from chromium",
		} {
			command := b.command("sh", "-c", line)
			command.Write, command.Timeout = []string{goCache}, 5*time.Minute
			result := b.run(command)
			assert.Zero(b, result.ExitCode, "%s\n%s", line, result.Stderr)
			assert.Contains(b, result.Stdout, want)
		}
	})
}

func TestToolchainsUnderTheHomeFolderRun(t *testing.T) {
	home := t.TempDir()
	nvm := filepath.Join(home, ".nvm/versions/node/v1")
	write(t, filepath.Join(home, ".pyenv/shims/pytool"), "#!/bin/sh\nexec "+home+"/.pyenv/versions/3/bin/pytool\n")
	write(t, filepath.Join(home, ".pyenv/versions/3/bin/pytool"), "#!/bin/sh\necho pyenv\n")
	write(t, filepath.Join(nvm, "lib/node_modules/tool/cli"), "#!/bin/sh\necho nvm\n")
	require.NoError(t, os.Mkdir(filepath.Join(nvm, "bin"), 0o755))
	require.NoError(t, os.Symlink("../lib/node_modules/tool/cli", filepath.Join(nvm, "bin/jstool")))
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+"/.pyenv/shims:"+nvm+"/bin:"+os.Getenv("PATH"))
	extra := write(t, filepath.Join(home, "extra/data"), "extra\n")
	forEach(t, everyVariant, sandbox.Config{Read: []string{filepath.Dir(extra)}}, func(b bench) {
		assert.Equal(b, "pyenv\nnvm\nextra\n", b.shell("pytool; jstool; cat "+extra).Stdout)
	})
}
