// Package verify scores a project on the ten checks. Every result comes from something that it observed.
package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"forge/internal/advisories"
	"forge/internal/redact"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/verify/internal/browser"
	"forge/workspaces"
)

// checks is the battery, in the order of every report.
var checks = []check{
	syntaxCheck, lintCheck, buildCheck, testsCheck, smokeCheck,
	webCheck, browserCheck, secretsCheck, vulnerabilitiesCheck, requirementsCheck,
}

// check is one of the ten. Faults of the project are findings; an error means that the check could not be made, or
// only in part.
type check struct {
	name task.CheckName
	// runsCode says that it installs or runs the project's code, and so is left out by NoRun.
	runsCode bool
	run      func(context.Context, *Run) (result, error)
}

// result is what a check observed. It passes unless a finding blocks.
type result struct {
	toolchain.Outcome
	// summary is for when no finding blocks. Failure, if set, is for when one does.
	summary, failure string
	evidence         []task.Evidence
	artifacts        []string
	notApplicable    bool
}

// Battery is what the checks work with.
type Battery struct {
	Sandbox    *sandbox.Sandbox
	Tools      *toolchain.Set
	Redactor   redact.Redactor
	Advisories advisories.Database
	// Chromium is the browser's name or path, or empty for the first on PATH.
	Chromium string
}

// Versions returns the version of each toolchain that is there, and the path of Chromium.
func (b Battery) Versions(ctx context.Context) map[string]string {
	versions := b.Tools.Versions(ctx)
	if program, err := browser.Find(b.Chromium); err == nil {
		versions["chromium"] = program
	}
	return versions
}

// Run is the battery at work on one project. The project's own folder is never run or changed.
type Run struct {
	battery Battery
	options Options
	scratch workspaces.Folder
	files   *selection
	policy  policy

	// These are done once, by the first check that needs them.
	scan     func() *scan
	project  func() *toolchain.Project
	prepared func() (toolchain.Outcome, error)

	mu       sync.Mutex
	ledger   []task.Entry
	done     map[task.CheckName]task.Check
	observed map[task.Evidence]bool
	tests    []toolchain.TestCase
}

// Begin lists the folder's files and, unless nothing is to run, takes a snapshot of them. The run's work ends with ctx.
func (b Battery) Begin(ctx context.Context, folder workspaces.Folder, options Options) (_ *Run, err error) {
	dir, err := os.MkdirTemp("", "forge-verify-")
	if err != nil {
		return nil, err
	}
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	r := &Run{
		battery: b, options: options, scratch: workspaces.Folder(dir), ledger: slices.Clone(options.Ledger),
		done: map[task.CheckName]task.Check{}, observed: map[task.Evidence]bool{},
	}
	if r.files, err = r.selectFiles(ctx, folder); err == nil {
		r.policy, err = newPolicy(options, r.files)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.scan = sync.OnceValue(func() *scan { return r.scanFiles(ctx) })
	r.project = sync.OnceValue(func() *toolchain.Project { return r.detect(ctx) })
	r.prepared = sync.OnceValues(func() (toolchain.Outcome, error) { return r.prepare(ctx) })
	return r, nil
}

// Close deletes the snapshot and all that the checks left behind.
func (r *Run) Close() error { return r.scratch.Destroy() }

// TreeSHA256 returns the hash of the files under check.
func (r *Run) TreeSHA256() string { return r.files.sha256() }

// Install fetches the project's dependencies into the cache, as the first check to need them would. It runs none of the
// project's code.
func (r *Run) Install(ctx context.Context) error { return r.project().Install(ctx) }

// CheckAll makes all ten checks, and returns the report.
func (r *Run) CheckAll(ctx context.Context) (task.Report, error) {
	names := CheckNames()
	_, err := r.Check(ctx, names[:len(names)-1]...)
	if err == nil {
		_, err = r.Check(ctx, task.Requirements)
	}
	return r.Report(), err
}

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
	return task.NewReport(r.files.sha256(), all)
}

// Ledger returns the ledger, settled once the requirements check has been made.
func (r *Run) Ledger() []task.Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.ledger)
}

func (r *Run) make(ctx context.Context, c check) task.Check {
	switch {
	case !r.options.wants(c.name):
		return r.record(r.present(c.name, task.CheckSkipped, result{summary: "left out"}), nil)
	case c.runsCode && r.options.NoRun:
		return r.record(r.present(c.name, task.CheckSkipped, result{summary: "left out, since no code is run"}), nil)
	}
	started := time.Now()
	got, err := observe(ctx, c, r)
	if err != nil && task.CodeOf(err) != task.ToolMissing {
		got.Findings = append(got.Findings, task.Fault("check-broke", "", 0, "the check could not be made: "+err.Error()))
	}
	r.policy.apply(c.name, &got)
	status := task.CheckOK
	switch {
	case slices.ContainsFunc(got.Findings, isBlocking):
		status = task.CheckFailed
		if task.CodeOf(err) == task.ToolMissing {
			got.Notes = append(got.Notes, err.Error())
		}
	case err != nil:
		status, got.summary = task.CheckUnavailable, err.Error()
	case got.notApplicable:
		status = task.CheckNotApplicable
	}
	made := r.present(c.name, status, got)
	made.DurationMS = time.Since(started).Milliseconds()
	return r.record(made, got.evidence)
}

// observe turns a panic into an error: no project's files may end a server.
func observe(ctx context.Context, c check, r *Run) (_ result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Forge: %v\n%.1500s", cause, debug.Stack())
		}
	}()
	return c.run(ctx, r)
}

func (r *Run) record(made task.Check, evidence []task.Evidence) task.Check {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done[made.Name] = made
	r.observed[task.CheckPassed(made.Name)] = made.Status == task.CheckOK
	for _, seen := range evidence {
		r.observed[seen] = true
	}
	return made
}
