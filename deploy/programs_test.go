// The files of the deployment are tested with the real programs that read them.
package deploy_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	patience = 2 * time.Minute
	glance   = 50 * time.Millisecond
)

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

// succeed runs a command to its end, and returns its standard output.
func succeed(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.Output()
	if failure, ended := errors.AsType[*exec.ExitError](err); ended {
		require.NoError(t, err, "%s%s", output, failure.Stderr)
	}
	require.NoError(t, err)
	return string(output)
}

// freePort returns one for a program that cannot be handed a listener.
func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// startDaemon runs a command until the test ends, and returns the file that holds its log.
func startDaemon(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		require.NoError(t, command.Process.Kill())
		_ = command.Wait() // it was killed
		if t.Failed() {
			t.Log(read(t, log.Name()))
		}
	})
	return log.Name()
}
