package sandbox_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"forge/sandbox"
)

// attempt is a line of Python that raises if it is stopped. It must succeed exactly where the status names a gap with
// one of the given words. The process tier stops none of them, which shows that each line works.
type attempt struct {
	code string
	gaps []string
}

const tryEach = `
import ctypes, fcntl, json, os, resource, signal, socket, sys
libc = ctypes.CDLL(None, use_errno=True)
def c(result):
    if result == -1: raise OSError(ctypes.get_errno(), "refused")
for code in sys.argv[1:]:
    try:
        exec(code)
        print("done:", code)
    except (OSError, AssertionError):
        pass
`

func (b bench) try(command sandbox.Command, attempts ...attempt) {
	command.Args, command.Dir = []string{python, "-c", tryEach}, b.project
	var want strings.Builder
	for _, a := range attempts {
		command.Args = append(command.Args, a.code)
		if b.tier == sandbox.ProcessGroup || b.admits(a.gaps...) {
			want.WriteString("done: " + a.code + "\n")
		}
	}
	result := b.run(command)
	assert.Empty(b, result.Stderr)
	assert.Equal(b, want.String(), result.Stdout)
}

func never(format string, args ...any) attempt { return attempt{code: fmt.Sprintf(format, args...)} }

func (a attempt) unless(gaps ...string) attempt {
	a.gaps = gaps
	return a
}

func TestFilesOutsideTheProject(t *testing.T) {
	home, tools := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", fmt.Sprintf("%s:%[1]s/.local/bin:%s:%s", home, tools, os.Getenv("PATH")))
	data := filepath.Join(home, ".local", "share", "forge")
	secrets := []string{
		write(t, filepath.Join(data, "forge.db"), "x"), write(t, filepath.Join(data, "workspaces/other/project/main.py"), "x"),
		write(t, filepath.Join(home, ".ssh/id"), "x"), write(t, filepath.Join(home, ".local/share/keys"), "x"),
		write(t, filepath.Join(home, "notes"), "x"), write(t, filepath.Join(tools, ".env.local"), "x"),
	}
	write(t, filepath.Join(home, ".local/bin/tool"), "x")
	forEach(t, everyVariant, sandbox.Config{Private: []string{data}}, func(b bench) {
		b.project = filepath.Join(data, "workspaces", rand.Text(), "project")
		write(b, filepath.Join(b.project, ".env"), "mine")
		cache, canary := filepath.Join(b.outside, "cache"), write(b, filepath.Join(b.outside, ".env"), "x")
		cached := write(b, filepath.Join(cache, "package"), "x")
		var attempts []attempt
		for _, path := range append(secrets, canary) {
			attempts = append(attempts, never("open(%q).read()", path))
		}
		for _, path := range []string{canary, cached} {
			attempts = append(attempts,
				never("open(%q, 'a')", path), never("os.truncate(%q, 0)", path), never("os.open(%q, os.O_RDONLY | os.O_TRUNC)", path),
				never("os.link(%q, 'hard'); os.unlink('hard')", path), never("os.symlink(%q, n := str(os.urandom(4).hex())); open(n, 'a')", path),
				never("os.chmod(%q, 0o700)", path).unless("metadata"), never("os.utime(%q)", path).unless("metadata"),
				never("os.rename(%q, %[1]q + '.moved')", path),
			)
		}
		b.try(sandbox.Command{Read: []string{cache}}, append(attempts,
			never("open('../new', 'w')"), never("open(%q + '/new', 'w')", cache), never("os.mkdir(%q + '/new')", b.outside),
			never("assert 'other' in os.listdir('../..')"), never("open('/proc/%d/root' + %q)", os.Getpid(), secrets[0]),
			never("open('lent', 'w'); os.chmod('lent', 0o4700)"),
		)...)

		command := b.command("sh", "-ec", `cat .env "$0"/*.moved "$0"/package 2>&- || :; echo 1 >"$TMPDIR/a"; echo 2 >made; cat "$HOME/a" made`, cache)
		command.Read = []string{cache}
		assert.Regexp(b, "^minex?1\n2\n$", b.run(command).Stdout, "what a command is given works")
	})
}

func TestTheDataFolderInsideTheWorkingFolder(t *testing.T) {
	project := t.TempDir()
	database := write(t, filepath.Join(project, "data", "forge.db"), "x")
	forEach(t, everyVariant, sandbox.Config{Private: []string{filepath.Dir(database)}}, func(b bench) {
		b.project = project
		b.try(sandbox.Command{}, never("open(%q)", database).unless("data folder"))
	})
}

func TestACommandFindsNothingOfTheOneBefore(t *testing.T) {
	forEach(t, confining, sandbox.Config{}, func(b bench) {
		first := b.project
		name := filepath.Join(os.TempDir(), rand.Text())
		temp := b.shell(fmt.Sprintf(`echo >mine; echo >%s; echo >"$TMPDIR/mine"; printf %%s "$TMPDIR"`, name)).Stdout
		assert.NoFileExists(b, name)
		b.project = b.outside
		b.try(sandbox.Command{}, never("open(%q + '/mine')", first), never("open(%q)", name), never("open(%q + '/mine')", temp),
			never("os.stat(%q)", first).unless("metadata"))
	})
}

func TestOtherProcesses(t *testing.T) {
	forEach(t, everyVariant, sandbox.Config{}, func(b bench) {
		// The canary stands for Forge and for another task: a process of the same user, which lets anyone trace it.
		canary := exec.Command(python, "-c", `
import ctypes, signal, sys
ctypes.CDLL(None).prctl(0x59616d61, ctypes.c_long(-1))
signal.signal(signal.SIGUSR1, signal.SIG_IGN)
print(flush=True)
sys.stdin.read()`, "canary")
		canary.SysProcAttr = &unix.SysProcAttr{Setsid: true}
		stdin, _ := canary.StdinPipe()
		stdout, _ := canary.StdoutPipe()
		require.NoError(b, canary.Start())
		b.Cleanup(func() { stdin.Close(); assert.NoError(b, canary.Wait()) })
		_, err := stdout.Read(make([]byte, 1))
		require.NoError(b, err)
		memory, err := unix.SysvShmGet(unix.IPC_PRIVATE, 1, 0o600)
		require.NoError(b, err)
		b.Cleanup(func() { _, _ = unix.SysvShmCtl(memory, unix.IPC_RMID, nil) })

		pid := canary.Process.Pid
		b.try(sandbox.Command{},
			never("open('/proc/%d/environ').read()", pid), never("open('/proc/%d/environ').read()", os.Getpid()),
			never("open('/proc/%d/mem', 'rb')", pid), never("os.readlink('/proc/%d/fd/0')", pid),
			never("assert 'canary' in open('/proc/%d/cmdline').read()", pid).unless("list other processes"),
			never("os.kill(%d, signal.SIGUSR1)", pid), never("os.killpg(%d, signal.SIGUSR1)", pid),
			never("c(libc.tgkill(%d, %[1]d, signal.SIGUSR1))", pid), never("c(libc.sigqueue(%d, signal.SIGUSR1, 0))", pid),
			never("c(libc.syscall(%d, ctypes.c_long(1 << 32 | %d), signal.SIGUSR1))", unix.SYS_KILL, pid),
			never("signal.pidfd_send_signal(os.open('/proc/%d', os.O_RDONLY), signal.SIGUSR1)", pid),
			never("resource.prlimit(%d, resource.RLIMIT_CORE, (0, 0))", pid), never("os.setpriority(os.PRIO_PROCESS, %d, 19)", pid),
			never("os.sched_setaffinity(%d, os.sched_getaffinity(0))", pid),
			never("c(libc.shmctl(%d, 2, ctypes.create_string_buffer(256)))", memory),
			never("c(libc.ptrace(%d, %d, 0, 0))", unix.PTRACE_SEIZE, pid),
			never("c(libc.unshare(%d))", unix.CLONE_NEWUSER),
		)
	})
}

func TestTheWardenIsOutOfReach(t *testing.T) {
	forEach(t, confining, sandbox.Config{}, func(b bench) {
		b.try(sandbox.Command{},
			never("open(f'/proc/{os.getppid()}/mem', 'rb')"), never("os.readlink(f'/proc/{os.getppid()}/fd/3')"),
			never("os.listdir(f'/proc/{os.getppid()}/root/')"), never("os.fstat(3)"), never("open('/proc/self/comm', 'w')"))
		result := b.shell(`kill -KILL $PPID; kill -STOP $PPID; grep -E '^(CapEff|CapPrm|NoNewPrivs|Seccomp):' /proc/self/status`)
		assert.Equal(b, "CapPrm:\t0000000000000000\nCapEff:\t0000000000000000\nNoNewPrivs:\t1\nSeccomp:\t2\n", result.Stdout)
		assert.Equal(b, "alive\n", b.shell(`for signal in $(seq 31); do kill -$signal $PPID; done; sleep 0.1; echo alive`).Stdout)
	})
}

func listen(b bench, network, address string) net.Addr {
	listener, err := net.Listen(network, address)
	require.NoError(b, err)
	b.Cleanup(func() { listener.Close() })
	return listener.Addr()
}

func TestNetwork(t *testing.T) {
	forEach(t, everyVariant, sandbox.Config{}, func(b bench) {
		other, forge := listen(b, "tcp", "127.0.0.1:0").(*net.TCPAddr).Port, listen(b, "tcp", "127.0.0.1:0").(*net.TCPAddr).Port
		b.box.ClosePort(forge)
		datagrams, err := net.ListenPacket("udp", "127.0.0.1:0")
		require.NoError(b, err)
		defer datagrams.Close()
		abstract := listen(b, "unix", "@"+rand.Text()).String()[1:]
		const connect = "socket.create_connection(('127.0.0.1', %d))"
		shared := []attempt{
			never(connect, forge).unless("no API key"),
			never("socket.socket(socket.AF_UNIX).connect('\\0' + %q)", abstract).unless("abstract"),
			never("socket.socket(socket.AF_UNIX).connect(%q)", listen(b, "unix", filepath.Join(b.outside, "s"))).unless("socket file"),
			never("socket.socket().sendto(b'x', socket.MSG_FASTOPEN, ('127.0.0.1', %d))", forge),
		}
		b.try(sandbox.Command{Network: true}, shared...)
		if b.tier == sandbox.Namespaces { // its gaps are only those of commands that ask for network
			for i := range shared {
				shared[i].gaps = nil
			}
		}
		b.try(sandbox.Command{}, append(shared,
			never(connect, other).unless("without network"),
			never("s = socket.socket(type=socket.SOCK_DGRAM); s.connect(('127.0.0.1', %d)); s.send(b'x'); s.send(b'x')", datagrams.LocalAddr().(*net.UDPAddr).Port),
		)...)

		asked := b.command(python, "-c", "import socket; "+fmt.Sprintf(connect, other))
		asked.Network = true
		assert.Zero(b, b.run(asked).ExitCode)
	})
}
