package task

import "strings"

// CheckName is one of the ten checks.
type CheckName string

// The ten checks, in the order of every report.
const (
	Syntax          CheckName = "syntax"
	Lint            CheckName = "lint"
	Build           CheckName = "build"
	Tests           CheckName = "tests"
	Smoke           CheckName = "smoke"
	Web             CheckName = "web"
	Browser         CheckName = "browser"
	Secrets         CheckName = "secrets"
	Vulnerabilities CheckName = "vulnerabilities"
	Requirements    CheckName = "requirements"
)

// CheckStatus is the outcome of one check.
type CheckStatus string

// The outcomes of a check.
const (
	CheckOK            CheckStatus = "passed"
	CheckFailed        CheckStatus = "failed"
	CheckNotApplicable CheckStatus = "not_applicable"
	CheckSkipped       CheckStatus = "skipped"
	CheckUnavailable   CheckStatus = "unavailable"
)

// Severity ranks a finding. An error fails its check, unless the caller's profile says otherwise.
type Severity string

// The severities of a finding.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityInfo    Severity = "info"
)

// Report is what the battery observed about one tree of files.
type Report struct {
	Passed     bool    `json:"passed"`
	Complete   bool    `json:"complete"`
	Score      float64 `json:"score"`
	TreeSHA256 string  `json:"tree_sha256"`
	Checks     []Check `json:"checks"`
}

// Check is the result of one of the ten checks.
type Check struct {
	Name       CheckName    `json:"name"`
	Status     CheckStatus  `json:"status" enum:"passed,failed,not_applicable,skipped,unavailable"`
	Summary    string       `json:"summary"`
	DurationMS int64        `json:"duration_ms"`
	Commands   []CommandRun `json:"commands"`
	Notes      []string     `json:"notes" doc:"What the check could not cover"`
	Findings   []Finding    `json:"findings"`
	Artifacts  []string     `json:"artifacts,omitempty" doc:"Files that the check left, such as screenshots"`
}

// CommandRun records a command that a check ran.
type CommandRun struct {
	Command  string `json:"command"`
	ExitCode int    `json:"exit_code"`
}

// Finding is one fault at one place.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity" enum:"error,warning,info"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	// Confidence and Fix come with the findings of Forge's own rules.
	Confidence  string `json:"confidence,omitempty" enum:"high,medium,low"`
	Fix         string `json:"fix,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty" doc:"Stays the same when the line moves"`
	Blocking    bool   `json:"blocking" doc:"Whether it fails the check"`
	// Subject goes into the fingerprint, where the line alone does not tell this finding from another. It is never shown.
	Subject string `json:"-"`
}

// Fault returns a finding of an error.
func Fault(rule, file string, line int, message string) Finding {
	return Finding{Rule: rule, Severity: SeverityError, File: file, Line: line, Message: strings.TrimSpace(message)}
}

// Warning returns a finding that blocks only under the strict profile.
func Warning(rule, file string, line int, message string) Finding {
	finding := Fault(rule, file, line, message)
	finding.Severity = SeverityWarning
	return finding
}

// NewReport derives the verdict and the score from the checks.
func NewReport(treeSHA256 string, checks []Check) Report {
	count := map[CheckStatus]int{}
	for _, check := range checks {
		count[check.Status]++
	}
	report := Report{
		Passed:     count[CheckOK] > 0 && count[CheckFailed]+count[CheckUnavailable] == 0,
		Complete:   count[CheckSkipped]+count[CheckUnavailable] == 0,
		TreeSHA256: treeSHA256,
		Checks:     checks,
	}
	if applicable := len(checks) - count[CheckNotApplicable]; applicable > 0 {
		report.Score = float64(count[CheckOK]) / float64(applicable)
	}
	return report
}
