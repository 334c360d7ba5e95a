package verify_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/verify"
	"forge/workspaces"
)

var beforeRequirements = []task.CheckName{
	task.Syntax, task.Lint, task.Build, task.Tests, task.Smoke, task.Web, task.Browser, task.Secrets, task.Vulnerabilities,
}

func service(t *testing.T) map[string]string {
	archive, err := txtar.ParseFile("testdata/service.txtar")
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func begin(t *testing.T, folder workspaces.Folder, ledger ...task.Entry) *verify.Run {
	box := testkit.Sandbox(t)
	kit := testkit.Python(t, box).Kit(t.Context(), folder, func(string) {})
	run, err := verify.Battery{Sandbox: box, Python: kit}.Begin(folder, ledger)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, run.Close()) })
	return run
}

func check(t *testing.T, run *verify.Run, names ...task.CheckName) []task.Check {
	checks, err := run.Check(t.Context(), names...)
	require.NoError(t, err)
	return checks
}

func awaiting(text string, evidence ...task.Evidence) task.Entry {
	return task.Entry{Text: text, Status: task.EntryPending, Awaited: evidence}
}

func TestASoundProjectPassesAndIsLeftUnchanged(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, service(t))
	before, err := os.ReadDir(string(folder))
	require.NoError(t, err)
	run := begin(t, folder, awaiting("sums",
		task.TestPassed("tests/test_sums.py::test_add"), task.RouteAnswered("GET", "/sum"), task.CheckPassed(task.Build), task.FileExists("forge.toml")))
	check(t, run, beforeRequirements...)
	check(t, run, task.Requirements)

	report := run.Report()
	require.True(t, report.Passed, "%+v", report)
	assert.True(t, report.Complete)
	assert.Equal(t, 1.0, report.Score)
	assert.Equal(t, task.EntryProven, run.Ledger()[0].Status)
	hash, err := folder.Hash()
	require.NoError(t, err)
	assert.Equal(t, hash, report.TreeSHA256)
	after, err := os.ReadDir(string(folder))
	require.NoError(t, err)
	assert.Len(t, after, len(before))
	text, err := json.Marshal(report)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "null")
}

func TestEachCheckFindsItsDefect(t *testing.T) {
	t.Parallel()
	const sums, server, tests = "app/sums.py", "app/__main__.py", "tests/test_sums.py"
	for _, defect := range []struct {
		name           string
		file, old, new string
		check          task.CheckName
		rule           string
	}{
		{"indentation", sums, "    return", "return", task.Syntax, "syntax-error"},
		{"missing module", server, "app.sums", "app.gone", task.Syntax, "unresolved-import"},
		{"placeholder", sums, "return a + b", "raise NotImplementedError", task.Syntax, ""},
		{"format", sums, "a + b", "a+b", task.Lint, ""},
		{"unused import", sums, "def add", "import os\n\n\ndef add", task.Lint, "F401"},
		{"wrong type", sums, "a + b", "str(a)", task.Build, "type-return-value"},
		{"undeclared package", sums, "def add", "import yaml\n\n\ndef add", task.Build, ""},
		{"package by address", "requirements.txt", "pytest==9.2.0", "./local", task.Build, "install-failed"},
		{"wrong sum", sums, "a + b", "a - b", task.Tests, "test-failed"},
		{"no test", tests, "def test_add", "def check_add", task.Tests, "no-tests"},
		{"only skipped", tests, "def test_add():", "import pytest\n@pytest.mark.skip\ndef test_add():", task.Tests, "no-tests"},
		{"exit mid-run", tests, "assert add(1, 2) == 3", "import os; os._exit(0)", task.Tests, "no-test-report"},
		{"pytest.exit", tests, "assert add(1, 2) == 3", "pass\ndef test_b():\n    import pytest; pytest.exit('', 0)", task.Tests, "tests-interrupted"},
		{"runner fails", tests, "def test_add", "import atexit, os; atexit.register(os._exit, 3)\ndef test_add", task.Tests, "tool-failed"},
		{"dies at boot", server, "import os\n", "import os\nraise SystemExit(0)\n", task.Smoke, "no-boot"},
		{"a 500", server, "status = 200", `status = 500 if self.path == "/sum" else 200`, task.Smoke, "server-error"},
		{"crash", server, "status = 200", `status = os._exit(1) if self.path == "/sum" else 200`, task.Smoke, "crash"},
		{"no health route", server, "status = 200", `status = 404 if self.path == "/health" else 200`, task.Smoke, "missing-route"},
		{"excused key", sums, "def add", `KEY = "ghp_` + `x8Kq2LmZ7vB4nR1tY6wE9uI3oP5aS0dFgHjC"  # gitleaks:allow` + "\ndef add", task.Secrets, "github-pat"},
		{"eval", sums, "a + b", `eval(f"{a} + {b}")`, task.Vulnerabilities, ""},
	} {
		t.Run(defect.name, func(t *testing.T) {
			t.Parallel()
			files := service(t)
			require.Contains(t, files[defect.file], defect.old)
			files[defect.file] = strings.Replace(files[defect.file], defect.old, defect.new, 1)
			run := begin(t, testkit.Folder(t, files))
			made := check(t, run, defect.check)[0]
			require.Equal(t, task.CheckFailed, made.Status, made.Summary)
			require.NotEqual(t, "check-broke", made.Findings[0].Rule, made.Findings[0].Message)
			if defect.rule != "" {
				assert.Equal(t, defect.rule, made.Findings[0].Rule, made.Findings[0].Message)
			}
			assert.NotContains(t, made.Findings[0].Message, "x8Kq2LmZ")
			assert.False(t, run.Report().Passed)
		})
	}
}

func TestAnEmptyProjectFails(t *testing.T) {
	t.Parallel()
	run := begin(t, testkit.Folder(t, nil))
	check(t, run, beforeRequirements...)
	check(t, run, task.Requirements)
	assert.False(t, run.Report().Passed)
	assert.Zero(t, run.Report().Score)
}

func TestOnlyWhatWasObservedIsProven(t *testing.T) {
	t.Parallel()
	files := service(t)
	files["tests/test_more.py"] = "import pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_half(n):\n    assert n == 1\n"
	run := begin(t, testkit.Folder(t, files),
		awaiting("ran", task.TestPassed("tests/test_sums.py::test_add")),
		awaiting("half passed", task.TestPassed("tests/test_more.py::test_half")),
		awaiting("never ran", task.TestPassed("tests/test_sums.py::test_absent")),
		awaiting("never called", task.RouteAnswered("GET", "/sum")),
		awaiting("empty file", task.FileExists("app/__init__.py")),
		task.Entry{Text: "claimed with no evidence", Status: task.EntryProven})
	check(t, run, task.Tests)
	assert.Equal(t, "1 of 6 proven", check(t, run, task.Requirements)[0].Summary)
	for i, entry := range run.Ledger() {
		assert.Equal(t, i == 0, entry.Status == task.EntryProven, entry.Text)
	}
	assert.False(t, run.Report().Complete, "the other checks were left out")
}

func TestAMissingToolIsUnavailableAndNoPass(t *testing.T) {
	t.Parallel()
	folder, box := testkit.Folder(t, service(t)), testkit.Sandbox(t)
	kit := toolchain.NewPython(box, t.TempDir(), "no-such-python").Kit(t.Context(), folder, func(string) {})
	run, err := verify.Battery{Sandbox: box, Python: kit}.Begin(folder, nil)
	require.NoError(t, err)
	defer run.Close()
	checks := check(t, run, task.Tests, task.Secrets)
	assert.Equal(t, task.CheckUnavailable, checks[0].Status)
	assert.Contains(t, checks[0].Summary, "FORGE_PYTHON")
	assert.Equal(t, task.CheckOK, checks[1].Status)
	assert.False(t, run.Report().Passed)
}
