package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"forge/internal/task"
	"forge/workspaces"
)

// forge is the binary to measure.
type forge string

// command is interrupted when ctx ends, so that Forge can end its own commands and print the task.
func (f forge) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, string(f), args...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 30*time.Second
	return cmd
}

// built is the part of a printed task that is measured.
type built struct {
	ID      string
	State   task.State
	Error   task.Code
	Message string  `json:"error_message"`
	Dollars float64 `json:"budget_consumed"`
	Usage   usage
}

type usage struct {
	Input  int `json:"input_tokens"`
	Cached int `json:"cached_input_tokens"`
	Output int `json:"output_tokens"`
	Calls  int
}

// attempt builds the goal and judges what comes of it. It leaves project/, data/, task.json and build.log in dir.
func (f forge) attempt(ctx context.Context, g goal, dir workspaces.Folder, limit time.Duration) (r result, err error) {
	project, start := dir.Sub("project"), dir.Sub("start")
	args := []string{"build", "--json", "--out", string(project)}
	if err = lay(project); len(g.start) > 0 {
		args, err = append(args, "--from", string(start)), errors.Join(err, lay(start, g.start))
	}
	if err != nil {
		return r, err
	}
	log, err := os.Create(filepath.Join(string(dir), "build.log")) // written as it comes, to be followed
	if err != nil {
		return r, err
	}
	defer log.Close()

	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var output bytes.Buffer
	cmd := f.command(limited, append(args, "--", g.text)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "FORGE_DATA_DIR="+string(dir.Sub("data"))), &output, log
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return r, err
	}
	_ = cmd.Wait() // a failed task exits with 2, and is still printed
	r = result{name: g.name, took: time.Since(started)}
	if err := errors.Join(ctx.Err(), dir.Write("task.json", output.Bytes())); err != nil {
		return r, err
	}

	unread := json.Unmarshal(output.Bytes(), &r.built)
	switch {
	case limited.Err() != nil:
		r.crash = fmt.Sprintf("no verdict within %s", limit)
	case unread != nil || r.ID == "":
		logged, _ := dir.Text("build.log") // it only adds detail
		r.crash = fmt.Sprintf("no task (%s): %s %s", cmd.ProcessState, &output, fromPanic(logged))
	default:
		r.crash = r.crashOf(cmd.ProcessState.ExitCode())
	}
	if r.crash == "" {
		r.fault, err = f.judge(ctx, g, project)
	}
	return r, err
}

// crashOf says how a printed task falls short of a verdict, or returns "".
func (b built) crashOf(exitCode int) string {
	switch {
	case b.Error == task.Internal:
		return string(b.Error) + ": " + b.Message
	case b.State != task.Completed && b.State != task.Failed:
		return "the task was left " + string(b.State)
	case exitCode < 0 || (exitCode == 0) != (b.State == task.Completed):
		return fmt.Sprintf("exit code %d for a task that is %s", exitCode, b.State)
	}
	return ""
}

// fromPanic drops the progress that comes before a panic.
func fromPanic(log string) string {
	return log[max(0, strings.Index(log, "panic: "), strings.Index(log, "fatal error: ")):]
}
