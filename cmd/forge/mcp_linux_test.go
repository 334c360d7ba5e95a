package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/internal/testkit"
)

func (u user) runMCPClient(args ...string) {
	script, err := filepath.Abs("testdata/mcp_client.py")
	require.NoError(u.t, err)
	u.program = testkit.ClientsPython(u.t)
	got := u.forge(append([]string{script}, args...)...)
	assert.Equal(u.t, outcome{}, got, got.stderr)
}

func TestOfficialMCPClientOnStdio(t *testing.T) {
	t.Parallel()
	u := newUser(t, "HOME="+t.TempDir())
	u.runMCPClient("stdio", u.program)
}

func TestOfficialMCPClientOverHTTP(t *testing.T) {
	t.Parallel()
	u := newUser(t, "FORGE_API_KEY=the-key", "RATE_LIMIT_ENABLED=true")
	_, address := u.serve()
	u.runMCPClient("http", address+"/mcp", "the-key")
}

func TestMCPEndsCleanlyAndCancelsItsTasks(t *testing.T) {
	t.Parallel()
	const conversation = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"generate","_meta":{"progressToken":1},"arguments":{"goal":"Check","mode":"verify_only",
"wait_seconds":WAIT,"files":{"a.py":"","forge.toml":"[commands]\ntest = 'sleep 600'\n"}}}}
`
	for name, c := range map[string]struct {
		wait, until string
		end         func(*exec.Cmd, io.Closer) error
	}{
		"at a signal, during a call":     {"900", "verification running", func(cmd *exec.Cmd, _ io.Closer) error { return cmd.Process.Signal(syscall.SIGTERM) }},
		"with its input, after the call": {"0", `"id":2`, func(_ *exec.Cmd, stdin io.Closer) error { return stdin.Close() }},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			cmd := u.command("mcp", "--json")
			cmd.Stderr = os.Stderr
			stdin, _ := cmd.StdinPipe()
			stdout, _ := cmd.StdoutPipe()
			require.NoError(t, cmd.Start())
			t.Cleanup(func() { _ = cmd.Process.Kill() })
			_, err := io.WriteString(stdin, strings.NewReplacer("WAIT", c.wait, ",\n", ",").Replace(conversation))
			require.NoError(t, err)
			for lines := bufio.NewScanner(stdout); lines.Scan(); {
				require.Equal(t, "2.0", gjson.Get(lines.Text(), "jsonrpc").Str, lines.Text())
				if strings.Contains(lines.Text(), c.until) {
					require.NoError(t, c.end(cmd, stdin))
				}
			}
			require.NoError(t, cmd.Wait())
			assert.Equal(t, `["CANCELLED"]`, gjson.Get(u.forge("tasks", "--json").stdout, "#.state").Raw)
		})
	}
}
