package toolchain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/sandbox"
)

// Outcome is what tools said of a project. A tool that did not pass always has a finding.
type Outcome struct {
	Commands []task.CommandRun
	Findings []task.Finding
	Notes    []string
	// Tools names those that ran, for a summary.
	Tools []string
}

// Add appends another outcome.
func (o *Outcome) Add(other Outcome) {
	o.Commands = append(o.Commands, other.Commands...)
	o.Findings = append(o.Findings, other.Findings...)
	o.Notes = append(o.Notes, other.Notes...)
	for _, tool := range other.Tools {
		if !slices.Contains(o.Tools, tool) {
			o.Tools = append(o.Tools, tool)
		}
	}
}

// outcomeOf records a run. If the tool failed and findings do not say why, its output does.
func outcomeOf(tool, shown string, result sandbox.Result, findings []task.Finding) Outcome {
	switch {
	case result.TimedOut:
		findings = append(findings, task.Fault("timeout", "", 0, shown+" ran out of time\n"+OutputTail(result)))
	case result.LimitHit != "":
		findings = append(findings, task.Fault("limit", "", 0, shown+" reached the sandbox's limit on "+result.LimitHit+"\n"+OutputTail(result)))
	case result.ExitCode != 0 && len(findings) == 0:
		findings = append(findings, task.Fault("tool-failed", "", 0, shown+" failed\n"+OutputTail(result)))
	}
	return Outcome{Commands: []task.CommandRun{{Command: shown, ExitCode: result.ExitCode}}, Findings: findings, Tools: []string{tool}}
}

// OutputTail returns the end of a command's output, where tools say what went wrong.
func OutputTail(result sandbox.Result) string { return tail(result.Stdout + "\n" + result.Stderr) }

func tail(text string) string {
	const maxLines, maxLength = 20, 2000
	lines := strings.Split(strings.TrimSpace(colours.ReplaceAllString(text, "")), "\n")
	kept := []rune(strings.Join(lines[max(0, len(lines)-maxLines):], "\n"))
	return string(kept[max(0, len(kept)-maxLength):])
}

// head returns the start of a message, where JavaScript's runners say what went wrong.
func head(text string) string {
	const maxLines, maxLength = 12, 1500
	lines := strings.Split(strings.TrimSpace(colours.ReplaceAllString(text, "")), "\n")
	kept := []rune(strings.Join(lines[:min(len(lines), maxLines)], "\n"))
	return string(kept[:min(len(kept), maxLength)])
}

// InstallError says that the registry was reached, or not needed, and the packages still did not install.
type InstallError struct {
	what, output string
	// forbidden, if there are any, are requirements that nothing may install, not even a setup command.
	forbidden []task.Finding
}

func (e *InstallError) Error() string { return e.what + " did not install:\n" + e.output }

// notFetched is the error for packages that no registry could be reached for.
func notFetched(what, tool, setting string, result sandbox.Result) error {
	return task.Errorf(task.ToolMissing, "%s are not in Forge's cache, and %s could not fetch them. "+
		"Run once with network access, or set %s to a reachable mirror.\n%s", what, tool, setting, lastLine(result.Stderr))
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

var (
	traceMark    = regexp.MustCompile(`(?m)^[\w.]*(Error|Exception)\b.*|\bpanic\b.*`)
	libraryFrame = regexp.MustCompile(`(?m)^  File ".*/lib/python.*\n(    .*\n)*|^ +at .*(node_modules/|node:).*\n`)
	colours      = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// LogExcerpt returns the lines around the last error in a server's log, or else its end: requests that went well may
// follow. Frames of libraries are left out.
func LogExcerpt(log string) string {
	const linesAfter = 8
	log = libraryFrame.ReplaceAllString(log, "")
	if marks := traceMark.FindAllStringIndex(log, -1); len(marks) > 0 {
		end := marks[len(marks)-1][1]
		after := strings.SplitAfterN(log[end:], "\n", linesAfter+1)
		if start := strings.LastIndex(log[:end], "Traceback (most"); start >= 0 { // which ends with the error
			return tail(log[start:end])
		}
		log = log[:end] + strings.Join(after[:min(len(after), linesAfter)], "")
	}
	return cmp.Or(tail(log), "(empty)")
}
