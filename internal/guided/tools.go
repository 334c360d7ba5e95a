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
