// Package verify scores a project on the ten checks. Every result comes from something that it observed.
package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"forge/internal/redact"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

// checks is the battery, in the order of every report.
var checks = []check{
	syntaxCheck, lintCheck, buildCheck, testsCheck, smokeCheck,
	webCheck, browserCheck, secretsCheck, vulnerabilitiesCheck, requirementsCheck,
}

// maxFindings keeps a report readable and small; a note gives the number left out.
const maxFindings = 100

// check is one of the ten. Faults of the project are findings; an error means that the check could not be made.
type check struct {
	name task.CheckName
	run  func(context.Context, *Run) (result, error)
}

// result is what a check observed. It passes unless a finding is an error.
type result struct {
	toolchain.Outcome
	summary       string
	notes         []string
	evidence      []task.Evidence
	notApplicable bool
}

// Battery is what the checks of one project work with.
type Battery struct {
	Sandbox  *sandbox.Sandbox
	Python   toolchain.Kit
	Redactor redact.Redactor
}

// Run is the battery at work on one snapshot of a project. The project's own folder is never run or changed.
type Run struct {
	battery Battery
	scratch workspaces.Folder
	project *project

	mu       sync.Mutex
	ledger   []task.Entry
	done     map[task.CheckName]task.Check
	observed map[task.Evidence]bool
}

// Begin takes a snapshot of the folder, to be held against the ledger.
func (b Battery) Begin(folder workspaces.Folder, ledger []task.Entry) (*Run, error) {
	dir, err := os.MkdirTemp("", "forge-verify-")
	if err != nil {
		return nil, err
	}
	run := &Run{
		battery: b, scratch: workspaces.Folder(dir), ledger: slices.Clone(ledger),
		done: map[task.CheckName]task.Check{}, observed: map[task.Evidence]bool{},
	}
	if run.project, err = snapshot(folder, run.folder("snapshot")); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

// Close deletes the snapshot and all that the checks left behind.
func (r *Run) Close() error { return r.scratch.Destroy() }

// Check makes the named checks side by side, and returns their results. Requirements judges what the others observed,
// so it belongs in a later call. The only error is the end of ctx.
func (r *Run) Check(ctx context.Context, names ...task.CheckName) ([]task.Check, error) {
	results := make([]task.Check, len(names))
	var running sync.WaitGroup
	for i, name := range names {
		c := checks[slices.IndexFunc(checks, func(c check) bool { return c.name == name })]
		running.Go(func() { results[i] = r.make(ctx, c) })
	}
	running.Wait()
	return results, context.Cause(ctx)
}

// Report returns all ten checks; those not made are skipped.
func (r *Run) Report() task.Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := make([]task.Check, len(checks))
	for i, c := range checks {
		made, ok := r.done[c.name]
		if !ok {
			made = r.present(c.name, task.CheckSkipped, result{summary: "left out"})
		}
		all[i] = made
	}
	return task.NewReport(r.project.sha256, all)
}

// Ledger returns the ledger, settled once the requirements check has been made.
func (r *Run) Ledger() []task.Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.ledger)
}

func (r *Run) make(ctx context.Context, c check) task.Check {
	started := time.Now()
	got, err := c.run(ctx, r)
	status := task.CheckOK
	switch install, notInstalled := errors.AsType[*toolchain.InstallError](err); {
	case notInstalled:
		status, got.summary = task.CheckFailed, install.What+" did not install"
		got.Findings = append(got.Findings, fault("install-failed", "requirements.txt", 1, install.Output))
	case task.CodeOf(err) == task.ToolMissing:
		status, got.summary = task.CheckUnavailable, err.Error()
	case err != nil:
		status, got.summary = task.CheckFailed, "the check could not be made"
		got.Findings = append(got.Findings, fault("check-broke", "", 0, err.Error()))
	case countErrors(got.Findings) > 0:
		status = task.CheckFailed
	case got.notApplicable:
		status = task.CheckNotApplicable
	}
	made := r.present(c.name, status, got)
	made.DurationMS = time.Since(started).Milliseconds()

	r.mu.Lock()
	defer r.mu.Unlock()
	r.done[c.name] = made
	r.observed[task.CheckPassed(c.name)] = status == task.CheckOK
	for _, evidence := range got.evidence {
		r.observed[evidence] = true
	}
	return made
}

// present makes a result fit to show: bounded, redacted, and with no nil list.
func (r *Run) present(name task.CheckName, status task.CheckStatus, got result) task.Check {
	made := task.Check{
		Name: name, Status: status, Summary: r.battery.Redactor.String(got.summary),
		Commands: append([]task.CommandRun{}, got.Commands...),
		Notes:    append([]string{}, got.notes...),
		Findings: append([]task.Finding{}, got.Findings[:min(len(got.Findings), maxFindings)]...),
	}
	for i := range made.Findings {
		made.Findings[i].Message = r.battery.Redactor.String(made.Findings[i].Message)
	}
	if more := len(got.Findings) - maxFindings; more > 0 {
		made.Notes = append(made.Notes, plural(more, "more finding")+" not listed")
	}
	return made
}

func fault(rule, file string, line int, message string) task.Finding {
	return task.Finding{Rule: rule, Severity: task.SeverityError, File: file, Line: line, Message: message}
}

func countErrors(findings []task.Finding) (n int) {
	for _, finding := range findings {
		if finding.Severity == task.SeverityError {
			n++
		}
	}
	return n
}

// summarize counts the errors among findings, or gives clean if there are none.
func summarize(findings []task.Finding, clean string) string {
	if n := countErrors(findings); n > 0 {
		return plural(n, "error")
	}
	return clean
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
