package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
)

// asForge makes the test binary act as the forge command.
const asForge = "FORGE_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asForge) != "" {
		main()
	}
	os.Exit(m.Run())
}

// user runs forge in an empty folder, with a data folder of their own.
type user struct {
	t       testing.TB
	program string
	dir     string
	env     []string
}

type outcome struct {
	code           int
	stdout, stderr string
}

func newUser(t testing.TB, env ...string) user {
	own := []string{asForge + "=1", "FORGE_DATA_DIR=" + t.TempDir(), "FORGE_CACHE_DIR=" + testkit.CacheDir(t), "GORACE=atexit_sleep_ms=0"}
	program, err := os.Executable()
	require.NoError(t, err)
	return user{t: t, program: program, dir: t.TempDir(), env: append(own, env...)}
}

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(u.program, args...)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), u.env...)
	return cmd
}

func (u user) forge(args ...string) outcome { return u.finish(u.command(args...)) }

func (u user) finish(cmd *exec.Cmd) outcome {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(u.t, err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// startUntil starts a command, and returns the last group of the pattern once a line of its standard error matches.
func (u user) startUntil(cmd *exec.Cmd, pattern string) string {
	stderr, err := cmd.StderrPipe()
	require.NoError(u.t, err)
	require.NoError(u.t, cmd.Start())
	u.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var seen []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); seen = append(seen, lines.Text()) {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return match[len(match)-1]
		}
	}
	require.FailNow(u.t, "the command ended first", "wanted %s in %q", pattern, seen)
	return ""
}

// serve starts a server on a free port, and returns its address.
func (u user) serve() (*exec.Cmd, string) {
	cmd := u.command("serve")
	cmd.Env = append(cmd.Env, "PORT=0")
	return cmd, u.startUntil(cmd, `"listening","url":"([^"]+)"`)
}
