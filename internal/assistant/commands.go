package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"forge/internal/agent"
	"forge/internal/assistant/kit"
	"forge/internal/model"
	"forge/internal/patch"
	"forge/internal/text"
	"forge/sandbox"
	"forge/workspaces"
)

const runDescription = "Run a shell line in the project's folder, with its dependencies and no network. Git can only read. " +
	"What it writes is kept if the person approves, unless git ignores it."

func (w *worker) runLine(ctx context.Context, in struct {
	Command string `json:"command"`
	Seconds int    `json:"timeout_seconds,omitempty" doc:"120, and 900 at most"`
}) (string, error) {
	if err := w.permit(ctx, Question{Kind: AboutCommand, Tool: "run", Text: "Run this command in the sandbox?", Detail: in.Command, Always: "every command"}); err != nil {
		return "", err
	}
	timeout := time.Duration(min(cmp.Or(max(in.Seconds, 0), 120), 900)) * time.Second
	return w.execute(ctx, sandbox.Command{Args: []string{"sh", "-c", in.Command}, Timeout: timeout}, true)
}

// execute runs a command on a copy. What it changes there is one more write, so it has a diff, needs approval, and can be reverted.
func (w *worker) execute(ctx context.Context, command sandbox.Command, mayWrite bool) (_ string, err error) {
	w.writing.Lock()
	scratch, err := w.checkout.Copy(ctx)
	w.writing.Unlock()
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	ran, err := scratch.Run(ctx, command)
	if err != nil && (ran.Duration == 0 || ctx.Err() != nil) {
		return "", err
	}
	var notes []string
	if ran.Lack != nil {
		notes = append(notes, fmt.Sprintf("It ran without the project's dependencies: %.500v", ran.Lack))
	}
	if ran.Dropped != nil {
		notes = append(notes, "Not kept, being ignored by git, a link, over 16 MiB or oddly named: "+text.Some(ran.Dropped)+".")
	}
	files := text.Some(ran.Patch.Files())
	switch {
	case err != nil, len(ran.Patch) == 0:
	case !mayWrite:
		err = fmt.Errorf("this tool may only read, and it changed %s", files)
	case ran.TimedOut || ran.LimitHit != "":
		err = errors.New("it was stopped, and may have left them half made")
	case ran.Dropped != nil && slices.ContainsFunc(ran.Patch, func(c patch.Change) bool { return c.After == nil }):
		err = errors.New("it removed files too, whose contents may have been in those")
	default:
		w.writing.Lock()
		defer w.writing.Unlock()
		if err = w.write(ctx, ran.Patch, notes...); err == nil {
			notes = append(notes, "It changed "+files+".")
		}
	}
	if err != nil {
		notes = append(notes, "Its changes were not kept: "+err.Error())
	}
	told := strings.Join(append([]string{strings.TrimRight(agent.Ending(ran.Result, command.Timeout), "\n")}, notes...), "\n")
	if ran.ExitCode != 0 || err != nil {
		return "", errors.New(told)
	}
	return told, nil
}

// scriptTool asks first only for one that executes: the others can do nothing but change a copy.
func scriptTool(script kit.Script) tool {
	described := model.Tool{Name: script.Name, Description: script.Description, Schema: script.Schema}
	return foreignTool(script.Kind, described, func(ctx context.Context, w *worker, arguments string) (_ string, err error) {
		if err = script.Validate(arguments); err == nil && script.Kind == kit.Execute {
			err = w.permitCall(ctx, script.Name, arguments)
		}
		if err != nil {
			return "", err
		}
		dir, err := os.MkdirTemp("", "forge-tool-")
		if err != nil {
			return "", err
		}
		home := workspaces.Folder(dir)
		defer func() { err = errors.Join(err, home.Destroy()) }()
		for name, data := range script.Files {
			if name == script.Script || text.Valid(data) { // a shell takes no BOM and no CR
				data = text.Decode(data)
			}
			if err := home.Put(name, data, true); err != nil {
				return "", err
			}
		}
		return w.execute(ctx, sandbox.Command{
			Args: append(slices.Clone(script.Interpreter), string(home.Sub(script.Script))), Read: []string{dir},
			Stdin: strings.NewReader(arguments), Timeout: script.Timeout(),
		}, script.Kind != kit.Read)
	})
}
