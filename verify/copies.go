package verify

import (
	"context"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// Each check runs its commands in a copy of its own, so that none sees what another one's commands wrote.

func (r *Run) detect(ctx context.Context) *toolchain.Project {
	survey := toolchain.Survey{
		Folder: r.files.Folder, Scratch: r.scratch, Commands: r.options.Commands, IsNew: r.options.IsNew, Progress: r.options.Progress,
		TestTimeout: r.options.TestTimeout,
	}
	for _, file := range r.files.Files {
		if file.Mode.IsRegular() && !r.isForeign(file.Path) && r.isNamable(file.Path) {
			survey.Files = append(survey.Files, file.Path)
		}
	}
	for _, source := range r.scan().sources {
		if source.wasRead {
			survey.Sources = append(survey.Sources, source.Source)
		}
	}
	return r.battery.Tools.Detect(ctx, survey)
}

func (r *Run) freshCopy(name string) (workspaces.Folder, error) {
	work := r.scratch.Sub(name)
	return work, r.files.CopyTo(string(work))
}

const preparedCopy = "prepared"

func (r *Run) prepare(ctx context.Context) (toolchain.Outcome, error) {
	work, err := r.freshCopy(preparedCopy)
	if err != nil {
		return toolchain.Outcome{}, err
	}
	return r.project().Prepare(ctx, work)
}

// readyCopy returns a copy that is installed and compiled, as far as that went. Of what failed, the build check tells.
func (r *Run) readyCopy(name task.CheckName) (workspaces.Folder, error) {
	if _, err := r.prepared(); err != nil && task.CodeOf(err) != task.ToolMissing {
		return "", err
	}
	work := r.scratch.Sub(string(name) + "-ready")
	return work, r.scratch.Sub(preparedCopy).Clone(string(work))
}

// noCode is the result of a check that has nothing to work on. The syntax check fails a project with no source at all.
var noCode = result{summary: "no code to build or run", notApplicable: true}
