//go:build unix

package sandbox_test

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/sandbox"
)

const ownKey = "forge-own-key-0123456789"

func newSandbox(t *testing.T) *sandbox.Sandbox {
	return open(t, sandbox.Config{Secrets: []string{ownKey}, AllowEnv: []string{"WANTED", "COPY_OF_KEY"}})
}

func open(t *testing.T, config sandbox.Config) *sandbox.Sandbox {
	box, err := sandbox.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, box.Close()) })
	return box
}

func shell(line string) sandbox.Command { return sandbox.Command{Args: []string{"sh", "-c", line}} }

func run(t *testing.T, command sandbox.Command) sandbox.Result {
	result, err := newSandbox(t).Run(t.Context(), command)
	require.NoError(t, err)
	return result
}

func TestOutputAndExitCode(t *testing.T) {
	command := shell("cat; pwd; echo oops >&2; exit 3")
	command.Dir, command.Stdin = t.TempDir(), strings.NewReader("in\n")
	result := run(t, command)
	assert.Equal(t, 3, result.ExitCode)
	assert.Equal(t, "in\n"+command.Dir+"\n", result.Stdout)
	assert.Equal(t, "oops\n", result.Stderr)
	assert.Equal(t, 128+9, run(t, shell("kill -9 $$")).ExitCode)
}

func TestOnlyAllowedVariablesPass(t *testing.T) {
	t.Setenv("WANTED", "yes")
	t.Setenv("UNWANTED", "no")
	t.Setenv("COPY_OF_KEY", ownKey)
	t.Setenv("HTTPS_PROXY", "http://proxy.invalid")
	command := shell(`echo "$WANTED|$UNWANTED|$COPY_OF_KEY|$CI|$HTTPS_PROXY"; echo "$HOME"`)
	lines := strings.Split(run(t, command).Stdout, "\n")
	assert.Equal(t, "yes|||1|", lines[0])
	assert.NoDirExists(t, lines[1], "the private home is removed")
	command.Network = true
	assert.Contains(t, run(t, command).Stdout, "yes|||1|http://proxy.invalid")
}

func TestStoppingSendsTermThenKill(t *testing.T) {
	process, err := newSandbox(t).Start(t.Context(), shell(`trap 'echo term' TERM; echo up; while :; do sleep 0.05; done`))
	require.NoError(t, err)
	require.Eventually(t, func() bool { stdout, _, _ := process.Output(); return stdout != "" }, 30*time.Second, 10*time.Millisecond)
	result := process.Stop()
	assert.Equal(t, 128+9, result.ExitCode)
	assert.Equal(t, "up\nterm\n", result.Stdout)
}

func TestCommandsWaitForTheirTurn(t *testing.T) {
	box := open(t, sandbox.Config{MaxCommands: 1})
	first, err := box.Start(t.Context(), shell("sleep 30"))
	require.NoError(t, err)
	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = box.Start(impatient, shell("true"))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	first.Stop()
	_, err = box.Run(t.Context(), sandbox.Command{Args: []string{"no-such-program-here"}})
	require.Error(t, err)
	_, err = box.Run(t.Context(), shell("true"))
	require.NoError(t, err, "a command that could not start gave its turn back")
}

func TestAFloodOfOutputCostsNoMemory(t *testing.T) {
	box := newSandbox(t)
	allocated := func(bytes int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		result, err := box.Run(t.Context(), shell(fmt.Sprint("yes | head -c ", bytes)))
		require.NoError(t, err)
		require.True(t, result.Truncated)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	assert.Less(t, allocated(300<<20), allocated(2<<20)+16<<20)
}

func TestCancelEndsTheCommand(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	process, err := newSandbox(t).Start(ctx, shell("sleep 30"))
	require.NoError(t, err)
	cancel()
	assert.Equal(t, 128+15, process.Wait().ExitCode)
}

func TestLongOutputKeepsHeadAndTail(t *testing.T) {
	var live strings.Builder
	command := shell(`echo first ` + ownKey + `; yes 日本語 | head -c 5000001; printf '\377\nlast ` + ownKey + `'`)
	command.Stdout = &live
	result := run(t, command)
	assert.True(t, result.Truncated)
	assert.True(t, utf8.ValidString(result.Stdout))
	assert.InDelta(t, sandbox.MaxOutput-1, utf8.RuneCountInString(result.Stdout), 1)
	assert.True(t, strings.HasPrefix(result.Stdout, "first [REDACTED]\n日本語\n"))
	assert.True(t, strings.HasSuffix(result.Stdout, "\uFFFD\nlast [REDACTED]"))
	assert.True(t, live.String() == result.Stdout, "the live copy is the same text")
}

func TestCommandsThatCannotStart(t *testing.T) {
	for cause, command := range map[string]sandbox.Command{
		"is empty":        {},
		"NUL":             shell("a\x00b"),
		"no such program": {Args: []string{"no-such-program-here"}},
		"not a folder":    {Args: []string{"true"}, Dir: filepath.Join(t.TempDir(), "absent")},
	} {
		_, err := newSandbox(t).Run(t.Context(), command)
		assert.ErrorContains(t, err, cause)
		assert.NotEqual(t, task.Internal, task.CodeOf(err))
	}
}
