package toolchain_test

import (
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/sandbox"
)

func quiet(string) {}

func TestAnUnfitPythonIsNamedWithTheFix(t *testing.T) {
	for cause, script := range map[string]string{
		"3.8.10, which is too old": `echo '{"version": "3.8.10", "major": 3, "minor": 8, "has_venv": true}'`,
		"python3-venv":             `echo '{"version": "3.12.1", "major": 3, "minor": 12, "has_venv": false}'`,
		"does not run":             `exit 127`,
	} {
		program := filepath.Join(t.TempDir(), "python3")
		require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
		_, err := toolchain.New(testkit.Sandbox(t), t.TempDir(), program).Python.Interpreter(t.Context())
		assert.Equal(t, task.ToolMissing, task.CodeOf(err))
		assert.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, "Python 3.11 or newer")
	}
}

func TestAColdCacheWithNoIndexSaysSoAndKeepsNothing(t *testing.T) {
	// An index of the test's own, which hangs up on everyone.
	index, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer index.Close()
	go func() {
		for conn, err := index.Accept(); err == nil; conn, err = index.Accept() {
			conn.Close()
		}
	}()
	t.Setenv("PIP_INDEX_URL", "http://"+index.Addr().String())
	t.Setenv("PIP_CONFIG_FILE", os.DevNull)
	t.Setenv("PIP_EXTRA_INDEX_URL", "")
	t.Setenv("PIP_FIND_LINKS", "")
	t.Setenv("no_proxy", "127.0.0.1")

	cache := t.TempDir()
	_, err = toolchain.New(testkit.Sandbox(t), cache, "").Python.Kit(t.Context(), testkit.Folder(t, nil), quiet).Tools()
	assert.Equal(t, task.ToolMissing, task.CodeOf(err))
	assert.ErrorContains(t, err, "Run once with network access")
	left, err := filepath.Glob(filepath.Join(cache, "python", "*", "bin"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestRequirementsAsPeopleSaveThemShareOneInstall(t *testing.T) {
	python := testkit.Battery(t).Tools.Python
	var mu sync.Mutex
	var said []string
	for i, files := range []map[string]string{
		{"requirements.txt": "pytest==9.2.0\n"},
		{"requirements.txt": "\uFEFF# tests\r\n\r\n  pytest==9.2.0  # the runner\r\n"},
		{"requirements-dev.txt": "-r more/base.txt", "more/base.txt": "pytest==9.2.0\n-r ../requirements-dev.txt"},
	} {
		dependencies, err := python.Kit(t.Context(), testkit.Folder(t, files), func(message string) {
			mu.Lock()
			defer mu.Unlock()
			if i > 0 {
				said = append(said, message)
			}
		}).Dependencies()
		require.NoError(t, err)
		assert.Equal(t, []string{"pytest"}, dependencies.Names())
	}
	assert.Empty(t, said, "only the first needs an install")
}

func TestOnlyNamedPackagesAreInstalled(t *testing.T) {
	python := testkit.Battery(t).Tools.Python
	for _, line := range []string{"-e ./local", "./local", "--index-url=x", "thing.tar.gz", "thing @ file:///thing", "-r ../outside.txt"} {
		_, err := python.Kit(t.Context(), testkit.Folder(t, map[string]string{"requirements.txt": line}), quiet).Dependencies()
		var refused *toolchain.InstallError
		assert.ErrorAs(t, err, &refused, line)
	}
}

func TestACommandGetsAPrivateLayerOverTheCache(t *testing.T) {
	battery := testkit.Battery(t)
	python, project := battery.Tools.Python, testkit.Folder(t, map[string]string{"requirements.txt": "pytest==9.2.0"})
	for range 2 { // the second time, the layer is there already
		command := sandbox.Command{Dir: string(project), Args: []string{"sh", "-c", `pytest --version 2>&1; python -c "import sys; print(sys.prefix)"`}}
		require.NoError(t, python.Enter(t.Context(), &command, project, project, true))
		result, err := battery.Sandbox.Run(t.Context(), command)
		require.NoError(t, err)
		assert.Equal(t, "pytest 9.2.0\n"+filepath.Join(string(project), ".venv")+"\n", result.Stdout, result.Stderr)
	}
}

func TestForgeTomlAsPeopleSaveIt(t *testing.T) {
	commands, err := toolchain.ReadCommands(testkit.Folder(t, map[string]string{"forge.toml": "\uFEFF\r\n[Commands]\r\nRun = \"serve\"\r\n"}))
	require.NoError(t, err)
	assert.Equal(t, "serve", commands.Run)
	_, err = toolchain.ReadCommands(testkit.Folder(t, map[string]string{"forge.toml": "[commands"}))
	assert.ErrorContains(t, err, "forge.toml")
}
