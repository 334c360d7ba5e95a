package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"forge/internal/store"
	"forge/internal/task"
)

// pollInterval is how soon a wait notices what another process has done.
const pollInterval = 250 * time.Millisecond

// Submit accepts a request and queues its build.
func (e *Engine) Submit(ctx context.Context, request Request) (task.Task, error) {
	t, err := e.accept(ctx, request)
	if err != nil {
		return t, err
	} else if e.solo != nil {
		if err = e.createHere(ctx, t, request); err == nil {
			e.runAlone(t.ID, e.buildHere)
		}
		return t, err
	}
	return t, e.enqueue(ctx, store.Record{Task: t, Work: store.Work{Callback: request.WebhookURL, TellsStart: true}}, request, nil)
}

func (e *Engine) enqueue(ctx context.Context, r store.Record, request Request, also store.Also) error {
	if err := e.admitsWork(); err != nil {
		return err
	}
	r.Work.Ticket = rand.Text()
	if err := e.store.Create(ctx, r, request.inputs(), also, e.queue.add(ctx, buildJob{TaskID: r.ID, Ticket: r.Work.Ticket})); err != nil {
		return err
	}
	e.emit(Event{Kind: Created, TaskID: r.ID, State: r.State})
	return nil
}

func (e *Engine) admitsWork() error {
	if e.activity.closed() {
		return errShutdown
	} else if !e.WorkspacesWritable() {
		return errNoRoom
	}
	return nil
}

// Build accepts a request and builds it here and now, with no queue. If ctx ends first, the task is cancelled.
func (e *Engine) Build(ctx context.Context, request Request) (task.Task, error) {
	t, err := e.accept(ctx, request)
	if err != nil {
		return t, err
	}
	if err := e.createHere(ctx, t, request); err != nil {
		return t, err
	} else if err := e.buildHere(ctx, t.ID); err != nil {
		return t, err
	}
	return e.Get(context.WithoutCancel(ctx), t.ID)
}

// createHere stores a task that no queue will run.
func (e *Engine) createHere(ctx context.Context, t task.Task, request Request) error {
	err := e.store.Create(context.WithoutCancel(ctx), store.Record{Task: t}, request.inputs())
	if err == nil {
		e.emit(Event{Kind: Created, TaskID: t.ID, State: t.State})
	}
	return err
}

// buildHere is runHere for a new task, which Memora is told of if it completes.
func (e *Engine) buildHere(ctx context.Context, id string) error {
	if err := e.runHere(ctx, id); err != nil {
		return err
	}
	t, err := e.Get(context.WithoutCancel(ctx), id)
	if t.State == task.Completed && e.isMemorable(t) {
		if err := e.mesh.Remember(ctx, e.memoryOf(t).Build); err != nil {
			e.config.Log.Warn("Memora was not told of the build", "task_id", t.ID, "error", err)
		}
	}
	return err
}

// runHere takes a task that no queue runs until it stops. If ctx ends first, the task is cancelled.
func (e *Engine) runHere(ctx context.Context, id string) error {
	err := e.run(ctx, buildJob{TaskID: id})
	if ctx.Err() != nil {
		if _, err = e.Cancel(context.WithoutCancel(ctx), id); task.CodeOf(err) == task.Conflict { // it had just stopped
			err = nil
		}
	}
	return err
}

// Get returns a task.
func (e *Engine) Get(ctx context.Context, id string) (task.Task, error) {
	record, err := e.store.Get(ctx, id)
	return e.shown(record), err
}

// List returns tasks, newest first. An empty state means all.
func (e *Engine) List(ctx context.Context, state string, limit, offset int) ([]task.Task, error) {
	wanted := task.State(strings.ToUpper(strings.TrimSpace(state)))
	if wanted != "" && !slices.Contains(task.States, wanted) {
		return nil, task.Invalidf("status %.40q is not one of %v", state, task.States)
	}
	records, err := e.store.List(ctx, wanted, limit, offset)
	tasks := make([]task.Task, len(records))
	for i, record := range records {
		tasks[i] = e.shown(record)
	}
	return tasks, err
}

// Wait returns the task once it has stopped, or as it is when the time is up or Forge shuts down.
func (e *Engine) Wait(ctx context.Context, id string, patience time.Duration) (task.Task, error) {
	record, err := e.wait(ctx, id, patience)
	return e.shown(record), err
}

func (e *Engine) wait(ctx context.Context, id string, patience time.Duration) (store.Record, error) {
	record, err := e.awaitStop(ctx, id, time.After(patience))
	if errors.Is(err, errShutdown) {
		err = nil
	}
	return record, err
}

// awaitStop waits without end if timeUp is nil.
func (e *Engine) awaitStop(ctx context.Context, id string, timeUp <-chan time.Time) (store.Record, error) {
	for last := false; ; {
		stopped := e.events.nextStop()
		record, err := e.store.Get(ctx, id)
		if err != nil || record.Stopped() || last {
			return record, err
		}
		select {
		case <-stopped:
		case <-time.After(pollInterval):
		case <-timeUp:
			last = true
		case <-e.activity.closing:
			return record, errShutdown
		case <-ctx.Done():
			return record, context.Cause(ctx)
		}
	}
}

// Delete ends a task's work, and removes it with its workspace.
func (e *Engine) Delete(ctx context.Context, id string) error {
	if _, err := e.Cancel(ctx, id); err != nil && task.CodeOf(err) != task.Conflict {
		return err
	}
	workspace, err := e.workspaces.Get(id)
	if err != nil {
		return err
	}
	if err := e.store.Delete(ctx, id); err != nil {
		return err
	}
	e.activity.end(id, errDeleted)
	e.background.forget(id)
	return workspace.Destroy()
}
