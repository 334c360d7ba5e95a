package mcpserver

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/task"
)

func TestAShortReportKeepsWhatBlocksAndCountsTheRest(t *testing.T) {
	blocking := task.Finding{Rule: "last", Blocking: true}
	findings := append(slices.Repeat([]task.Finding{{Rule: "mild"}}, mostFindings+4), blocking)
	check := shortReport(task.Report{Checks: []task.Check{{Findings: findings}}}).Checks[0]
	assert.Len(t, check.Findings, mostFindings)
	assert.Equal(t, blocking, check.Findings[0])
	assert.Equal(t, []string{"5 more findings are not shown here"}, check.Notes)
}

func TestOnlyAVerdictOnTheseFilesHasPassed(t *testing.T) {
	report := task.NewReport("", []task.Check{{Name: task.Vulnerabilities, Status: task.CheckOK, Notes: []string{"no advisories"}}})
	for _, state := range task.States {
		for _, isStale := range []bool{false, true} {
			got := outcomeOf(task.Task{State: state, ReportStale: isStale, Report: task.OptionalReport{Report: &report}})
			assert.Equal(t, state == task.Completed && !isStale, got.Passed, state)
			if got.Passed {
				assert.Equal(t, "The task is COMPLETED. Checks passed: vulnerabilities. Note on vulnerabilities: no advisories.", got.Summary)
			}
		}
	}
}
