package engine

import (
	"context"
	"encoding/json"
	"slices"

	"forge/internal/store"
	"forge/internal/task"
)

// A background command runs on the server that started it. With a shared database, the others answer for it from what
// that server reports there.

func (e *Engine) announce(ctx context.Context, p *process) {
	if !e.store.IsShared() {
		return
	}
	announced := store.Process{ID: p.id, TaskID: p.taskID, Server: e.id, Document: p.document(), Started: p.started.UnixMilli()}
	if err := e.store.AddProcess(context.WithoutCancel(ctx), announced); err != nil {
		e.config.Log.Warn("a background command is stopped, since the other servers cannot be told of it", "task_id", p.taskID, "error", err)
	}
}

func (p *process) document() string {
	document, _ := json.Marshal(p.execution()) // strings and numbers always marshal
	return string(document)
}

// oversee returns once the command has ended.
func (e *Engine) oversee(ctx context.Context, p *process) {
	if !e.store.IsShared() {
		return
	}
	stop := alongside(ctx, func(ctx context.Context) {
		every(ctx, watchInterval, func() {
			if mayGoOn, err := e.store.ReportProcess(ctx, p.id, p.document()); err == nil && !mayGoOn {
				p.stop()
			}
		})
	})
	p.Wait()
	stop()
	if err := e.share(ctx, p.taskID, always); err != nil && task.CodeOf(err) != task.NotFound {
		e.config.Log.Warn("what a background command wrote was not shared", "task_id", p.taskID, "error", err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	_, _ = e.store.ReportProcess(ctx, p.id, p.document()) // or else it seems to run for as long as this server does
}

func (p *process) stop() {
	if !p.ended() {
		p.stopped.Store(true)
		p.Stop()
	}
}

// executions returns a task's background commands, oldest first.
func (e *Engine) executions(ctx context.Context, taskID string) ([]Execution, error) {
	if _, err := e.store.Get(ctx, taskID); err != nil {
		return nil, err
	}
	all := []Execution{}
	for _, p := range e.background.of(taskID) {
		all = append(all, p.execution())
	}
	reported, err := e.store.Processes(ctx, taskID)
	for _, p := range reported {
		var execution Execution
		if p.Server == e.id || json.Unmarshal([]byte(p.Document), &execution) != nil {
			continue
		}
		if isAlive, err := e.store.IsHeld(ctx, serverLease(p.Server)); err == nil && !isAlive && execution.State == running {
			execution.State = "stopped"
		}
		all = append(all, execution)
	}
	slices.SortStableFunc(all, func(a, b Execution) int { return a.StartedAt.Compare(b.StartedAt) })
	return all, err
}

// Processes lists a task's background commands, oldest first and without their output.
func (e *Engine) Processes(ctx context.Context, taskID string) ([]Execution, error) {
	all, err := e.executions(ctx, taskID)
	for i := range all {
		all[i].Stdout, all[i].Stderr = "", ""
	}
	return all, err
}

// Process returns a background command's state and output.
func (e *Engine) Process(ctx context.Context, taskID, id string) (Execution, error) {
	all, err := e.executions(ctx, taskID)
	if i := slices.IndexFunc(all, func(p Execution) bool { return p.ProcessID == id }); i >= 0 {
		return all[i], nil
	} else if err != nil {
		return Execution{}, err
	}
	return Execution{}, task.Errorf(task.NotFound, "the task %.40q has no process %.40q; Forge forgets them when it restarts", taskID, id)
}

// StopProcess ends a background command, unless it has ended, and returns its last state.
func (e *Engine) StopProcess(ctx context.Context, taskID, id string) (Execution, error) {
	for _, p := range e.background.of(taskID) {
		if p.id == id {
			p.stop()
		}
	}
	for {
		execution, err := e.Process(ctx, taskID, id)
		if err != nil || execution.State != running {
			return execution, err
		}
		if err := e.store.StopProcesses(ctx, taskID, id); err != nil {
			return execution, err
		} else if err := sleep(ctx, pollInterval); err != nil {
			return execution, err
		}
	}
}
