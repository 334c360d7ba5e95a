package sandbox_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"forge/sandbox"
)

const patience, glance = 30 * time.Second, 10 * time.Millisecond

// daemon leaves a process that forks twice into a new session, ignores SIGTERM, and keeps the output pipes and a lock.
// If it hops, it does so again and again. It ends by itself once its folder is gone, or after half a minute.
func daemon(hops bool, then string) string {
	return fmt.Sprintf(`
import fcntl, os, signal, time
lock = open("lock", "w")
fcntl.flock(lock, fcntl.LOCK_EX)
ready, tell = os.pipe()
if os.fork() == 0:
    os.setsid()
    os.fork() and os._exit(0)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.write(tell, b"x")
    end = time.time() + 30
    while time.time() < end and os.path.exists("lock"):
        if %q == "true":
            os.fork() and os._exit(0)
            os.setsid()
        else:
            time.sleep(0.05)
    os._exit(0)
os.read(ready, 1)
print("up", flush=True)
open("up", "w")
%s`, strconv.FormatBool(hops), then)
}

func (b bench) daemonLives() bool {
	lock, err := os.Open(filepath.Join(b.project, "lock"))
	require.NoError(b, err)
	defer lock.Close()
	return unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil
}

func (b bench) awaitFile(name string) {
	require.Eventually(b, func() bool { _, err := os.Stat(filepath.Join(b.project, name)); return err == nil }, patience, glance)
}

func TestNoProcessOutlivesItsCommand(t *testing.T) {
	forEach(t, everyVariant, sandbox.Config{}, func(b bench) {
		result := b.run(b.command(python, "-c", daemon(false, "")))
		assert.Equal(b, "up\n", result.Stdout)
		assert.Equal(b, b.admits("leftovers"), b.daemonLives())
	})
}

func TestNotEvenOneThatKeepsChangingItsID(t *testing.T) {
	forEach(t, confining, sandbox.Config{}, func(b bench) {
		assert.Zero(b, b.run(b.command(python, "-c", daemon(true, "time.sleep(0.1)"))).ExitCode)
		assert.False(b, b.daemonLives())
	})
}

func TestNoProcessOutlivesATimeout(t *testing.T) {
	t.Parallel()
	forEach(t, everyVariant, sandbox.Config{}, func(b bench) {
		b.Parallel()
		command := b.command(python, "-c", daemon(false, "time.sleep(60)"))
		command.Timeout = 3 * time.Second
		result := b.run(command)
		assert.Equal(b, sandbox.Result{ExitCode: 124, TimedOut: true, Stdout: "up\n", Duration: result.Duration}, result)
		assert.Equal(b, b.admits("leftovers"), b.daemonLives())
	})
}

func TestNoProcessOutlivesForge(t *testing.T) {
	forEach(t, confining, sandbox.Config{}, func(b bench) {
		forge := exec.Command("/proc/self/exe")
		script := daemon(false, "time.sleep(60)")
		forge.Env = append(os.Environ(), "TMPDIR="+b.outside, fmt.Sprintf("%s=%s\n%d\n%s\n%s", asForge, b.tier, b.abi, b.project, script))
		require.NoError(b, forge.Start())
		b.awaitFile("up")
		require.True(b, b.daemonLives())
		require.NoError(b, forge.Process.Kill())
		require.Error(b, forge.Wait())
		assert.Eventually(b, func() bool {
			left, err := os.ReadDir(b.outside)
			return !b.daemonLives() && err == nil && len(left) == 0
		}, patience/2, glance, "the processes and the temp folder go")
	})
}

func TestACommandSignalsItsOwnProcesses(t *testing.T) {
	forEach(t, everyVariant, sandbox.Config{}, func(b bench) {
		result := b.run(b.command(python, "-c", `
import os, signal, subprocess, threading
alone, grouped = (subprocess.Popen(["sleep", "30"], start_new_session=new) for new in (False, True))
os.setpriority(os.PRIO_PROCESS, alone.pid, 19)
alone.kill()
os.killpg(grouped.pid, signal.SIGTERM)
print(alone.wait(), grouped.wait())
signal.signal(signal.SIGUSR1, lambda *_: print("mine"))
signal.pthread_kill(threading.get_ident(), signal.SIGUSR1)
try:
    os.kill(alone.pid, 0)
except ProcessLookupError:
    print("gone")`))
		assert.Equal(b, "-9 -15\nmine\ngone\n", result.Stdout, result.Stderr)
	})
}

func TestAServerOnLoopback(t *testing.T) {
	forEach(t, everyVariant, sandbox.Config{Secrets: []string{ownKey}}, func(b bench) {
		server := b.start(b.command(python, "-uc", `
import socket
server = socket.create_server(("127.0.0.1", 0))
socket.create_connection(server.getsockname()).close()
server.accept()
print(server.getsockname()[1], "`+ownKey[:10]+`", sep="\n", end="")
while True:
    server.accept()[0].sendall(b"hello\n")`))
		var port int
		require.Eventually(b, func() bool {
			stdout, _, _ := server.Output()
			port, _ = strconv.Atoi(strings.TrimSpace(stdout)) // the half-written secret is not shown
			return port > 0
		}, patience, glance)
		replies := make(chan string)
		for range 5 {
			go func() {
				var line string
				if conn, err := server.Dial(b.Context(), port); assert.NoError(b, err) {
					defer conn.Close()
					line, _ = bufio.NewReader(conn).ReadString('\n')
				}
				replies <- line
			}()
		}
		for range 5 {
			assert.Equal(b, "hello\n", <-replies)
		}
		assert.Equal(b, 128+15, server.Stop().ExitCode)
		if b.tier == sandbox.Namespaces {
			_, err := server.Dial(b.Context(), port)
			assert.Error(b, err)
		}
		freed, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		require.NoError(b, err)
		freed.Close()
	})
}

func TestAPromptGetsNoInput(t *testing.T) {
	forEach(t, everyVariant, sandbox.Config{}, func(b bench) {
		result := b.shell(`read answer || echo closed; test -t 0 || echo "no terminal"; (: </dev/tty) 2>&- || echo "CI=$CI"`)
		assert.Equal(b, "closed\nno terminal\nCI=1\n", result.Stdout)
	})
}

// A warden lasts, so whatever it leaks or races on shows only over many launches.
func TestManyCommandsInARow(t *testing.T) {
	forEach(t, []variant{{sandbox.Namespaces, 0}, {sandbox.Landlock, 0}, {sandbox.Landlock, 1}}, sandbox.Config{}, func(b bench) {
		padding := strings.Repeat("x", 50_000)
		line := "sleep 9 & kill $!; kill $$"
		if b.admits("EINTR") {
			line = "sleep 9 & kill $$"
		}
		for range 150 {
			require.Equal(b, 128+15, b.run(b.command("sh", "-c", line, padding)).ExitCode)
		}
		assert.Regexp(b, `^VmRSS:\s+\d{1,5} kB\nThreads:\s+\d\d?\n$`, b.shell(`grep -E '^(VmRSS|Threads)' /proc/$PPID/status`).Stdout)
	})
}

func TestAWardenThatIsKilledIsReplaced(t *testing.T) {
	forEach(t, []variant{{sandbox.Landlock, 0}}, sandbox.Config{}, func(b bench) {
		running := b.start(b.command("sh", "-c", "echo $PPID >pid; mv pid warden; sleep 30"))
		b.awaitFile("warden")
		text, err := os.ReadFile(filepath.Join(b.project, "warden"))
		require.NoError(b, err)
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		require.NoError(b, err)
		require.NoError(b, unix.Kill(pid, unix.SIGKILL))
		assert.Equal(b, 128+9, running.Wait().ExitCode)
		assert.Equal(b, "next\n", b.shell("echo next").Stdout)
	})
}
