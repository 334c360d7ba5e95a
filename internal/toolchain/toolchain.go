// Package toolchain finds, installs and runs a language's tools, each inside the sandbox.
package toolchain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"forge/internal/scratch"
	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

const (
	installTimeout = 10 * time.Minute
	toolTimeout    = 5 * time.Minute
	maxReportBytes = 32 << 20
)

// Progress is told, in a short sentence, of work that takes long.
type Progress func(message string)

// Outcome is what a tool said of a project. A tool that did not pass always has an error among its findings.
type Outcome struct {
	Commands []task.CommandRun
	Findings []task.Finding
}

// Add appends another tool's outcome.
func (o *Outcome) Add(other Outcome) {
	o.Commands = append(o.Commands, other.Commands...)
	o.Findings = append(o.Findings, other.Findings...)
}

// outcomeOf records a run. If the tool failed and findings do not say why, its output does.
func outcomeOf(shown string, result sandbox.Result, findings []task.Finding) Outcome {
	switch {
	case result.TimedOut:
		findings = append(findings, fault("timeout", "", 0, shown+" ran out of time\n"+OutputTail(result)))
	case result.LimitHit != "":
		findings = append(findings, fault("limit", "", 0, shown+" reached the sandbox's limit on "+result.LimitHit+"\n"+OutputTail(result)))
	case result.ExitCode != 0 && len(findings) == 0:
		findings = append(findings, fault("tool-failed", "", 0, shown+" failed\n"+OutputTail(result)))
	}
	return Outcome{Commands: []task.CommandRun{{Command: shown, ExitCode: result.ExitCode}}, Findings: findings}
}

func fault(rule, file string, line int, message string) task.Finding {
	return task.Finding{Rule: rule, Severity: task.SeverityError, File: file, Line: line, Message: strings.TrimSpace(message)}
}

// OutputTail returns the end of a command's output, where tools say what went wrong.
func OutputTail(result sandbox.Result) string { return tail(result.Stdout + "\n" + result.Stderr) }

func tail(text string) string {
	const maxLines, maxLength = 20, 2000
	lines := strings.Split(strings.TrimSpace(text), "\n")
	kept := []rune(strings.Join(lines[max(0, len(lines)-maxLines):], "\n"))
	return string(kept[max(0, len(kept)-maxLength):])
}

// runForReport runs a tool that writes a report, whose path it is given as flag=path. The report is nil if the tool
// wrote none. It comes as a file because output is cut and redacted.
func runForReport(ctx context.Context, box *sandbox.Sandbox, command sandbox.Command, flag string) (sandbox.Result, []byte, error) {
	dir, err := os.MkdirTemp("", "forge-report-")
	if err != nil {
		return sandbox.Result{}, nil, err
	}
	command.Args = append(command.Args, flag+"="+filepath.Join(dir, "report"))
	command.Write = append(command.Write, dir)
	result, err := box.Run(ctx, command)
	report, _ := workspaces.Folder(dir).Read("report", maxReportBytes)
	return result, report, errors.Join(err, scratch.Remove(dir))
}
