package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
)

// showReport prints the result of `forge verify`.
func (c *console) showReport(report task.Report) {
	const mostFindings = 25
	count := map[task.CheckStatus]int{}
	for _, check := range report.Checks {
		c.showCheck(check, mostFindings)
		count[check.Status]++
	}
	verdict := "NOT PASSED"
	if report.Passed {
		verdict = "PASSED"
	}
	var parts []string
	for _, status := range []task.CheckStatus{task.CheckOK, task.CheckFailed, task.CheckUnavailable, task.CheckSkipped} {
		if count[status] > 0 || status == task.CheckOK {
			parts = append(parts, fmt.Sprint(count[status], " ", status))
		}
	}
	c.printf("\n%s  %s\n", verdict, strings.Join(parts, ", "))
}

// showCheck prints a check with some of its findings; --json has them all.
func (c *console) showCheck(check task.Check, mostFindings int) {
	const margin = 34
	c.printf("  %-15s %-15s %s\n", check.Name, check.Status, strings.TrimSpace(indent(check.Summary, margin)))
	for _, note := range check.Notes {
		c.printf("%s\n", indent("note: "+note, margin))
	}
	if len(check.Artifacts) > 0 {
		c.printf("%s\n", indent(text.Count(len(check.Artifacts), "screenshot")+" in "+filepath.Dir(check.Artifacts[0]), margin))
	}
	if check.Name == task.Requirements {
		return // the ledger follows
	}
	for _, finding := range check.Findings[:min(len(check.Findings), mostFindings)] {
		message := strings.ReplaceAll(finding.Message, "\n", "\n    ")
		c.printf("%s\n", indent(fmt.Sprintf("%s:%d: %s [%s] %s", finding.File, finding.Line, finding.Severity, finding.Rule, message), 6))
		if finding.Fix != "" {
			c.printf("%s\n", indent("fix: "+finding.Fix, 10))
		}
	}
	if more := len(check.Findings) - mostFindings; more > 0 {
		c.printf("      and %d more, which --json lists\n", more)
	}
}
