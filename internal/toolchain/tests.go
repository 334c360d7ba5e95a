package toolchain

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"forge/internal/scratch"
	"forge/internal/task"
	"forge/internal/text"
	"forge/sandbox"
	"forge/workspaces"
)

// TestStatus is how one test ended.
type TestStatus int

// The ways that a test ends.
const (
	TestPassed TestStatus = iota
	TestSkipped
	TestFailed
)

// TestCase is one run of one test. The runs of a parametrised pytest test share their ID.
type TestCase struct {
	ID     string
	Status TestStatus
	// File is the test's own, relative to the project, or empty if the runner names none.
	File string
	// Message is a failure's, with the end of its trace.
	Message string
}

// Test runs the test command, or else each part's tests, in a prepared copy. The result is read from both the exit
// code and the runners' own reports.
func (p *Project) Test(ctx context.Context, work workspaces.Folder) (outcome Outcome, cases []TestCase, err error) {
	if line := p.Commands.Test; line != "" {
		if outcome, err = p.blockers(); err != nil || len(outcome.Findings) > 0 {
			return outcome, nil, err
		}
		outcome, cases, err = p.whole().runTests(ctx, p.shell(line, work, testTimeout))
		outcome = p.whole().placed(outcome)
	} else {
		var mu sync.Mutex
		outcome, err = p.eachPart(func(part *part) (Outcome, error) {
			if err := part.ready(); err != nil {
				return Outcome{}, err
			}
			line := part.tools.testLine()
			if line == "" {
				return Outcome{Notes: []string{"there are no tests for " + part.manifest}}, nil
			}
			outcome, own, err := part.runTests(ctx, part.command(work, "sh", "-c", line))
			mu.Lock()
			defer mu.Unlock()
			cases = append(cases, own...)
			return outcome, err
		})
	}
	if missed := p.unreported(cases); len(missed) > 0 && len(cases) > 0 {
		outcome.Notes = append(outcome.Notes, "named like tests, but in no runner's report: "+text.Some(missed))
	}
	if err == nil && len(outcome.Findings) == 0 && !anyRan(cases) {
		first := p.whole()
		if p.HasCode() {
			first = p.parts[0]
		}
		outcome.Findings = []task.Finding{task.Fault("no-tests", first.manifest, 1, "no test ran")}
	}
	return outcome, cases, err
}

var testFile = regexp.MustCompile(`(^|/)test[^/]*\.py$|_test\.py$|\.(test|spec)\.\w+$`)

// unreported returns the files of Python and JavaScript tests from which no case came.
func (p *Project) unreported(cases []TestCase) (files []string) {
	reported := map[string]bool{}
	for _, c := range cases {
		file, _, _ := strings.Cut(c.ID, "::")
		reported[file] = true
	}
	for _, source := range p.Sources {
		if source.IsTest && testFile.MatchString(source.Path) && !reported[source.Path] {
			files = append(files, source.Path)
		}
	}
	return files
}

func anyRan(cases []TestCase) bool {
	return slices.ContainsFunc(cases, func(c TestCase) bool { return c.Status != TestSkipped })
}

// exitNoTests is what pytest and unittest exit with when they find none.
const exitNoTests = 5

func (p *part) runTests(ctx context.Context, command sandbox.Command) (_ Outcome, _ []TestCase, err error) {
	dir, err := os.MkdirTemp("", "forge-tests-")
	if err != nil {
		return Outcome{}, nil, err
	}
	defer func() { err = errors.Join(err, scratch.Remove(dir)) }()
	if err := p.askForReports(&command, workspaces.Folder(dir)); err != nil {
		return Outcome{}, nil, err
	}
	result, err := p.project.box.Run(ctx, command)
	if err != nil {
		return Outcome{}, nil, err
	}
	reports := testReports{part: p}
	read, err := reports.readAll(workspaces.Folder(dir).Sub("reports"))
	judged := result
	switch {
	case err != nil || read == 0:
		reports.fail("no-test-report", "", 0, "the runner left no report that Forge can read, so no test was seen to pass\n"+OutputTail(result))
	case result.ExitCode == exitNoTests && len(reports.cases) == 0:
		judged.ExitCode = 0
	}
	outcome := outcomeOf("tests", command.Args[2], judged, reports.findings)
	outcome.Commands[0].ExitCode = result.ExitCode
	if !anyRan(reports.cases) {
		outcome.Notes = append(outcome.Notes, "no test ran for "+p.manifest)
	}
	return outcome, reports.cases, nil
}

// askForReports has every runner that a command starts, however it gets there, write a report to dir/reports.
func (p *part) askForReports(command *sandbox.Command, dir workspaces.Folder) error {
	hooks, reports := dir.Sub("hooks"), string(dir.Sub("reports"))
	err := errors.Join(
		os.Mkdir(reports, 0o755), os.Mkdir(string(hooks), 0o755),
		hooks.Write("sitecustomize.py", []byte(script("unittest_report.py"))),
		hooks.Write("preload.cjs", []byte(script("runner_flags.cjs"))),
		hooks.Write("reporter.cjs", []byte(script("node_reporter.cjs"))),
	)
	if slices.ContainsFunc(command.Env, func(pair string) bool { return strings.HasPrefix(pair, "GOROOT=") }) {
		err = errors.Join(err, os.WriteFile(string(hooks.Sub("go")), []byte(script("go_report.sh")), 0o755))
	}
	pythonPath := ""
	for _, pair := range command.Env {
		if value, ok := strings.CutPrefix(pair, "PYTHONPATH="); ok {
			pythonPath = value
		}
	}
	quoted := func(file workspaces.Folder) string { return `"` + string(file) + `"` }
	command.Env = append(command.Env,
		"FORGE_TEST_REPORTS="+reports, "FORGE_TEST_REPORT="+filepath.Join(reports, "own.xml"),
		"PYTHONPATH="+strings.TrimSuffix(string(hooks)+string(os.PathListSeparator)+pythonPath, string(os.PathListSeparator)),
		"PYTEST_ADDOPTS=--tb=short -o junit_family=xunit1 --junitxml="+quoted(dir.Sub("reports/pytest.xml")),
		"NODE_OPTIONS=--require="+quoted(hooks.Sub("preload.cjs"))+" --test-reporter="+quoted(hooks.Sub("reporter.cjs"))+
			" --test-reporter-destination=stdout"+p.ownDestinations(command.Args[2]))
	command.Path = append([]string{string(hooks)}, command.Path...)
	command.Read, command.Write, command.Timeout = append(command.Read, string(hooks)), append(command.Write, reports), cmp.Or(p.project.TestTimeout, testTimeout)
	return err
}

// ownDestinations makes up for a project's own node --test reporter: with two, each must name where it writes.
func (p *part) ownDestinations(line string) string {
	lines := []string{line}
	for _, file := range p.project.Files {
		if path.Base(file) == "package.json" && (p.dir == "." || strings.HasPrefix(file, p.dir+"/")) {
			manifest, _ := readPackage(p.project.Folder, path.Dir(file))
			lines = append(lines, manifest.Scripts["test"])
		}
	}
	if slices.ContainsFunc(lines, func(line string) bool {
		return strings.Contains(line, "--test-reporter") && !strings.Contains(line, "--test-reporter-destination")
	}) {
		return " --test-reporter-destination=stderr"
	}
	return ""
}
