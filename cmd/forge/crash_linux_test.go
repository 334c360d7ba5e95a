package main

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var kills = flag.Int("kills", 3, "how often TestKillsLoseNoTask kills the server")

func TestKillsLoseNoTask(t *testing.T) {
	t.Parallel()
	u, alive := marked(t)
	random := rand.New(rand.NewPCG(1, 2))
	s := u.start()
	requests := []string{quickGoal, `{"goal": "Python CLI for notes with a title"}`}
	first := []string{s.submit(requests[0]), s.submit(requests[1])}
	trees := []string{s.verdict(first[0]).Get("report.tree_sha256").Str, s.verdict(first[1]).Get("report.tree_sha256").Str}
	accepted, cutOff := map[string]string{}, 0
	for i := range *kills {
		s.execute(first[0], "setsid sleep 600 & sleep 600", true)
		// The kill may fall before the reply, or in any stage of any task that is under way.
		delay := time.Duration(random.ExpFloat64() * float64(1500*time.Millisecond))
		killed := make(chan struct{})
		time.AfterFunc(delay, func() {
			_ = s.cmd.Process.Kill()
			close(killed)
		})
		if got := s.try("POST /generate", requests[i%2]); got.status == http.StatusCreated && got.Get("task_id").Exists() {
			accepted[got.Get("task_id").Str] = trees[i%2]
		}
		<-killed
		_ = s.cmd.Wait()
		require.Eventually(t, func() bool { return alive() == 0 }, patience, 20*time.Millisecond, "a process outlived kill %d", i)
		s = u.start()
		cutOff += min(1, int(s.must("GET /api/v1/analytics/summary", "").Get("active_tasks").Int()))
	}
	require.NotEmpty(t, accepted)
	for id, tree := range accepted {
		got := s.verdict(id)
		assert.Equal(t, []any{"COMPLETED", tree, false}, []any{got.Get("state").Str, got.Get("report.tree_sha256").Str, got.Get("report_stale").Bool()}, got.Get("error_message").Str)
	}
	t.Logf("%d kills, %d of them with a task unfinished; %d tasks accepted", *kills, cutOff, len(accepted))
}

func TestASignalEndsEveryCommandAndTheTaskGoesOn(t *testing.T) {
	t.Parallel()
	u, alive := marked(t)
	s := u.start()
	done := s.submit(slowCheck("0"))
	s.execute(done, "trap '' TERM; sleep 600", true)
	id := s.submit(slowCheck("2"))
	s.until("GET /api/v1/tasks/"+id, "state", "VERIFYING")
	go s.try("GET /api/v1/tasks/"+id+"/events", "")
	require.Greater(t, alive(), 1)
	require.NoError(t, s.cmd.Process.Signal(syscall.SIGINT))
	require.NoError(t, s.cmd.Wait())
	require.Eventually(t, func() bool { return alive() == 0 }, patience, 20*time.Millisecond)
	assert.Equal(t, "COMPLETED", u.start().verdict(id).Get("state").Str)
}

func TestAFullDiskIsAnOutageThatPasses(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	u := newUser(t, "FORGE_DATA_DIR="+data, "PORT=0")
	// The small disk is in a mount namespace of the server's own, and is reached through its /proc entry.
	unshare := map[bool]string{true: "-m", false: "-rm"}[os.Geteuid() == 0]
	cmd := exec.Command("unshare", unshare, "sh", "-c", `mount -t tmpfs -o size=8m tmpfs "$FORGE_DATA_DIR" && exec "$0" serve`, u.program)
	cmd.Env = append(os.Environ(), u.env...)
	s := server{t, cmd, u.startUntil(cmd, `"listening","url":"([^"]+)"`)}
	id := s.submit(slowCheck("1"))
	s.until("GET /api/v1/tasks/"+id, "state", "VERIFYING")
	filler := filepath.Join("/proc", strconv.Itoa(cmd.Process.Pid), "root", data, "filler")
	require.ErrorIs(t, os.WriteFile(filler, make([]byte, 8<<20), 0o600), syscall.ENOSPC)

	refused := s.try("POST /generate", quickGoal)
	assert.Equal(t, []any{http.StatusServiceUnavailable, "10"}, []any{refused.status, refused.header.Get("Retry-After")}, refused.text)
	assert.Equal(t, http.StatusServiceUnavailable, s.try("GET /ready", "").status)
	assert.Equal(t, http.StatusOK, s.try("GET /health", "").status)
	require.Eventually(t, func() bool { return strings.Contains(s.try("GET /metrics", "").text, "\nforge_sandbox_running 0") }, patience, 100*time.Millisecond)
	assert.NotEqual(t, "FAILED", s.must("GET /api/v1/tasks/"+id+"?wait=2", "").Get("state").Str)

	require.NoError(t, os.Remove(filler))
	s.must("GET /ready", "")
	assert.Equal(t, "COMPLETED", s.verdict(id).Get("state").Str)
}

func TestOldTasksArePruned(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := newUser(t, "FORGE_DATA_DIR="+data, "FORGE_RETENTION=1s").start()
	waiting := s.submit(`{"goal": "API for notes", "mode": "interactive"}`)
	ended := s.submit(`{"goal": "Prove that every even number is the sum of two primes"}`)
	s.until("GET /api/v1/tasks/"+ended, "error", "not_found")
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(data, "workspaces", ended))
		return os.IsNotExist(err)
	}, patience, 20*time.Millisecond)
	assert.Equal(t, "BLOCKED", s.verdict(waiting).Get("state").Str)
}
