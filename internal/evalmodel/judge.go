package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"forge/internal/scratch"
	"forge/workspaces"
)

// judgeTimeout leaves room to compile Go's standard library on a busy machine.
const judgeTimeout = "5m"

// judge runs the goal's hidden test on a copy of the project, in the sandbox. It returns why the test failed, or "" if it
// passed. An error means that the test could not be run, which says nothing of the project.
func (f forge) judge(ctx context.Context, g goal, project workspaces.Folder) (fault string, err error) {
	dir, err := os.MkdirTemp("", "forge-judged-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, scratch.Remove(dir)) }()
	if err := project.CopyTo(dir); err != nil {
		return "", err
	}
	command, err := runners[g.hidden.Name](workspaces.Folder(dir), g.hidden.Data)
	if errors.Is(err, errAbsent) {
		return err.Error(), nil
	} else if err != nil {
		return "", err
	}
	output, err := f.command(ctx, append([]string{"exec", "--json", "--dir", dir, "--timeout", judgeTimeout, "--"}, command...)...).Output()
	var ran execution
	if json.Unmarshal(output, &ran) != nil || ran.ExitCode == nil || ctx.Err() != nil {
		return "", fmt.Errorf("the hidden test of %s could not be run (%w): %s", g.name, cmp.Or(ctx.Err(), err), output)
	}
	return ran.fault(), nil
}

// execution is the part of what `forge exec --json` prints that decides a test.
type execution struct {
	ExitCode       *int `json:"exit_code"`
	TimedOut       bool `json:"timed_out"`
	Stdout, Stderr string
}

// fault does not go by the exit code alone: the project's code can exit with 0 before the tests have run.
func (e execution) fault() string {
	switch {
	case e.TimedOut:
		return "no result within " + judgeTimeout
	case *e.ExitCode != 0:
		return fmt.Sprintf("exit code %d: %s %s", *e.ExitCode, e.Stdout, e.Stderr)
	case !slices.Contains(strings.Split(e.Stdout, "\n"), "PASS"):
		return "it exited before the tests ended"
	}
	return ""
}
