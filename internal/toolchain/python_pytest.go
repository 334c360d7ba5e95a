package toolchain

import (
	"cmp"
	"context"
	"encoding/xml"
	"slices"
	"strings"

	"forge/internal/task"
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

// TestCase is one run of one test. The runs of a parametrised test share their ID.
type TestCase struct {
	ID     string
	Status TestStatus
}

// junitCase is a testcase element in pytest's xunit1 format, the one that gives file and line.
type junitCase struct {
	Class    string         `xml:"classname,attr"`
	Name     string         `xml:"name,attr"`
	File     string         `xml:"file,attr"`
	Line     int            `xml:"line,attr"` // counted from 0
	Failures []junitMessage `xml:"failure"`
	Errors   []junitMessage `xml:"error"`
	Skipped  *junitMessage  `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Trace   string `xml:",chardata"`
}

// Test runs pytest, and reads the result from both its exit code and its report.
func (d *Dependencies) Test(ctx context.Context, project workspaces.Folder) (Outcome, []TestCase, error) {
	const shown = "python -m pytest"
	const exitNoTests = 5
	command := d.venv.command(project, "python", "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", "-o", "junit_family=xunit1")
	result, report, err := runForReport(ctx, d.python.box, command, "--junitxml")
	if err != nil {
		return Outcome{}, nil, err
	}
	var parsed struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	if xml.Unmarshal(report, &parsed) != nil {
		lost := fault("no-test-report", "", 0, "pytest ended without writing its report\n"+OutputTail(result))
		return outcomeOf(shown, result, []task.Finding{lost}), nil, nil //nolint:nilerr // the finding says it
	}
	var cases []TestCase
	var findings []task.Finding
	for _, c := range parsed.Cases {
		faults := slices.Concat(c.Failures, c.Errors)
		switch {
		case len(faults) > 0:
			cases = append(cases, TestCase{c.id(), TestFailed})
			message := c.Name + ": " + faults[0].Message + "\n" + tail(faults[0].Trace)
			findings = append(findings, fault("test-failed", c.File, c.Line+1, message))
		case c.Name == "": // what pytest.exit leaves of the test that called it
			findings = append(findings, fault("tests-interrupted", "", 0, "the run was ended before its last test\n"+OutputTail(result)))
		case c.Skipped != nil:
			cases = append(cases, TestCase{c.id(), TestSkipped})
		default:
			cases = append(cases, TestCase{c.id(), TestPassed})
		}
	}
	ranNone := !slices.ContainsFunc(cases, func(c TestCase) bool { return c.Status != TestSkipped })
	if ranNone && len(findings) == 0 && (result.ExitCode == 0 || result.ExitCode == exitNoTests) {
		findings = append(findings, fault("no-tests", "", 0, "no test ran"))
	}
	return outcomeOf(shown, result, findings), cases, nil
}

// id returns pytest's node id without its parameters.
func (c junitCase) id() string {
	module := strings.ReplaceAll(strings.TrimSuffix(c.File, ".py"), "/", ".")
	classes := strings.ReplaceAll(strings.TrimPrefix(c.Class, module), ".", "::")
	name, _, _ := strings.Cut(c.Name, "[")
	return cmp.Or(c.File, c.Class) + classes + "::" + name
}
