// Package stacktest puts rendered projects through the battery, for the tests of every stack.
package stacktest

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/verify"
	"forge/workspaces"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first random blueprint")
	seeds     = flag.Uint64("seeds", 1, "how many random blueprints of each stack go through the battery")
	keep      = flag.String("keep", "", "a folder in which to leave each project, and its screenshots")
)

// EachSeed runs a subtest for each seed that the flags ask for.
func EachSeed(t *testing.T, test func(t *testing.T, seed uint64)) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, seed) })
	}
}

// SkipIfShort leaves out a test whose templates the others run too.
func SkipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("make test-all runs it")
	}
}

// written returns a folder with the project in it, formatted as a build leaves it.
func written(t *testing.T, battery verify.Battery, files render.Files) workspaces.Folder {
	folder := workspaces.Folder(t.TempDir())
	if *keep != "" {
		folder = workspaces.Folder(*keep).Sub(t.Name())
		require.NoError(t, folder.Destroy())
		require.NoError(t, os.MkdirAll(string(folder), 0o755))
	}
	for name, data := range files {
		require.NoError(t, folder.Write(name, data))
	}
	require.NoError(t, battery.Tools.Format(t.Context(), folder, func(string) {}))
	return folder
}

// Verify runs all ten checks on the files.
func Verify(t *testing.T, files render.Files, ledger []task.Entry) *verify.Run {
	battery := testkit.Battery(t)
	folder := written(t, battery, files)
	config, err := verify.ReadConfig(folder)
	require.NoError(t, err)
	options := verify.Options{Config: config, Ledger: ledger, IsNew: true}
	if *keep != "" {
		options.Artifacts = folder + "-artifacts"
	}
	run, err := battery.Begin(t.Context(), folder, options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, run.Close()) })
	_, err = run.CheckAll(t.Context())
	require.NoError(t, err)
	return run
}

// RequirePasses fails the test unless every need is proven, and no check has so much as a warning.
func RequirePasses(t *testing.T, project *render.Project, needs []blueprint.Need) {
	var ledger []task.Entry
	for _, need := range needs {
		evidence, err := project.Evidence(need)
		require.NoError(t, err, "%+v", need)
		ledger = append(ledger, task.Entry{Text: fmt.Sprint(need), Awaited: evidence})
	}
	report := Verify(t, project.Files, ledger).Report()
	for _, check := range report.Checks {
		if check.Name == task.Requirements && t.Failed() {
			break
		}
		for _, finding := range check.Findings[:min(len(check.Findings), 5)] {
			t.Errorf("%s: %s:%d: %s: %.700s", check.Name, finding.File, finding.Line, finding.Rule, finding.Message)
		}
		assert.NotEqual(t, task.CheckUnavailable, check.Status, check.Summary)
	}
	assert.True(t, report.Passed)
}

// covering makes each runner fail unless its tests ran nine in ten of the project's lines.
var covering = strings.NewReplacer(
	"python -m pytest", "python -m coverage run --concurrency=greenlet,thread --source=. --omit='tests/*,.venv/*' -m pytest && python -m coverage report -m --fail-under=90",
	"npm test --prefix web", "npm run coverage --prefix web -- --coverage.thresholds.lines=90",
	"npm test", `npm run coverage -- --coverageThreshold='{\"global\":{\"lines\":90}}'`,
	"go test ./...", `go test -coverpkg=./... -coverprofile=lines ./... && go tool cover -func=lines | awk '{print} END {exit !($3+0 >= 90)}'`,
)

// Covered returns the project with a test command that also demands 90% coverage.
func Covered(t *testing.T, project *render.Project) *render.Project {
	files := maps.Clone(project.Files)
	files[toolchain.ConfigFile] = []byte(covering.Replace(string(files[toolchain.ConfigFile])))
	require.NotEqual(t, project.Files, files, "the test command is none that is known")
	if pins, isPython := files["requirements-dev.txt"]; isPython {
		files["requirements-dev.txt"] = slices.Concat(pins, []byte("coverage==7.18.0\n"))
		if !strings.Contains(string(files["requirements.txt"]), "greenlet") { // coverage cannot trace what is not installed
			files[toolchain.ConfigFile] = []byte(strings.Replace(string(files[toolchain.ConfigFile]), "greenlet,", "", 1))
		}
	}
	return &render.Project{Files: files, Evidence: project.Evidence}
}
