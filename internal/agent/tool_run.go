package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"forge/sandbox"
	"forge/workspaces"
)

const runTimeout = 2 * time.Minute

// Enter gives a command the dependencies of the project in its folder. Leave is called once it has ended.
type Enter func(context.Context, *sandbox.Command) (leave func())

// RunTool runs commands in a copy of the folder, so that every change to the folder itself has passed the job's Guard.
func RunTool(box *sandbox.Sandbox, enter Enter) Tool {
	const description = "Run a shell line in a copy of the project, with its dependencies and no network. What it writes is not kept."
	return NewTool("run", description, func(ctx context.Context, files *Files, in struct {
		Command string `json:"command"`
	}) (_ string, err error) {
		dir, err := os.MkdirTemp("", "forge-run-")
		if err != nil {
			return "", err
		}
		defer func() { err = errors.Join(err, workspaces.Folder(dir).Destroy()) }()
		if err := files.Folder.CopyTo(dir); err != nil {
			return "", err
		}
		command := sandbox.Command{Args: []string{"sh", "-c", in.Command}, Dir: dir, Timeout: runTimeout}
		defer enter(ctx, &command)()
		ran, err := box.Run(ctx, command)
		return Ending(ran, runTimeout), err
	})
}

// Ending tells a model how a command ended, and what it printed.
func Ending(ran sandbox.Result, timeout time.Duration) string {
	ending := fmt.Sprintf("exit code %d", ran.ExitCode)
	if ran.TimedOut {
		ending = fmt.Sprintf("stopped after %s", timeout)
	} else if ran.LimitHit != "" {
		ending = "stopped at the limit on " + ran.LimitHit
	}
	return ending + "\n" + Clip(ran.Stdout+ran.Stderr, 12_000)
}
