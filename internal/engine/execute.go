package engine

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

// Limits on a command.
const (
	MaxTimeout = 900 * time.Second
	// maxCommandBytes is under Linux's limit on one argument, 128 KiB.
	maxCommandBytes = 100_000
)

// permission is what a role may do. The caller names its own role, so roles prevent accidents, not attacks.
type permission int

const (
	mayNotExecute permission = iota
	mayExecute
	mayUseNetworkAndBackground
)

var roles = map[string]permission{
	"planner": mayNotExecute, "architect": mayNotExecute, "code_reviewer": mayNotExecute, "codebase_analyzer": mayNotExecute,
	"tester": mayExecute, "security_reviewer": mayExecute, "release_engineer": mayExecute,
	"developer": mayUseNetworkAndBackground, "frontend": mayUseNetworkAndBackground,
	"backend": mayUseNetworkAndBackground, "debugger": mayUseNetworkAndBackground,
}

// Command asks for a shell line to be run in a task's project.
type Command struct {
	TaskID         string   `json:"task_id"`
	Command        string   `json:"command" doc:"A shell line"`
	TimeoutSeconds *float64 `json:"timeout_seconds,omitempty" doc:"900 at most; by default 60, or 900 in the background"`
	Role           string   `json:"role,omitempty" doc:"developer by default"`
	Stdin          string   `json:"stdin,omitempty"`
	Network        bool     `json:"network,omitempty"`
	Background     bool     `json:"background,omitempty"`
}

// Execution is how a command ended, or how a background command is doing.
type Execution struct {
	TaskID     string    `json:"task_id,omitempty"`
	Command    string    `json:"command"`
	ExitCode   *int      `json:"exit_code" doc:"null while a background command runs"`
	Stdout     string    `json:"stdout"`
	Stderr     string    `json:"stderr"`
	DurationMS int64     `json:"duration_ms"`
	TimedOut   bool      `json:"timed_out"`
	Truncated  bool      `json:"truncated"`
	LimitHit   *string   `json:"limit_hit" doc:"memory, processes, file_size or workspace_size"`
	ProcessID  string    `json:"process_id,omitempty" doc:"Of a background command"`
	State      string    `json:"state,omitempty" doc:"Of a background command: running, exited, or stopped by a caller"`
	StartedAt  time.Time `json:"started_at,omitzero" doc:"Of a background command"`
}

// NewExecution presents a result. The command line must be redacted already.
func NewExecution(line string, result sandbox.Result) Execution {
	execution := Execution{
		Command: line, ExitCode: &result.ExitCode, Stdout: result.Stdout, Stderr: result.Stderr,
		DurationMS: result.Duration.Milliseconds(), TimedOut: result.TimedOut, Truncated: result.Truncated,
	}
	if result.LimitHit != "" {
		execution.LimitHit = &result.LimitHit
	}
	return execution
}

// Execute waits for the task to stop, then runs the command with the project's environment first on PATH.
func (e *Engine) Execute(ctx context.Context, request Command) (Execution, error) {
	if request.TaskID == "" {
		return Execution{}, task.Invalidf("task_id is empty")
	}
	command, err := request.check()
	if err != nil {
		return Execution{}, err
	}
	ctx, finish := e.activity.begin(ctx, request.TaskID)
	defer finish()
	t, err := e.awaitStop(ctx, request.TaskID, nil)
	if err != nil {
		return Execution{}, err
	}
	project, err := e.projectOf(ctx, t.Task)
	if err != nil {
		return Execution{}, err
	}
	command.Dir = string(project)
	// An earlier command may have locked the folder, and no later one could start in it to undo that.
	if info, err := os.Stat(command.Dir); err == nil && info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(command.Dir, info.Mode()|0o700) // if this fails, so does the start
	}
	// A command that needs no dependency still works without the environment, and one that does says what is missing.
	leave, err := e.config.Tools.Enter(ctx, &command, toolchain.Entrance{Project: project, Install: t.StageDone(task.StageIntegration), Lasting: true})
	if err != nil {
		e.config.Log.Warn("the project's environment is not available", "task_id", t.ID, "error", err)
	}
	line := e.config.Redactor.String(request.Command)
	if request.Background {
		return e.startBackground(ctx, t.ID, line, command, leave)
	}
	defer leave()
	if e.store.IsShared() {
		defer alongside(ctx, func(ctx context.Context) { e.awaitDeletion(ctx, t.ID) })()
	}
	result, err := e.config.Sandbox.Run(ctx, command)
	if err = cmp.Or(err, e.share(ctx, t.ID, always)); err != nil {
		return Execution{}, err
	}
	execution := NewExecution(line, result)
	execution.TaskID = t.ID
	e.emit(Event{Kind: Executed, TaskID: t.ID, Message: execution.Command, ExitCode: execution.ExitCode})
	return execution, nil
}

// ExecuteIn is Execute for a folder of the user's own, which the command may write. It is never in the background.
func (e *Engine) ExecuteIn(ctx context.Context, dir string, request Command) (Execution, error) {
	command, err := request.check()
	if err != nil {
		return Execution{}, err
	}
	command.Dir = dir
	// A project that Forge has built finds its dependencies in the cache. Any other does without.
	leave, _ := e.config.Tools.Enter(ctx, &command, toolchain.Entrance{Project: workspaces.Folder(dir)})
	defer leave()
	result, err := e.config.Sandbox.Run(ctx, command)
	return NewExecution(e.config.Redactor.String(request.Command), result), err
}

// awaitDeletion ends this server's work on a task once another has deleted it.
func (e *Engine) awaitDeletion(ctx context.Context, id string) {
	for sleep(ctx, watchInterval) == nil {
		if _, err := e.store.Get(ctx, id); task.CodeOf(err) == task.NotFound {
			go e.activity.end(id, errDeleted) // it waits for the command, which waits for this
			return
		}
	}
}

func (c Command) check() (sandbox.Command, error) {
	role := cmp.Or(text.Fold(c.Role), "developer")
	may, known := roles[role]
	seconds := *cmp.Or(c.TimeoutSeconds, new(sandbox.DefaultTimeout.Seconds()))
	if c.Background && c.TimeoutSeconds == nil {
		seconds = MaxTimeout.Seconds()
	}
	var err error
	switch {
	case isBlank(c.Command):
		err = task.Invalidf("command is empty")
	case len(c.Command) > maxCommandBytes:
		err = task.Invalidf("command has %d bytes; the limit is %d. Send long text as stdin", len(c.Command), maxCommandBytes)
	case seconds < 0.001 || seconds > MaxTimeout.Seconds():
		err = task.Invalidf("timeout_seconds must be more than 0 and at most %.0f", MaxTimeout.Seconds())
	case !known:
		err = task.Invalidf("role %.40q is not one of %s", c.Role, strings.Join(slices.Sorted(maps.Keys(roles)), ", "))
	case may == mayNotExecute:
		err = task.Errorf(task.Forbidden, "the role %s may not execute commands", role)
	case may == mayExecute && (c.Network || c.Background):
		err = task.Errorf(task.Forbidden, "the role %s may not ask for network or background", role)
	}
	command := sandbox.Command{Args: []string{"sh", "-c", c.Command}, Timeout: time.Duration(seconds * float64(time.Second)), Network: c.Network}
	if c.Stdin != "" {
		command.Stdin = strings.NewReader(c.Stdin)
	}
	return command, err
}
