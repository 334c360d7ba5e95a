package hook

import (
	"fmt"
	"strings"

	"forge/internal/task"
)

// What an agent is told is short: it costs the agent context, and it can ask for the rest.
const (
	maxFindings     = 5
	maxFeedback     = 2000 // bytes, and so at most as many characters
	maxFindingBytes = (maxFeedback - 300) / maxFindings
)

// feedback describes the blocking findings, taking one from each failed check in turn. It is empty if there are none.
func feedback(report task.Report) string {
	var names, lines []string
	total := 0
	for _, check := range report.Checks {
		for i, finding := range check.Findings {
			if finding.Blocking {
				total++
			}
			if finding.Blocking && i == 0 {
				names = append(names, string(check.Name))
			}
		}
	}
	if total == 0 {
		return ""
	}
	for round := range maxFindings {
		for _, check := range report.Checks {
			if round < len(check.Findings) && check.Findings[round].Blocking && len(lines) < maxFindings {
				lines = append(lines, describe(check.Findings[round]))
			}
		}
	}
	if total > len(lines) {
		lines = append(lines, fmt.Sprintf("`forge verify` lists %d more.", total-len(lines)))
	}
	return "Forge's checks fail: " + strings.Join(names, ", ") + ". Fix the causes; do not weaken tests or settings.\n" + strings.Join(lines, "\n")
}

func describe(finding task.Finding) string {
	line := strings.Join(strings.Fields(fmt.Sprintf("- %s:%d [%s] %s", finding.File, finding.Line, finding.Rule, finding.Message)), " ")
	if finding.Fix != "" {
		line += ". " + finding.Fix
	}
	if len(line) > maxFindingBytes {
		return strings.ToValidUTF8(line[:maxFindingBytes-3], "") + "..."
	}
	return line
}

// unavailable tells the user of a check that could not be made, which is nothing that the agent can fix.
func unavailable(report task.Report) string {
	for _, check := range report.Checks {
		if check.Status == task.CheckUnavailable {
			return fmt.Sprintf("Forge could not make its %s check: %.500s", check.Name, check.Summary)
		}
	}
	return ""
}
