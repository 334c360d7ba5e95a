package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestExec(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	u := newUser(t, "FORGE_API_KEY=my-own-key-1234", "FORGE_DATA_DIR="+data)
	cmd := u.command("exec", "--", "sh", "-c", `cat; echo "[$FORGE_API_KEY]" >&2; touch made; exit 7`)
	cmd.Stdin = strings.NewReader("it is my-own-key-1234\n")
	assert.Equal(t, outcome{7, "it is [REDACTED]\n", "[]\n"}, u.finish(cmd))
	assert.FileExists(t, filepath.Join(u.dir, "made"))

	assert.Equal(t, outcome{stdout: "$HOME; --json\n"}, u.forge("exec", "echo", "$HOME;", "--json"))
	timedOut := u.forge("exec", "--json", "--timeout", "0.2", "--", "sleep", "60")
	assert.Equal(t, 124, timedOut.code)
	assert.Contains(t, timedOut.stdout, `"timed_out": true`)
	assert.Equal(t, exitCouldNotRun, u.forge("exec", "--", "no-such-program").code)
	_, err := os.Stat(data)
	assert.ErrorIs(t, err, os.ErrNotExist, "exec opens no database")
}
