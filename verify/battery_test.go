package verify_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/verify"
	"forge/workspaces"
)

// sound returns one of the projects in testdata, each of which passes every check.
func sound(t *testing.T, name string) map[string]string {
	return testkit.Files(t, "testdata/"+name+".txtar")
}

func beginWith(t *testing.T, battery verify.Battery, folder workspaces.Folder, options verify.Options) *verify.Run {
	config, err := verify.ReadConfig(folder)
	require.NoError(t, err)
	options.Config = config
	run, err := battery.Begin(t.Context(), folder, options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, run.Close()) })
	return run
}

func begin(t *testing.T, folder workspaces.Folder, options verify.Options) *verify.Run {
	return beginWith(t, testkit.Battery(t), folder, options)
}

func check(t *testing.T, run *verify.Run, names ...task.CheckName) []task.Check {
	checks, err := run.Check(t.Context(), names...)
	require.NoError(t, err)
	return checks
}

// only makes one check on some files.
func only(t *testing.T, name task.CheckName, files map[string]string) task.Check {
	return check(t, begin(t, testkit.Folder(t, files), verify.Options{Checks: []task.CheckName{name}}), name)[0]
}

func checkAll(t *testing.T, run *verify.Run) task.Report {
	report, err := run.CheckAll(t.Context())
	require.NoError(t, err)
	return report
}

// places lists a check's findings as "file:line rule".
func places(made task.Check) (found []string) {
	for _, finding := range made.Findings {
		found = append(found, fmt.Sprintf("%s:%d %s", finding.File, finding.Line, finding.Rule))
	}
	return found
}

func awaiting(text string, evidence ...task.Evidence) task.Entry {
	return task.Entry{Text: text, Status: task.EntryPending, Awaited: evidence}
}

func TestSoundProjectsPassAndAreLeftUnchanged(t *testing.T) {
	t.Parallel()
	pages, code := []task.CheckName{task.Web, task.Browser}, []task.CheckName{task.Build, task.Tests, task.Smoke}
	for name, want := range map[string]struct {
		evidence      []task.Evidence
		notApplicable []task.CheckName
	}{
		"python-service": {[]task.Evidence{"tests/test_sums.py::test_add", "route GET /sum", "check build", "file forge.toml"}, pages},
		"python-library": {[]task.Evidence{"tests/test_sums.py::Sums::test_add"}, pages},
		"node-service":   {[]task.Evidence{"test/sums.test.js::adds", "route POST /sum"}, pages},
		"typescript-cli": {[]task.Evidence{"tests/sums.test.js::adds"}, pages},
		"go-service":     {[]task.Evidence{"example.com/sums/sums.TestAdd/small", "route GET /sum/{a}"}, pages},
		"site":           {[]task.Evidence{"check browser"}, code},
		"full-stack":     {[]task.Evidence{"api/test_main.py::test_greeting", "web/src/shout.test.ts::shouts"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder, artifacts := testkit.Folder(t, sound(t, name)), workspaces.Folder(t.TempDir())
			before, err := os.ReadDir(string(folder))
			require.NoError(t, err)
			report := checkAll(t, begin(t, folder, verify.Options{Ledger: []task.Entry{awaiting("sums", want.evidence...)}, Artifacts: artifacts}))
			for _, made := range report.Checks {
				status := map[bool]task.CheckStatus{false: task.CheckOK, true: task.CheckNotApplicable}[slices.Contains(want.notApplicable, made.Name)]
				assert.Equal(t, status, made.Status, "%+v", made)
				assert.Empty(t, made.Findings)
				if made.Name == task.Browser && status == task.CheckOK {
					require.Len(t, made.Artifacts, 2)
					picture, err := artifacts.Read(made.Artifacts[1], 1<<20)
					require.NoError(t, err)
					assert.Equal(t, "\x89PNG", string(picture[:4]))
				}
			}
			assert.True(t, report.Passed && report.Complete)
			assert.Equal(t, 1.0, report.Score)
			hash, err := folder.Hash()
			require.NoError(t, err)
			assert.Equal(t, hash, report.TreeSHA256)
			after, err := os.ReadDir(string(folder))
			require.NoError(t, err)
			assert.Len(t, after, len(before))
			text, err := json.Marshal(report)
			require.NoError(t, err)
			assert.NotContains(t, string(text), ":null")
		})
	}
}

func TestAFolderWithNoSourceFails(t *testing.T) {
	t.Parallel()
	empty := checkAll(t, begin(t, testkit.Folder(t, nil), verify.Options{}))
	assert.False(t, empty.Passed)
	assert.Zero(t, empty.Score)
	assert.False(t, checkAll(t, begin(t, testkit.Folder(t, map[string]string{"README.md": "Soon."}), verify.Options{NoRun: true})).Passed)
}

func TestOnlyWhatWasObservedIsProven(t *testing.T) {
	t.Parallel()
	files := sound(t, "python-service")
	files["tests/test_more.py"] = "import pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_half(n):\n    assert n == 1\n"
	run := begin(t, testkit.Folder(t, files), verify.Options{Ledger: []task.Entry{
		awaiting("ran", task.TestPassed("tests/test_sums.py::test_add")),
		awaiting("half passed", task.TestPassed("tests/test_more.py::test_half")),
		awaiting("never ran", task.TestPassed("tests/test_sums.py::test_absent")),
		awaiting("never called", task.RouteAnswered("GET", "/sum")),
		awaiting("empty file", task.FileExists("app/__init__.py")),
		{Text: "claimed with no evidence", Status: task.EntryProven},
	}})
	check(t, run, task.Tests)
	assert.Equal(t, "1 of 6 proven", check(t, run, task.Requirements)[0].Summary)
	for i, entry := range run.Ledger() {
		assert.Equal(t, i == 0, entry.Status == task.EntryProven, entry.Text)
	}
	assert.False(t, run.Report().Complete, "the other checks were left out")
}

func TestAMissingToolIsUnavailableAndNoPass(t *testing.T) {
	t.Parallel()
	battery := testkit.Battery(t)
	battery.Tools, battery.Chromium = toolchain.New(battery.Sandbox, t.TempDir(), "no-such-python"), "no-such-browser"
	run := beginWith(t, battery, testkit.Folder(t, sound(t, "python-service")), verify.Options{})
	checks := check(t, run, task.Tests, task.Secrets)
	checks = slices.Insert(checks, 1, check(t, beginWith(t, battery, testkit.Folder(t, sound(t, "site")), verify.Options{}), task.Browser)[0])
	for i, setting := range []string{"FORGE_PYTHON", "FORGE_CHROMIUM"} {
		assert.Equal(t, task.CheckUnavailable, checks[i].Status)
		assert.Contains(t, checks[i].Summary, setting)
	}
	assert.Equal(t, task.CheckOK, checks[2].Status)
	assert.False(t, run.Report().Passed)
}
