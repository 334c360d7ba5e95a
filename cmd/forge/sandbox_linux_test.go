package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/sandbox"
)

func TestDoctorNamesTheTierAndItsGaps(t *testing.T) {
	t.Parallel()
	for setting, tier := range map[string]sandbox.Tier{"auto": sandbox.Namespaces, "Landlock": sandbox.Landlock, "process": sandbox.ProcessGroup} {
		u := newUser(t, "FORGE_SANDBOX="+setting, "FORGE_ENV=production", "FORGE_MAX_MEMORY=300m")
		var found diagnosis
		require.NoError(t, json.Unmarshal([]byte(u.forge("doctor", "--json").stdout), &found))
		assert.Equal(t, tier, found.Sandbox.Tier)
		assert.Equal(t, int64(300<<20), found.Sandbox.Limits.Memory)
		shown := u.forge("doctor")
		assert.Zero(t, shown.code)
		for _, gap := range append(found.Sandbox.Gaps, string(tier)) {
			assert.Contains(t, shown.stdout, gap)
		}
	}
	assert.Equal(t, exitDidNotPass, newUser(t, "FORGE_PYTHON=/no/python").forge("doctor").code)
	for _, setting := range []string{"FORGE_SANDBOX=docker", "FORGE_MAX_MEMORY=lots", "FORGE_MAX_FILE_SIZE=512", "FORGE_MAX_PROCESSES=0", "FORGE_SANDBOX_READ=tools"} {
		name, _, _ := strings.Cut(setting, "=")
		assert.Contains(t, newUser(t, setting).forge("doctor").stderr, "invalid_request: "+name)
	}
}

// Inside its own sandbox Forge is refused namespaces, as it is in a stock container. Inside the landlock tier it is
// refused that tier too, because a process can have only one seccomp listener.
func TestATierThatIsRefusedIsReportedAndProductionNeverRunsUnconfined(t *testing.T) {
	t.Parallel()
	nested := func(outer string, settings ...string) outcome {
		u := newUser(t, "FORGE_SANDBOX="+outer)
		u.env = append(u.env, "FORGE_SANDBOX_READ="+u.program)
		return u.forge(append(append([]string{"exec", "--", "env", asForge + "=1"}, settings...), u.program, "doctor")...)
	}
	fallen := nested("namespaces", "FORGE_ENV=production").stdout
	assert.Contains(t, fallen, "landlock tier")
	assert.Contains(t, fallen, "not namespaces: the sandbox could not be set up")
	assert.Contains(t, nested("namespaces", "FORGE_SANDBOX=namespaces").stderr, "the namespaces tier does not work here")
	assert.Contains(t, nested("landlock").stdout, "process tier")
	refused := nested("landlock", "FORGE_ENV=production")
	assert.Equal(t, exitCouldNotRun, refused.code)
	assert.Contains(t, refused.stderr, "set FORGE_SANDBOX=process")
}

func TestAServersCommandsAreConfined(t *testing.T) {
	t.Parallel()
	for _, tier := range []string{"namespaces", "landlock"} {
		data := t.TempDir()
		_, address := newUser(t, "FORGE_SANDBOX="+tier, "FORGE_DATA_DIR="+data, "FORGE_MAX_MEMORY=1g", "FORGE_MAX_PROCESSES=30").serve()
		id := built(t, address)
		execute := func(line string) map[string]any {
			return post(t, address+"/execute", fmt.Sprintf(`{"task_id": %q, "network": true, "command": %q}`, id, line))
		}
		database := filepath.Join(data, "forge.db")
		require.FileExists(t, database)
		for _, line := range []string{
			"cat " + database, "touch ../artifacts/new", `touch "$(cat .venv/lib/*/site-packages/forge.pth)/new"`,
			fmt.Sprintf(`python -c "import urllib.request as r; r.urlopen('%s/health')"`, address),
		} {
			assert.Regexp(t, "No such file|Permission denied|Read-only", execute(line)["stderr"], line)
		}
		assert.Equal(t, "processes", execute("for n in $(seq 60); do sleep 30 & done; wait")["limit_hit"])

		execute("chmod 000 .")
		assert.Equal(t, 0.0, execute("ls")["exit_code"])

		const leaked = "Authorization: Bearer abc.def.ghi"
		assert.NotContains(t, fmt.Sprint(execute("echo "+leaked)), leaked)
		logs, err := filepath.Glob(filepath.Join(data, "workspaces", id, "logs", "*"))
		require.NoError(t, err)
		events, err := os.ReadFile(logs[0])
		require.NoError(t, err)
		assert.Contains(t, string(events), "echo Authorization: Bearer [REDACTED]")

		reply, err := http.Get(address + "/status")
		require.NoError(t, err)
		status, err := io.ReadAll(reply.Body)
		reply.Body.Close()
		require.NoError(t, err)
		assert.Regexp(t, `"sandbox":\{"tier":"`+tier+`".*"gaps":\[`, string(status))
	}
}
