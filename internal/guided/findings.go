package guided

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/rungraph"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair"
	"forge/verify"
	"forge/workspaces"
)

// tidy does for the model's files what syntax repair, a formatter and a linter can, which no tokens need be spent on. A file of the
// caller's that was not to their taste before is left in its own style.
func (b *Build) tidy(ctx context.Context) error {
	parser := repair.NewSyntax(b.Battery.Tools)
	defer parser.Close()
	for _, name := range b.changed() {
		if syntax.LanguageOf(name) == "" || b.mayChange(name) != nil {
			continue
		}
		// What cannot be repaired is left for the battery to report.
		if file, err := parser.Repair(ctx, b.Agent.Folder, name, false); err == nil && file.Status == repair.FileRepaired {
			b.Agent.Progress("repaired the syntax of " + name)
		}
	}
	return b.Battery.Tools.Tidy(ctx, b.Agent.Folder, slices.DeleteFunc(b.changed(), func(name string) bool {
		return b.mayChange(name) != nil || slices.ContainsFunc(b.Options.Inherited, func(f task.Finding) bool { return f.File == name })
	}))
}

// inherit accepts what the caller's code had against it before, unless the goal is that those checks pass.
func (b *Build) inherit(ctx context.Context) (err error) {
	if !b.isExisting() {
		return nil
	}
	options := b.Options
	options.MaxFindings = 5000
	options.Checks = slices.DeleteFunc([]task.CheckName{task.Lint, task.Build, task.Web, task.Secrets, task.Vulnerabilities}, func(check task.CheckName) bool {
		return slices.ContainsFunc(b.Project.Ledger, func(e task.Entry) bool { return slices.Contains(e.Awaited, task.CheckPassed(check)) })
	})
	b.Options.Inherited, err = rungraph.Once(ctx, b.Agent.Run, rungraph.Check, func() (found []task.Finding, _ error) {
		report, _, err := b.check(ctx, b.Agent.Folder, options)
		for _, check := range report.Checks {
			for _, f := range check.Findings {
				if f.Blocking && f.Fingerprint != "" {
					found = append(found, task.Finding{Rule: f.Rule, File: f.File, Fingerprint: f.Fingerprint})
				}
			}
		}
		return found, err
	})
	return err
}

// check runs the battery. A missing tool is an error, since no model can make up for it.
func (b *Build) check(ctx context.Context, folder workspaces.Folder, options verify.Options) (_ task.Report, _ []toolchain.TestCase, err error) {
	run, err := b.Battery.Begin(ctx, folder, options)
	if err != nil {
		return task.Report{}, nil, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	report, err := run.CheckAll(ctx)
	if i := slices.IndexFunc(report.Checks, func(c task.Check) bool { return c.Status == task.CheckUnavailable }); i >= 0 && err == nil {
		err = task.Errorf(task.ToolMissing, "%s", report.Checks[i].Summary)
	}
	return report, run.Tests(), err
}

// checkOther is check for a folder that fill makes, and that lasts no longer.
func (b *Build) checkOther(ctx context.Context, fill func(workspaces.Folder) error, options verify.Options) (_ task.Report, _ []toolchain.TestCase, err error) {
	dir, err := os.MkdirTemp("", "forge-stub-")
	if err != nil {
		return task.Report{}, nil, err
	}
	folder := workspaces.Folder(dir)
	defer func() { err = errors.Join(err, folder.Destroy()) }()
	if err := fill(folder); err != nil {
		return task.Report{}, nil, err
	}
	return b.check(ctx, folder, options)
}

// faults words a few of a report's blocking findings for the model, each with its line of source.
func (b *Build) faults(report task.Report, wanted func(task.CheckName, task.Finding) bool) string {
	const mostPerCheck = 4
	var lines []string
	for _, check := range report.Checks {
		found := slices.DeleteFunc(slices.Clone(check.Findings), func(f task.Finding) bool { return !f.Blocking || !wanted(check.Name, f) })
		for _, f := range found[:min(len(found), mostPerCheck)] {
			line := fmt.Sprintf("- %s: %s:%d: %s", check.Name, f.File, f.Line, agent.Clip(strings.TrimSpace(f.Message+"\n"+f.Fix), 700))
			if source := strings.Split(b.read(f.File), "\n"); check.Name != task.Secrets && f.Line > 1 && f.Line <= len(source) {
				if at := strings.TrimSpace(source[f.Line-1]); !strings.Contains(line, at) {
					line += fmt.Sprintf("\n  at: %.160s", at)
				}
			}
			lines = append(lines, line)
		}
		if more := len(found) - mostPerCheck; more > 0 {
			lines = append(lines, fmt.Sprintf("- %s: %s more", check.Name, text.Count(more, "finding")))
		}
		if check.Name == task.Syntax && len(found) > 0 && slices.ContainsFunc(found, func(f task.Finding) bool { return f.Rule == "syntax-error" }) {
			break // the rest follows from it
		}
	}
	return strings.Join(lines, "\n")
}

// read returns a file of the project, or nothing if it cannot be read.
func (b *Build) read(name string) string {
	data, _ := b.Agent.Folder.Read(name, 1<<20)
	return string(data)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	line, _, _ = strings.Cut(line, ". ")
	return strings.TrimSuffix(line, ".")
}
