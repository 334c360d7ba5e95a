package sandbox_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/sandbox"
)

// The conformance suite aims only at files, processes and listeners that it made itself.

const (
	// asForge, set to a tier, an ABI, a folder and a script, a line each, makes the test binary run that one command, as Forge would.
	asForge = "SANDBOX_TEST_FORGE"
	python  = "/usr/bin/python3"
	nobody  = 65534
)

func TestMain(m *testing.M) {
	if words := strings.SplitN(os.Getenv(asForge), "\n", 4); len(words) == 4 {
		abi, _ := strconv.Atoi(words[1])
		box, err := sandbox.New(sandbox.Config{Tier: sandbox.Tier(words[0])}.WithLandlockABI(abi))
		if err == nil {
			_, err = box.Run(context.Background(), sandbox.Command{Args: []string{python, "-c", words[3]}, Dir: words[2]})
		}
		panic(fmt.Sprint("it should have been killed: ", err))
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// TestAsAnOrdinaryUser runs all the other tests again without root.
func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the suite is running as one; run it as root for the other half")
	}
	t.Parallel()
	home, err := os.MkdirTemp("", "ordinary-") //nolint:usetesting // the parent of t.TempDir is closed to other users
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(home)) })
	require.NoError(t, os.Chown(home, nobody, nobody))
	self, err := os.ReadFile("/proc/self/exe")
	require.NoError(t, err)
	syscall.ForkLock.RLock() // a fork that inherited the open file would keep it from being run
	err = os.WriteFile(filepath.Join(home, "suite"), self, 0o755)
	syscall.ForkLock.RUnlock()
	require.NoError(t, err)

	skipped := "OrdinaryUser"
	if testing.Short() { // root has run these
		skipped += "|RealWork|ManyCommands|Test/abi[14]"
	}
	cmd := exec.Command(filepath.Join(home, "suite"), "-test.skip="+skipped, "-test.timeout=12m")
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "GORACE=" + os.Getenv("GORACE"), "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// variant is a tier on one version of Landlock.
type variant struct {
	tier sandbox.Tier
	abi  int
}

var (
	confining = []variant{
		{sandbox.Namespaces, 0}, {sandbox.Namespaces, 4}, {sandbox.Namespaces, 1},
		{sandbox.Landlock, 0}, {sandbox.Landlock, 4}, {sandbox.Landlock, 1},
	}
	everyVariant = append(slices.Clone(confining), variant{tier: sandbox.ProcessGroup})
)

// bench is a sandbox of one variant, with a project folder and a folder outside it.
type bench struct {
	*testing.T
	variant
	box              *sandbox.Sandbox
	project, outside string
}

func forEach(t *testing.T, variants []variant, config sandbox.Config, test func(b bench)) {
	for _, v := range variants {
		t.Run(fmt.Sprintf("%s-abi%d", v.tier, v.abi), func(t *testing.T) {
			config := config.WithLandlockABI(v.abi)
			config.Tier = v.tier
			test(bench{T: t, variant: v, box: open(t, config), project: t.TempDir(), outside: t.TempDir()})
		})
	}
}

func (b bench) command(args ...string) sandbox.Command {
	return sandbox.Command{Args: args, Dir: b.project}
}

func (b bench) run(command sandbox.Command) sandbox.Result {
	result, err := b.box.Run(b.Context(), command)
	require.NoError(b, err)
	return result
}

func (b bench) shell(line string) sandbox.Result { return b.run(b.command("sh", "-c", line)) }

func (b bench) start(command sandbox.Command) *sandbox.Process {
	process, err := b.box.Start(b.Context(), command)
	require.NoError(b, err)
	b.Cleanup(func() { process.Stop() })
	return process
}

// admits reports whether the sandbox's status names a gap that holds these words.
func (b bench) admits(words ...string) bool {
	return slices.ContainsFunc(b.box.Status().Gaps, func(gap string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(gap, word) })
	})
}

func write(t testing.TB, path, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o755))
	return path
}
