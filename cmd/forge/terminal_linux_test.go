package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// terminal is a tmux server of the test's own, with one forge command in it.
type terminal struct {
	user
	socket string
}

func (u user) inTerminal(args ...string) terminal {
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	require.NoError(u.t, err)
	t := terminal{u, filepath.Join(dir, "socket")}
	t.tmux("-f", os.DevNull, "new-session", "-d", "-x", "140", "-y", "70", "trap : INT; "+shellescape.QuoteCommand(append([]string{u.program}, args...))+`; echo "ended with $?"; sleep 600`)
	u.t.Cleanup(func() {
		t.tmux("kill-server")
		os.RemoveAll(dir)
	})
	return t
}

func (t terminal) tmux(args ...string) string {
	cmd := exec.Command("tmux", append([]string{"-u", "-S", t.socket}, args...)...)
	cmd.Dir, cmd.Env = t.dir, append(append(os.Environ(), "SHELL=/bin/sh", "LANG=C.UTF-8"), t.env...)
	output, err := cmd.CombinedOutput()
	require.NoError(t.t, err, string(output))
	return string(output)
}

func (t terminal) press(keys ...string) { t.tmux(append([]string{"send-keys"}, keys...)...) }

// see waits until the screen shows a text, and returns the screen.
func (t terminal) see(text string) (screen string) {
	t.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if screen = t.tmux("capture-pane", "-p", "-J"); strings.Contains(screen, text) || strings.Contains(screen, "ended with") {
			break
		}
	}
	if !assert.Contains(t.t, screen, text) {
		t.t.FailNow()
	}
	return screen
}
