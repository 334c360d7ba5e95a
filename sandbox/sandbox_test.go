//go:build unix

package sandbox_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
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
	box, err := sandbox.New(sandbox.Config{Secrets: []string{ownKey}, AllowEnv: []string{"WANTED", "COPY_OF_KEY"}})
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

func TestTimeoutSendsTermThenKill(t *testing.T) {
	command := shell(`trap 'echo term' TERM; sh -c 'trap "" TERM; echo $$ > pid; exec sleep 30' & echo up; while :; do sleep 0.05; done`)
	command.Dir, command.Timeout = t.TempDir(), time.Second
	result := run(t, command)
	assert.True(t, result.TimedOut)
	assert.Equal(t, sandbox.ExitTimeout, result.ExitCode)
	assert.Equal(t, "up\nterm\n", result.Stdout)
	text, err := os.ReadFile(filepath.Join(command.Dir, "pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	assert.Eventually(t, func() bool { return syscall.Kill(pid, 0) != nil }, 20*time.Second, 10*time.Millisecond)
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
