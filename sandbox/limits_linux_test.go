package sandbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/sandbox"
)

var small = sandbox.Config{Limits: sandbox.Limits{Memory: 64 << 20, Processes: 20, FileSize: 4 << 20, Workspace: 10 << 20}}

// Each hog stops by itself at a few times its limit.
func TestLimitsEndACommandAndAreNamed(t *testing.T) {
	const fill = "for n in range(10): (f := open(%s, 'wb')).write(b'x' * (3 << 20)); %s\n"
	hogs := []struct{ limit, code string }{
		{"memory", "held = b'x' * (200 << 20)\ntime.sleep(30)"},
		{"memory", "os.fork(); os.fork(); held = b'x' * (30 << 20)\ntime.sleep(30)"},
		{"memory", "held = mmap.mmap(-1, 200 << 20)\nfor n in range(200): held.write(b'x' * (1 << 20))\ntime.sleep(30)"},
		{"memory", "for n in range(50): os.write(os.memfd_create('m'), b'x' * (3 << 20))\ntime.sleep(30)"},
		{"workspace_size", "for n in range(45_000): os.mkdir(str(n))"},
		{"processes", "for n in range(60): os.posix_spawn('/bin/sleep', ['sleep', '30'], {}, setsid=True)\ntime.sleep(30)"},
		{"processes", "for n in range(300): threading.Thread(target=time.sleep, args=[30]).start()"},
		{"file_size", "open('big', 'wb').write(b'x' * (8 << 20))"},
		{"file_size", "os.system('head -c 8000000 /dev/zero >big')"},
		{"workspace_size", fmt.Sprintf(fill, "str(n)", "f.close()")},
		{"workspace_size", fmt.Sprintf(fill, "os.environ['TMPDIR'] + f'/{n}'", "f.close()") + "time.sleep(30)"},
		{"workspace_size", fmt.Sprintf(fill, "'gone'", "os.dup(f.fileno()); os.unlink('gone')") + "time.sleep(30)"},
	}
	forEach(t, confining, small, func(b bench) {
		if testing.Short() && b.abi == 4 {
			b.Skip("the oldest and the newest version are run")
		}
		for _, hog := range hogs {
			b.project = b.TempDir()
			result := b.run(b.command(python, "-c", "import mmap, os, threading, time\n"+hog.code))
			assert.Equal(b, hog.limit, result.LimitHit, hog.code)
			assert.NotZero(b, result.ExitCode, hog.code)
			if info, err := os.Stat(filepath.Join(b.project, "big")); err == nil {
				assert.Equal(b, small.Limits.FileSize, info.Size())
			}
		}
	})
}

func TestFilesInMemoryCountAsMemory(t *testing.T) {
	forEach(t, confining[:1], small, func(b bench) {
		assert.Equal(b, "memory", b.shell("for n in $(seq 40); do head -c 3000000 /dev/zero >/dev/shm/$n; done").LimitHit)
		assert.Equal(b, "file_size", b.shell("head -c 8000000 /dev/zero >/tmp/big; true").LimitHit)
		assert.Empty(b, b.shell("exit 153").LimitHit)
		assert.Equal(b, "memory", b.run(b.command(python, "-c", `
import ctypes, time
libc = ctypes.CDLL(None)
libc.shmat.restype = ctypes.c_void_p
for n in range(10):
    address = libc.shmat(libc.shmget(0, 16 << 20, 0o600), None, 0)
    ctypes.memset(address, 1, 16 << 20)
    libc.shmdt(ctypes.c_void_p(address))
time.sleep(30)`)).LimitHit)
	})
}

func TestWhatIsNotRealMemoryIsFree(t *testing.T) {
	forEach(t, confining, small, func(b bench) {
		result := b.run(b.command(python, "-c", `
import mmap, os, time
reserved = mmap.mmap(-1, 8 << 30, mmap.MAP_PRIVATE, prot=0)
shared = b"x" * (30 << 20)
os.fork(), os.fork()
time.sleep(0.3)`))
		assert.Equal(b, sandbox.Result{Duration: result.Duration}, result)
	})
}

func TestAFullWorkspaceCanBeEmptied(t *testing.T) {
	forEach(t, confining, small, func(b bench) {
		require.Equal(b, "workspace_size", b.shell("for n in 1 2 3 4 5; do head -c 3000000 /dev/zero >$n; done").LimitHit)
		time.Sleep(2 * glance) // files are stamped by a coarse clock
		assert.Empty(b, b.shell("ls; rm 1").LimitHit)
		assert.Empty(b, b.shell("rm -f ?; echo >fresh").LimitHit)
	})
}
