package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/synth"
	"forge/verify"
)

// errReported fails a stage without ending the pass: the report tells of the fault, and the verdict weighs it.
var errReported = errors.New("see the report")

// stage is one of the eight. It returns a few words on what it did.
type stage struct {
	name  task.StageName
	state task.State
	run   func(*build, context.Context) (string, error)
}

var stages = []stage{
	{task.StageProject, task.Running, (*build).makeWorkspace},
	{task.StageRequirements, task.Running, (*build).readGoal},
	{task.StageArchitecture, task.Running, (*build).design},
	{task.StageImplementation, task.Running, (*build).writeFiles},
	{task.StageIntegration, task.Running, (*build).integrate},
	{task.StageVerification, task.Verifying, (*build).verify},
	{task.StageSecurity, task.Verifying, (*build).scan},
	{task.StageRelease, task.Verifying, (*build).release},
}

func (b *build) makeWorkspace(context.Context) (string, error) {
	return b.record.ID, b.workspace.Reset()
}

func (b *build) readGoal(ctx context.Context) (string, error) {
	t := &b.record.Task
	spec, err := b.engine.store.Spec(ctx, t.ID)
	if err != nil {
		return "", err
	}
	if b.reading, err = synth.Read(ctx, synth.Input{Goal: t.Goal, Requirements: t.Requirements, Stack: t.Stack, Spec: spec}); err != nil {
		return "", err
	}
	t.Ledger, t.Assumptions = b.reading.Ledger(), b.reading.Assumptions
	if !b.reading.Buildable() {
		err = needsModel(t.Ledger, b.reading)
	}
	return "understood " + b.reading.Summary(), err
}

func (b *build) design(context.Context) (_ string, err error) {
	if b.project, err = b.reading.Render(); err != nil {
		return "", err
	}
	t := &b.record.Task
	t.Kind, t.Stack, t.Ledger = b.project.Kind, b.project.Stack, b.project.Ledger
	return "blueprint, and the evidence for each clause", b.workspace.Artifacts.Write("blueprint.json", b.project.Blueprint)
}

func (b *build) writeFiles(context.Context) (string, error) {
	for name, data := range b.project.Files {
		if err := b.workspace.Project.Write(name, data); err != nil {
			return "", errors.Join(err, b.workspace.Reset()) // no half of a project is left
		}
	}
	return fmt.Sprintf("%d files", len(b.project.Files)), nil
}

func (b *build) integrate(ctx context.Context) (string, error) {
	if b.engine.config.Tools.Format(ctx, b.workspace.Project, b.progress) != nil {
		return "the tools or the dependencies are not ready", errReported
	}
	return "dependencies ready, code formatted", nil
}

func (b *build) verify(ctx context.Context) (string, error) {
	// The settings are those that the stack rendered, whatever has become of the file since.
	config, err := verify.ParseConfig(string(b.project.Files[toolchain.ConfigFile]))
	if err != nil {
		return "", err
	}
	options := verify.Options{Config: config, Ledger: b.record.Ledger, IsNew: true, Artifacts: b.workspace.Artifacts, Progress: b.progress}
	if b.battery, err = b.engine.config.Begin(ctx, b.workspace.Project, options); err != nil {
		return "", err
	}
	return b.check(ctx, task.Syntax, task.Lint, task.Build, task.Tests, task.Smoke, task.Web, task.Browser)
}

func (b *build) scan(ctx context.Context) (string, error) {
	return b.check(ctx, task.Secrets, task.Vulnerabilities)
}

// release holds the ledger against all that was observed, and leaves the report and the archive whatever the outcome.
func (b *build) release(ctx context.Context) (string, error) {
	said, outcome := b.check(ctx, task.Requirements)
	report := b.battery.Report()
	b.record.Report.Report, b.record.Ledger = &report, b.battery.Ledger()
	text, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return "", err
	}
	artifacts := b.workspace.Artifacts
	if err := errors.Join(artifacts.Write("report.json", text), artifacts.WriteWith("project.zip", b.workspace.Project.Archive)); err != nil {
		return "", err
	}
	b.emit(Event{Kind: Verified, Report: &report})
	return said + "; report and archive written", outcome
}

func (b *build) check(ctx context.Context, names ...task.CheckName) (string, error) {
	checks, err := b.battery.Check(ctx, names...)
	if err != nil {
		return "", err
	}
	var said []string
	for _, status := range []task.CheckStatus{task.CheckFailed, task.CheckUnavailable, task.CheckOK} {
		var have []string
		for _, check := range withStatus(checks, status) {
			have = append(have, string(check.Name))
		}
		if len(have) > 0 {
			said = append(said, strings.Join(have, ", ")+" "+string(status))
		}
		if len(have) > 0 && status != task.CheckOK {
			err = errReported
		}
	}
	return strings.Join(said, "; "), err
}
