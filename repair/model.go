package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"forge/internal/agent"
	"forge/internal/guard"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
	"forge/sandbox"
	"forge/workspaces"
)

func (b *bench) tools() []agent.Tool {
	return append(agent.FileTools(), agent.RunTool(b.Battery.Sandbox, func(ctx context.Context, command *sandbox.Command) func() {
		// A command that needs a dependency that is missing says so itself.
		leave, _ := b.Battery.Tools.Enter(ctx, command, toolchain.Entrance{Project: workspaces.Folder(command.Dir), Install: true})
		return leave
	}))
}

// frozen says why a model may not change a file, or returns nil.
func frozen(name string) error {
	switch {
	case syntax.IsTest(name) || toolchain.IsForeign(name):
		return fmt.Errorf("%s is not yours to change: the tests and their data are frozen", name)
	case guard.IsManifest(name):
		return fmt.Errorf("%s decides what is installed, and is not yours to change", name)
	}
	return guard.Setting(name)
}

// permit refuses a model's change that would get a pass in a way that repairs nothing.
func (b *bench) permit(change agent.Change, mayRemove bool) error {
	if err := frozen(change.Path); err != nil {
		return err
	}
	original, err := b.best.Read(change.Path, rewrite.MaxSourceBytes)
	lost := guard.Lost(change.Path, string(original), change.After)
	if change.Removes {
		lost = []string{change.Path}
	}
	if err == nil && len(lost) > 0 && !mayRemove {
		return fmt.Errorf("that would remove %s; keep all that was there", text.Some(lost))
	}
	return guard.Evasion(change)
}

// isModelsLimit reports whether a model's work ended for a reason that leaves the rest of the job sound.
func isModelsLimit(err error) bool {
	_, gaveUp := errors.AsType[*agent.GaveUp](err)
	return gaveUp || slices.Contains([]task.Code{task.BudgetExceeded, task.ProviderFailed}, task.CodeOf(err))
}
