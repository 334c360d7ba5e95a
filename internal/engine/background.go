package engine

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"forge/internal/store"
	"forge/internal/task"
	"forge/sandbox"
)

const (
	// settleTime is how long a start waits, so that a command that dies at once is reported as dead in the same reply.
	settleTime = 300 * time.Millisecond
	// processesKept is how many background commands are remembered, of all tasks together. One that runs always is.
	processesKept = 100
	running       = "running"
)

// background holds the commands that outlive their requests, oldest first. They end with Forge.
type background struct {
	mu        sync.Mutex
	processes []*process
	// starting counts those that wait for a turn in the sandbox.
	starting int
}

type process struct {
	*sandbox.Process
	id, taskID, line string
	started          time.Time
	stopped          atomic.Bool
}

// startBackground calls leave once the command has ended, or has failed to start.
func (e *Engine) startBackground(ctx context.Context, taskID, line string, command sandbox.Command, leave func()) (Execution, error) {
	// Half of the sandbox's turns stay free, or builds would wait on commands that do not end.
	if most := e.config.Sandbox.Status().MaxCommands / 2; !e.background.reserve(most) {
		leave()
		return Execution{}, task.Errorf(task.Conflict, "at most %d background commands may run, half of FORGE_MAX_COMMANDS", most)
	}
	lasting, finish := e.activity.begin(context.WithoutCancel(ctx), taskID)
	lasting, abandon := context.WithCancel(lasting)
	release := func() { abandon(); leave(); finish() }
	whileAsked := context.AfterFunc(ctx, abandon) // a caller who gave up waiting for a turn wants no command
	started, err := e.config.Sandbox.Start(lasting, command)
	if whileAsked(); err != nil {
		e.background.add(nil)
		release()
		return Execution{}, err
	}
	p := &process{Process: started, id: "proc_" + strings.ToLower(rand.Text()[:12]), taskID: taskID, line: line, started: store.Now()}
	e.background.add(p)
	e.announce(ctx, p)
	e.emit(Event{Kind: ProcessStarted, TaskID: taskID, Message: line, ProcessID: p.id})
	go func() {
		defer release()
		e.oversee(lasting, p)
		e.emit(Event{Kind: Executed, TaskID: taskID, Message: line, ProcessID: p.id, ExitCode: new(p.Wait().ExitCode)})
	}()
	select {
	case <-p.Done():
	case <-time.After(settleTime):
	}
	return p.execution(), nil
}

func (p *process) ended() bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

func (p *process) execution() Execution {
	execution := Execution{Command: p.line, State: running, DurationMS: time.Since(p.started).Milliseconds()}
	if p.ended() {
		execution = NewExecution(p.line, p.Wait())
		execution.State = map[bool]string{false: "exited", true: "stopped"}[p.stopped.Load()]
	} else {
		execution.Stdout, execution.Stderr, execution.Truncated = p.Output()
	}
	execution.TaskID, execution.ProcessID, execution.StartedAt = p.taskID, p.id, p.started
	return execution
}

func (b *background) reserve(most int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.starting+len(slices.DeleteFunc(slices.Clone(b.processes), (*process).ended)) >= most {
		return false
	}
	b.starting++
	return true
}

// add settles a reservation with its process, or with nil if none was started.
func (b *background) add(p *process) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.starting--; p != nil {
		b.processes = append(b.processes, p)
	}
	if oldest := slices.IndexFunc(b.processes, (*process).ended); oldest >= 0 && len(b.processes) > processesKept {
		b.processes = slices.Delete(b.processes, oldest, oldest+1)
	}
}

func (b *background) of(taskID string) []*process {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.processes), func(p *process) bool { return p.taskID != taskID })
}

func (b *background) forget(taskID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.processes = slices.DeleteFunc(b.processes, func(p *process) bool { return p.taskID == taskID })
}
