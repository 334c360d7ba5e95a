//go:build unix

package testkit

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Postgres is a real PostgreSQL on loopback, which lasts as long as its test.
type Postgres struct {
	URL string

	t        testing.TB
	bin, dir string
	as       *syscall.Credential
}

// StartPostgres makes a cluster with Debian's programs, and starts it.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	bins, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is valid
	if onPath, err := exec.LookPath("initdb"); err == nil {
		bins = append(bins, onPath)
	}
	require.NotEmpty(t, bins, "PostgreSQL is not installed: scripts/need postgresql")
	dir, err := os.MkdirTemp("", "forge-postgres-") //nolint:usetesting // another user must be able to reach it
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	p := &Postgres{t: t, bin: filepath.Dir(bins[len(bins)-1]), dir: dir}
	if os.Geteuid() == 0 { // as whom it does not run
		nobody, err := user.Lookup("nobody")
		require.NoError(t, err)
		uid, _ := strconv.Atoi(nobody.Uid) // they are numbers on Unix
		gid, _ := strconv.Atoi(nobody.Gid)
		p.as = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		require.NoError(t, os.Chown(dir, uid, gid))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	require.NoError(t, listener.Close())
	p.URL = fmt.Sprintf("postgres://forge@127.0.0.1:%d/postgres?sslmode=disable", port)
	require.NoError(t, p.run("initdb", "--no-sync", "--auth=trust", "--username=forge", "--encoding=UTF8", "--locale=C", "data"))
	settings := fmt.Sprintf("port = %d\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off\nshared_buffers = 16MB\n", port)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data", "postgresql.auto.conf"), []byte(settings), 0o600))
	p.Start()
	t.Cleanup(func() { _ = p.run("pg_ctl", "stop", "-D", "data", "-m", "immediate") }) // it may be stopped
	return p
}

func (p *Postgres) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(p.bin, program), args...)
	cmd.Dir, cmd.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.as}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Start returns once it takes connections.
func (p *Postgres) Start() { require.NoError(p.t, p.run("pg_ctl", "start", "-D", "data", "-l", "log")) }

// Crash ends it with no warning to its clients.
func (p *Postgres) Crash() {
	require.NoError(p.t, p.run("pg_ctl", "stop", "-D", "data", "-m", "immediate"))
}
