package deploy_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/sandbox"
)

const (
	// tierVariable marks a run of the test binary that is under the profile, and names the tier that it must get.
	tierVariable = "FORGE_TEST_TIER"
	imageUser    = 10001
)

func TestTheProfileAllowsTheNamespacesTierAndNoRuleOfItIsSpare(t *testing.T) {
	t.Parallel()
	var profile map[string]any
	require.NoError(t, json.Unmarshal([]byte(read(t, "seccomp.json")), &profile))
	assert.Equal(t, "SCMP_ACT_ERRNO", profile["defaultAction"])
	output, err := runConfined(t, profile, sandbox.Namespaces)
	require.NoError(t, err, output)

	rules := profile["syscalls"].([]any)
	isAddition := func(rule any) bool {
		return strings.HasPrefix(rule.(map[string]any)["comment"].(string), "namespaces tier")
	}
	profile["syscalls"] = slices.DeleteFunc(slices.Clone(rules), isAddition)
	output, err = runConfined(t, profile, sandbox.Landlock)
	require.NoError(t, err, output)

	for i, rule := range rules {
		if isAddition(rule) {
			profile["syscalls"] = slices.Delete(slices.Clone(rules), i, i+1)
			_, err := runConfined(t, profile, sandbox.Namespaces)
			assert.Error(t, err, rule)
		}
	}
}

// runConfined runs TestUnderTheProfile as an ordinary user. That user may not be able to reach the test binary by its path.
func runConfined(t *testing.T, profile map[string]any, want sandbox.Tier) (string, error) {
	t.Helper()
	encoded, err := json.Marshal(profile)
	require.NoError(t, err)
	self, err := os.Open("/proc/self/exe")
	require.NoError(t, err)
	defer self.Close()
	command := exec.CommandContext(t.Context(), "/usr/bin/python3", "-c", read(t, "testdata/confine.py"),
		"/proc/self/fd/3", "-test.run=^TestUnderTheProfile$")
	command.Dir, command.Stdin, command.ExtraFiles = "/", bytes.NewReader(encoded), []*os.File{self}
	command.Env = []string{"PATH=/usr/bin:/bin", "GORACE=atexit_sleep_ms=0", tierVariable + "=" + string(want)}
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: imageUser, Gid: imageUser}}
	}
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestUnderTheProfile(t *testing.T) {
	want := sandbox.Tier(os.Getenv(tierVariable))
	if want == "" {
		t.Skip("runConfined runs it")
	}
	box := testkit.Sandbox(t)
	require.Equal(t, want, box.Status().Tier, box.Status().Unavailable)
	if want == sandbox.Namespaces {
		process, err := box.Start(t.Context(), sandbox.Command{Args: []string{"sleep", "60"}, Timeout: time.Minute})
		require.NoError(t, err)
		defer process.Stop()
		_, err = process.Dial(t.Context(), 8080)
		assert.ErrorIs(t, err, syscall.ECONNREFUSED, "the command's own loopback is reached")
	}
}
