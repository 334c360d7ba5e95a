package mcpserver

import (
	"context"

	"forge/internal/agent"
	"forge/internal/engine"
)

type executeInput struct {
	engine.Command
	InFolder
}

func executeTool() offer {
	return tool[executeInput, engine.Execution]{
		name: "execute", title: "Run a command in the sandbox", effect: changes, startsWork: true, run: (*call).execute,
		description: "Run one shell line in a task's project folder, in a sandbox, once the task has stopped. The project's own environment is first on PATH, " +
			"so `python -m pytest` works. The command may write only that folder, has no network unless network is true, and is ended after " +
			"timeout_seconds, with exit_code 124. Returns exit_code, stdout and stderr; long output loses its middle.",
		locally: "With dir, it runs in that folder instead, and what it writes there stays.",
		local:   []string{"dir"}, withheld: []string{"role", "background"},
		reworded: map[string]string{
			"timeout_seconds": "60 by default, and 900 at most", "stdin": "The command's standard input", "network": "Let the command use the network",
		},
	}
}

func (c *call) execute(ctx context.Context, in executeInput) (result engine.Execution, err error) {
	if in.Dir == "" {
		defer c.followFromNow(ctx, in.TaskID)()
		result, err = c.Engine.Execute(ctx, in.Command)
	} else if in.Dir, err = c.projectFolder(in.Dir); err == nil {
		result, err = c.Engine.ExecuteIn(ctx, in.Dir, in.Command)
	}
	result.Truncated = result.Truncated || max(len(result.Stdout), len(result.Stderr)) > mostText
	result.Command = agent.Clip(result.Command, mostMessage)
	result.Stdout, result.Stderr = agent.Clip(result.Stdout, mostText), agent.Clip(result.Stderr, mostText)
	return result, err
}
