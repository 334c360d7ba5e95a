package engine

import (
	"context"
	"errors"
	"slices"

	"forge/internal/guided"
	"forge/internal/task"
	"forge/internal/text"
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

// firstCheckingStage is the index of verification.
const firstCheckingStage = 5

func (b *build) makeWorkspace(ctx context.Context) (string, error) {
	b.options = verify.Options{IsNew: b.origin().IsZero(), Progress: b.progress}
	if err := b.workspace.Reset(); err != nil || b.options.IsNew {
		return b.record.ID, err
	}
	return b.takeIn(ctx)
}

// read gives the build its reading of the goal.
func (b *build) read(ctx context.Context) (err error) {
	t := &b.record.Task
	in := synth.Input{Goal: t.Goal, Requirements: t.Requirements, Stack: t.Stack, Spec: b.inputs.Spec}
	if t.Mode == task.VerifyOnly {
		in.Goal = "" // it asks for the check, and only the requirements for more
	}
	if b.options.IsNew {
		b.reading, err = synth.Read(ctx, in)
	} else {
		b.reading, err = b.readChange(in)
	}
	return err
}

func (b *build) readGoal(ctx context.Context) (_ string, err error) {
	if err := b.read(ctx); err != nil {
		return "", err
	}
	t := &b.record.Task
	t.Ledger, t.Assumptions = b.reading.Ledger(), b.reading.Assumptions
	if !b.reading.Buildable() && !b.hasModel() {
		err = needsModel(t.Ledger, b.reading)
	}
	return "understood " + b.reading.Summary(), err
}

func (b *build) hasModel() bool {
	return b.hasReplies() && b.record.Mode != task.VerifyOnly
}

func (b *build) design(ctx context.Context) (_ string, err error) {
	t := &b.record.Task
	if b.hasModel() && b.options.IsNew && slices.ContainsFunc(t.Ledger, notBuilt) {
		if err := b.fill(ctx); err != nil {
			return "", err
		}
	}
	if b.project, err = b.reading.Render(); err != nil {
		return "", err
	}
	t.Kind, t.Stack, t.Ledger, t.Assumptions = b.project.Kind, b.project.Stack, b.project.Ledger, b.reading.Assumptions
	if !b.options.IsNew {
		return "the evidence for each clause", nil
	}
	// The settings are those that the stack rendered, whatever becomes of the file.
	b.record.Terms.Settings = string(b.project.Files[toolchain.ConfigFile])
	if b.options.Config, err = verify.ParseConfig(b.record.Terms.Settings); err != nil {
		return "", err
	}
	return "blueprint, and the evidence for each clause", b.workspace.Artifacts.Write("blueprint.json", b.project.Blueprint)
}

func (b *build) writeFiles(ctx context.Context) (string, error) {
	for name, data := range b.project.Files {
		if err := b.workspace.Project.Write(name, data); err != nil {
			return "", errors.Join(err, b.workspace.Reset()) // no half of a project is left
		}
	}
	said := text.Count(len(b.project.Files), "file")
	if b.cutShort == nil && b.hasModel() && guided.IsNeeded(b.project) {
		return said + " rendered, and a model's work", b.guide(ctx)
	}
	return said, nil
}

// format lays out what Forge has rendered, once. A caller's own files, and a model's frozen tests, stay as they are.
func (b *build) format(ctx context.Context) error {
	if b.isFormatted || !b.options.IsNew {
		return nil
	}
	b.isFormatted = true
	return b.engine.config.Tools.Format(ctx, b.workspace.Project, b.progress)
}

func (b *build) integrate(ctx context.Context) (string, error) {
	if !b.options.IsNew {
		return "the project's own dependencies and layout are kept", b.sealRendering(ctx)
	}
	if b.format(ctx) != nil {
		return "the tools or the dependencies are not ready", errReported
	}
	return "dependencies ready, code formatted", b.sealRendering(ctx)
}
