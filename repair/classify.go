package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
)

// fault is a blocking finding, or a check that could not be made.
type fault struct {
	task.Finding
	check task.CheckName
	class task.FaultClass
}

// classes are in the order in which one fault hides the next.
var classes = []task.FaultClass{task.SyntaxFault, task.DependencyFault, task.RuntimeFault, task.LogicFault, task.LintFault, task.EnvironmentFault}

var (
	// absences are findings that no change to the code can answer.
	absences = text.Words(`no-source no-tests unmet`)
	// ofTheMachine matches what programs say when the machine lacks something that they need.
	ofTheMachine = regexp.MustCompile(`(?im)connection refused|\bE(CONNREFUSED|NOTFOUND|AI_AGAIN|NETUNREACH|NOSPC)\b|no such host|` +
		`failure in name resolution|name or service not known|network is unreachable|no space left|too many open files|` +
		`read-only file system|command not found|sh: \d+: \S+: not found|executable file not found|error while loading shared libraries|` +
		`cannot open shared object file|no display name`)
	ofAnImport = regexp.MustCompile(`ModuleNotFoundError|ImportError|Cannot find (module|package)|MODULE_NOT_FOUND|does not provide an export|` +
		`imported and not used|no required module|go\.(mod|sum)`)
	ofAnException = regexp.MustCompile(`\b[A-Z]\w*(Error|Exception)\b|\bpanic: `)
	ofAnAssertion = regexp.MustCompile(`AssertionError|^[^\n]*\bassert\b|DID NOT RAISE|\bexpect\(`)
)

// faultsOf returns a report's faults, the most basic first.
func faultsOf(report task.Report) (faults []fault) {
	for _, check := range report.Checks {
		if check.Status == task.CheckUnavailable {
			faults = append(faults, fault{task.Finding{Message: check.Summary}, check.Name, task.EnvironmentFault})
		}
		for _, finding := range check.Findings {
			if finding.Blocking && !absences[finding.Rule] {
				faults = append(faults, fault{finding, check.Name, classOf(check.Name, finding)})
			}
		}
	}
	slices.SortStableFunc(faults, func(a, b fault) int { return slices.Index(classes, a.class) - slices.Index(classes, b.class) })
	return faults
}

func classOf(check task.CheckName, f task.Finding) task.FaultClass {
	ranCode := slices.Contains([]task.CheckName{task.Build, task.Tests, task.Smoke}, check) && f.Rule != "compile-error" && !strings.HasPrefix(f.Rule, "type-")
	isAssertion := check == task.Tests && ofAnAssertion.MatchString(f.Message)
	switch {
	case f.Rule == "check-broke", ranCode && !isAssertion && ofTheMachine.MatchString(f.Message):
		return task.EnvironmentFault
	case f.Rule == "syntax-error":
		return task.SyntaxFault
	case f.Rule == "untidy-module", f.Rule == "standard-requirement":
		return task.DependencyFault
	case f.Rule == "F821": // an undefined name
		return task.RuntimeFault
	case slices.Contains([]task.CheckName{task.Lint, task.Web, task.Secrets, task.Vulnerabilities}, check):
		return task.LintFault
	case isAssertion, f.Rule == "placeholder", f.Rule == "journey-failed":
		return task.LogicFault
	case strings.Contains(f.Rule, "import"), strings.Contains(f.Rule, "install"), ofAnImport.MatchString(f.Message):
		return task.DependencyFault
	case f.Rule == "test-failed" && !ofAnException.MatchString(f.Message):
		return task.LogicFault
	}
	return task.RuntimeFault
}

// ofTheCode returns the faults that a patch may answer.
func ofTheCode(faults []fault) []fault {
	return slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return f.class == task.EnvironmentFault })
}

func findingsOf(faults []fault) []task.Finding {
	findings := make([]task.Finding, len(faults))
	for i, f := range faults {
		findings[i] = f.Finding
	}
	return findings
}

// String gives the fault in one line.
func (f fault) String() string {
	first, _, _ := strings.Cut(f.Message, "\n")
	if f.class == task.EnvironmentFault { // the cause may be far down a trace
		for line := range strings.Lines(f.Message) {
			if ofTheMachine.MatchString(line) {
				first = strings.TrimSpace(line)
			}
		}
	}
	if f.File == "" {
		return fmt.Sprintf("%s: %s", f.check, first)
	}
	return fmt.Sprintf("%s:%d: %.200s", f.File, f.Line, first)
}

// some words the first few faults, and one for each place: several tools may say the same.
func some(faults []fault) string {
	const most = 3
	var lines []string
	told := map[place]bool{}
	for _, f := range faults {
		if at, line := (place{f.File, f.Line}), f.String(); (f.File == "" || !told[at]) && !slices.Contains(lines, line) {
			lines, told[at] = append(lines, line), true
		}
	}
	if more := len(lines) - most; more > 0 {
		lines = append(lines[:most], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "; ")
}
