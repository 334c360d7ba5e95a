package guided

import (
	"context"

	"forge/internal/agent"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

// ToolNames returns those of the tools that a model has.
func ToolNames() []string { return agent.Names((&Build{}).tools()) }

func (b *Build) tools() []agent.Tool {
	return append(agent.FileTools(), agent.RunTool(b.Battery.Sandbox, b.enter),
		agent.NewTool("add_dependency", "Add a well-known package to the project. Prefer the standard library.", b.addDependency).Changing())
}

// enter lets a command start without the dependencies: if it needs one, its output says so.
func (b *Build) enter(ctx context.Context, command *sandbox.Command) func() {
	leave, _ := b.Battery.Tools.Enter(ctx, command, toolchain.Entrance{Project: workspaces.Folder(command.Dir), Install: true})
	return leave
}

type dependency struct {
	Name string `json:"name"`
}

func (b *Build) addDependency(ctx context.Context, files *agent.Files, in dependency) (string, error) {
	known, err := b.Known.Allow(b.Project.Stack, in.Name, "", b.Asked)
	if err != nil {
		return "", err
	}
	if toolchain.Declares(files.Folder, known.Stack, known.Name) && !known.IsCallersVersion {
		return "the project has " + known.Name + " already", nil
	}
	err = b.Battery.Tools.AddDependency(ctx, files.Folder, known.Stack, known.Name, known.Version, false)
	if types := known.Types; err == nil && types != nil && !toolchain.Declares(files.Folder, known.Stack, types.Name) {
		err = b.Battery.Tools.AddDependency(ctx, files.Folder, known.Stack, types.Name, types.Version, true)
	}
	return "added " + known.Name, err
}
