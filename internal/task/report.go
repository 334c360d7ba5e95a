package task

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

// Severity ranks a finding. Only an error fails its check.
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
