package main

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAfterWarmingABuildInstallsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	stacks, ready, goal := []string{"Python,", "node"}, `^python is ready .*\nnode is ready .*\n$`, "TypeScript CLI for links with a URL, stored in SQLite"
	if testing.Short() { // all that Node's projects can depend on is a gigabyte
		stacks, ready, goal = stacks[:1], `^python is ready .*\n$`, "Python API for links with a URL"
	}
	warmed := u.forge(append([]string{"warm"}, stacks...)...)
	require.Zero(t, warmed.code, warmed.stderr)
	assert.Regexp(t, ready, warmed.stdout)

	built := u.forge("build", goal)
	require.Zero(t, built.code, built.stdout)
	assert.NotContains(t, built.stderr, "first use only")
}

func TestWarmSaysWhatIsNotReady(t *testing.T) {
	t.Parallel()
	u := newUser(t, "FORGE_PYTHON=no-such-python")
	got := u.forge("warm", "python", "--json")
	assert.Equal(t, exitDidNotPass, got.code)
	assert.Regexp(t, `(?s)"ready": false.*Python 3.11 or newer`, got.stdout)

	got = u.forge("warm", "rust")
	assert.Equal(t, exitCouldNotRun, got.code)
	assert.Contains(t, got.stderr, "python, node, go")
}

func TestAProductionServerWarmsInTheBackground(t *testing.T) {
	t.Parallel()
	u := newUser(t, "FORGE_ENV=production", "FORGE_API_KEY=a-key", "FORGE_HOST=127.0.0.1", "PORT=0")
	server := u.command("serve")
	assert.Equal(t, "python", u.startUntil(server, `"a stack is warm","stack":"(\w+)"`))
	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, server.Wait(), "it stops in the middle of the next stack")
}
