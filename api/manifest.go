package api

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"forge/internal/task"
)

// manifest is a report in the form that peers read.
type manifest struct {
	TaskID         string                   `json:"task_id"`
	OverallStatus  string                   `json:"overall_status" enum:"PASSED,FAILED,PARTIAL_FAILURE"`
	AllPassed      bool                     `json:"all_passed"`
	PartialFailure bool                     `json:"partial_failure"`
	FailureSummary *string                  `json:"failure_summary"`
	TotalStages    int                      `json:"total_stages"`
	PassedStages   int                      `json:"passed_stages"`
	FailedStages   int                      `json:"failed_stages"`
	Stages         map[string]manifestStage `json:"stages" doc:"The checks that apply"`
	Evidence       []task.Evidence          `json:"evidence" doc:"What proves the ledger's entries"`
	GeneratedAt    time.Time                `json:"generated_at"`
}

type manifestStage struct {
	Stage      task.CheckName   `json:"stage"`
	Passed     bool             `json:"passed"`
	Status     task.CheckStatus `json:"status"`
	Command    string           `json:"command"`
	ExitCode   *int             `json:"exit_code,omitempty" doc:"Left out unless a command's code bears the check's result out"`
	DurationMS int64            `json:"duration_ms"`
	Stdout     string           `json:"stdout_snippet" doc:"The check's summary"`
	Stderr     string           `json:"stderr_snippet" doc:"Its first blocking findings"`
	Artifacts  []string         `json:"artifacts"`
	Timestamp  time.Time        `json:"timestamp"`
}

func manifestOf(t task.Task) *manifest {
	m := &manifest{TaskID: t.ID, OverallStatus: "PASSED", Stages: map[string]manifestStage{}, Evidence: []task.Evidence{}, GeneratedAt: t.UpdatedAt}
	var failures []string
	for _, check := range t.Report.Checks {
		if check.Status == task.CheckNotApplicable {
			continue
		}
		if m.Stages[string(check.Name)] = stageOf(check, t.UpdatedAt); check.Status != task.CheckOK {
			failures = append(failures, fmt.Sprintf("%s %s: %s", check.Name, check.Status, check.Summary))
		}
	}
	for _, entry := range t.Ledger {
		m.Evidence = append(m.Evidence, entry.Evidence...)
	}
	slices.Sort(m.Evidence)
	m.Evidence = slices.Compact(m.Evidence)
	m.TotalStages, m.FailedStages, m.PassedStages = len(m.Stages), len(failures), len(m.Stages)-len(failures)
	if m.AllPassed = m.PassedStages > 0 && m.FailedStages == 0; !m.AllPassed {
		m.PartialFailure, m.FailureSummary = m.PassedStages > 0, new(strings.Join(failures, "; "))
		m.OverallStatus = map[bool]string{true: statusPartial, false: statusFailed}[m.PartialFailure]
	}
	return m
}

func stageOf(check task.Check, at time.Time) manifestStage {
	s := manifestStage{
		Stage: check.Name, Passed: check.Status == task.CheckOK, Status: check.Status, DurationMS: check.DurationMS,
		Stdout: check.Summary, Artifacts: append([]string{}, check.Artifacts...), Timestamp: at,
	}
	var commands []string
	worst := 0
	for _, run := range check.Commands {
		commands, worst = append(commands, run.Command), max(worst, run.ExitCode)
	}
	// A linter that only warns may exit with 1, and a check may fail though all its commands went well.
	if s.Command = strings.Join(commands, "; "); len(commands) > 0 && s.Passed == (worst == 0) {
		s.ExitCode = &worst
	}
	for _, f := range check.Findings[:min(len(check.Findings), 5)] {
		if f.Blocking {
			s.Stderr += fmt.Sprintf("%s:%d: %.400s\n", f.File, f.Line, f.Message)
		}
	}
	return s
}
