package mcpserver

import (
	"fmt"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/task"
)

// A result goes into a model's context, and some clients refuse a message of more than 1 MiB. These bound its parts.
const (
	mostText     = 30_000 // bytes of a diff, of an output stream, or of a file at a time
	mostMessage  = 1000   // bytes
	mostFindings = 20     // of one check
	mostEvidence = 3      // of one ledger entry
	mostRepairs  = 5      // the latest
)

// outcome is how a task, or the work on a folder, stands.
type outcome struct {
	Passed  bool       `json:"passed" doc:"True only if the checks were seen to pass on these very files and, for a task, every clause is proven"`
	Summary string     `json:"summary" doc:"The verdict, and what can be done next"`
	TaskID  string     `json:"task_id,omitempty"`
	State   task.State `json:"state,omitempty" enum:"PENDING,READY,RUNNING,VERIFYING,BLOCKED,COMPLETED,FAILED,CANCELLED"`
	Error   task.Code  `json:"error,omitempty" doc:"Why the task failed, such as needs_model or checks_failed"`
	Goal    string     `json:"goal,omitempty"`
	Kind    string     `json:"kind,omitempty"`
	Stack   string     `json:"stack,omitempty"`
	Cost    float64    `json:"budget_consumed,omitempty" doc:"US dollars of model use"`
	Out     string     `json:"out,omitempty" doc:"The folder that the project was copied to"`

	Ledger        []task.Entry  `json:"ledger,omitempty" doc:"Each clause of the goal, with what proves it or why it is unmet"`
	Assumptions   []string      `json:"assumptions,omitempty" doc:"What Forge decided where the goal was silent"`
	ReportStale   bool          `json:"report_stale,omitempty" doc:"The files differ from those that the report is of"`
	Report        *task.Report  `json:"report,omitempty"`
	Repairs       []task.Repair `json:"repairs,omitempty" doc:"The latest attempts"`
	ModifiedFiles []string      `json:"modified_files,omitempty" doc:"Of a folder"`
	Diff          string        `json:"diff,omitempty" doc:"Of a folder, with secrets masked"`
}

func outcomeOf(t task.Task) outcome {
	o := outcome{
		Passed: hasPassed(t), Summary: standing(t), TaskID: t.ID, State: t.State, Goal: agent.Clip(t.Goal, mostMessage), Kind: t.Kind, Stack: t.Stack,
		Cost: t.BudgetConsumed, Ledger: t.Ledger, Assumptions: t.Assumptions, Repairs: shortRepairs(t.Repairs),
	}
	if t.Error != nil {
		o.Error = *t.Error
	}
	if t.Report.Report != nil && (t.State == task.Completed || t.State == task.Failed) { // any other state's is of an earlier pass
		o.Report, o.ReportStale = new(shortReport(*t.Report.Report)), t.ReportStale
	}
	for i, entry := range o.Ledger {
		o.Ledger[i].Text = agent.Clip(entry.Text, mostMessage)
		o.Ledger[i].Evidence, o.Ledger[i].Awaited = shortEvidence(entry.Evidence), shortEvidence(entry.Awaited)
	}
	return o
}

func hasPassed(t task.Task) bool { return t.State == task.Completed && !t.ReportStale }

func standing(t task.Task) string {
	switch {
	case !t.Stopped():
		return fmt.Sprintf("The task is %s, at %.0f%%, and has no verdict yet. It goes on: call get_task with wait_seconds.", t.State, t.Progress)
	case t.State == task.Cancelled:
		return "The task was cancelled, and has no verdict."
	case !t.Ended():
		return "The task has stopped at its plan or is paused, and has no verdict. `forge runs continue " + t.ID + "` lets it go on."
	case t.ReportStale:
		return fmt.Sprintf("The task was %s, but its files have changed since they were checked: call verify for a new verdict.", t.State)
	case t.ErrorMessage != nil:
		return "The task FAILED: " + strings.TrimSuffix(agent.Clip(*t.ErrorMessage, 4*mostMessage), ".") + "."
	case t.Report.Report != nil:
		return fmt.Sprintf("The task is %s. %s", t.State, verdict(*t.Report.Report))
	}
	return fmt.Sprintf("The task is %s.", t.State)
}

// verdict names every check that applies, by its result, and says what those that passed could not cover.
func verdict(report task.Report) string {
	var parts []string
	for _, status := range []task.CheckStatus{task.CheckFailed, task.CheckUnavailable, task.CheckOK, task.CheckSkipped} {
		var names []string
		for _, check := range report.Checks {
			if check.Status == status {
				names = append(names, string(check.Name))
			}
		}
		if len(names) > 0 {
			parts = append(parts, fmt.Sprintf("Checks %s: %s.", status, strings.Join(names, ", ")))
		}
	}
	for _, check := range report.Checks {
		if check.Status == task.CheckOK && len(check.Notes) > 0 {
			parts = append(parts, fmt.Sprintf("Note on %s: %s.", check.Name, agent.Clip(strings.Join(check.Notes, "; "), mostMessage)))
		}
	}
	return strings.Join(parts, " ")
}

// shortReport keeps each check's first findings, those that block before the others.
func shortReport(report task.Report) task.Report {
	checks := make([]task.Check, len(report.Checks))
	for i, check := range report.Checks {
		var blocking, others []task.Finding
		for _, finding := range check.Findings {
			if finding.Message = agent.Clip(finding.Message, mostMessage); finding.Blocking {
				blocking = append(blocking, finding)
			} else {
				others = append(others, finding)
			}
		}
		if more := len(check.Findings) - mostFindings; more > 0 {
			check.Notes = append(slices.Clone(check.Notes), fmt.Sprintf("%d more findings are not shown here", more))
		}
		check.Findings = append([]task.Finding{}, append(blocking, others...)[:min(len(check.Findings), mostFindings)]...)
		checks[i] = check
	}
	report.Checks = checks
	return report
}

func shortEvidence(all []task.Evidence) []task.Evidence {
	if more := len(all) - mostEvidence; more > 1 {
		return append(all[:mostEvidence:mostEvidence], task.Evidence(fmt.Sprintf("and %d more", more)))
	}
	return all
}

func shortRepairs(all []task.Repair) []task.Repair {
	latest := slices.Clone(all[max(0, len(all)-mostRepairs):])
	for i, repair := range latest {
		latest[i].Diff = agent.Clip(repair.Diff, mostText/mostRepairs)
	}
	return latest
}
