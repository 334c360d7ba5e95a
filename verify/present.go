package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/internal/redact"
	"forge/internal/task"
	"forge/internal/text"
)

// defaultMaxFindings keeps a report readable and small; a note gives the number left out.
const defaultMaxFindings = 100

var severities = []task.Severity{task.SeverityError, task.SeverityWarning, task.SeverityInfo}

func isBlocking(finding task.Finding) bool { return finding.Blocking }

// present makes a result fit to show: the worst findings first, bounded, redacted, and with no nil list.
func (r *Run) present(name task.CheckName, status task.CheckStatus, got result) task.Check {
	rank := func(f task.Finding) int {
		if f.Blocking {
			return slices.Index(severities, f.Severity) - len(severities)
		}
		return slices.Index(severities, f.Severity)
	}
	slices.SortStableFunc(got.Findings, func(a, b task.Finding) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	switch counts := tally(got.Findings); {
	case status == task.CheckFailed:
		got.summary = cmp.Or(got.failure, counts)
	case status == task.CheckOK && counts != "":
		got.summary += "; " + counts + ", not blocking"
	}
	most := cmp.Or(r.options.MaxFindings, defaultMaxFindings)
	if more := len(got.Findings) - most; more > 0 {
		got.Findings, got.Notes = got.Findings[:most], append(got.Notes, text.Count(more, "more finding")+" not listed")
	}
	redacted := r.battery.Redactor.String
	made := task.Check{
		Name: name, Status: status, Summary: redacted(got.summary), Artifacts: got.artifacts,
		Commands: []task.CommandRun{}, Notes: []string{}, Findings: []task.Finding{},
	}
	for _, command := range got.Commands {
		if command.Command = redacted(command.Command); !slices.Contains(made.Commands, command) {
			made.Commands = append(made.Commands, command)
		}
	}
	for _, note := range got.Notes {
		if note = redacted(note); !slices.Contains(made.Notes, note) {
			made.Notes = append(made.Notes, note)
		}
	}
	for _, finding := range got.Findings {
		finding.Message, finding.File, finding.Line = withoutTokens(redacted(finding.Message)), cmp.Or(finding.File, "."), max(1, finding.Line)
		made.Findings = append(made.Findings, finding)
	}
	return made
}

var (
	longWord   = regexp.MustCompile(`[A-Za-z0-9]{12,}`)
	digitGroup = regexp.MustCompile(`\d+`)
)

// withoutTokens masks words that look random. Parsers, linters and tests quote source, and a secret with no issuer's
// prefix is known only by its looks.
func withoutTokens(message string) string {
	return longWord.ReplaceAllStringFunc(message, func(word string) string {
		if len(digitGroup.FindAllString(word, 3)) < 3 || word == strings.ToLower(word) && len(word) < 20 {
			return word
		}
		return redact.Mask
	})
}

// tally counts findings by severity: "2 errors, 1 warning".
func tally(findings []task.Finding) string {
	counts := map[task.Severity]int{}
	for _, finding := range findings {
		counts[finding.Severity]++
	}
	var parts []string
	for i, noun := range []string{"error", "warning", "remark"} {
		if n := counts[severities[i]]; n > 0 {
			parts = append(parts, text.Count(n, noun))
		}
	}
	return strings.Join(parts, ", ")
}
