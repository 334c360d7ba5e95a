package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"forge/internal/store"
	"forge/internal/task"
)

// pollInterval is how soon a wait notices a task that another process stopped.
const pollInterval = 250 * time.Millisecond

// Submit accepts a request and queues its build.
func (e *Engine) Submit(ctx context.Context, request Request) (task.Task, error) {
	t, err := e.accept(ctx, request)
	if err != nil {
		return t, err
	}
	return t, e.store.Create(ctx, t, request.inputs(), e.queue.add(ctx, t.ID))
}

// Build accepts a request and builds it here and now, with no queue. If ctx ends first, the task is cancelled.
func (e *Engine) Build(ctx context.Context, request Request) (task.Task, error) {
	t, err := e.accept(ctx, request)
	if err != nil {
		return t, err
	}
	lasting := context.WithoutCancel(ctx)
	if err := e.store.Create(lasting, t, request.inputs(), nil); err != nil {
		return t, err
	}
	err = e.run(ctx, t.ID)
	if ctx.Err() != nil {
		if _, err = e.Cancel(lasting, t.ID); task.CodeOf(err) == task.Conflict { // it had just stopped
			err = nil
		}
	}
	if err != nil {
		return t, err
	}
	return e.Get(lasting, t.ID)
}

// Get returns a task.
func (e *Engine) Get(ctx context.Context, id string) (task.Task, error) {
	record, err := e.store.Get(ctx, id)
	return e.withStaleness(record.Task), err
}

// withStaleness compares the files as they are now with those that were verified.
func (e *Engine) withStaleness(t task.Task) task.Task {
	if t.Report.Report == nil {
		return t
	}
	var hash string
	workspace, err := e.workspaces.Get(t.ID)
	if err == nil {
		hash, err = workspace.Project.Hash()
	}
	t.ReportStale = err != nil || hash != t.Report.TreeSHA256
	return t
}

// List returns tasks, newest first. An empty state means all.
func (e *Engine) List(ctx context.Context, state string, limit, offset int) ([]task.Task, error) {
	wanted := task.State(strings.ToUpper(strings.TrimSpace(state)))
	if wanted != "" && !slices.Contains(task.States, wanted) {
		return nil, invalid("status %.40q is not one of %v", state, task.States)
	}
	tasks, err := e.store.List(ctx, wanted, limit, offset)
	for i := range tasks {
		tasks[i] = e.withStaleness(tasks[i])
	}
	return tasks, err
}

// Wait returns the task once it has stopped, or as it is when the time is up or Forge shuts down.
func (e *Engine) Wait(ctx context.Context, id string, patience time.Duration) (task.Task, error) {
	t, err := e.awaitStop(ctx, id, time.After(patience))
	if errors.Is(err, errShutdown) {
		err = nil
	}
	return e.withStaleness(t), err
}

// awaitStop waits without end if timeUp is nil.
func (e *Engine) awaitStop(ctx context.Context, id string, timeUp <-chan time.Time) (task.Task, error) {
	for last := false; ; {
		stopped := e.events.nextStop()
		record, err := e.store.Get(ctx, id)
		if err != nil || record.Stopped() || last {
			return record.Task, err
		}
		select {
		case <-stopped:
		case <-time.After(pollInterval):
		case <-timeUp:
			last = true
		case <-e.activity.closing:
			return record.Task, errShutdown
		case <-ctx.Done():
			return record.Task, context.Cause(ctx)
		}
	}
}

// Transition is a task, and the change of state that it has just made.
type Transition struct {
	task.Task
	PreviousState task.State `json:"previous_state"`
	CurrentState  task.State `json:"current_state"`
}

func (e *Engine) transition(ctx context.Context, id string, change func(*store.Record) error, also store.Also) (Transition, error) {
	var previous task.State
	record, err := e.store.Update(ctx, id, func(r *store.Record) error {
		previous = r.State
		return change(r)
	}, also)
	return Transition{Task: record.Task, PreviousState: previous, CurrentState: record.State}, err
}

// Cancel stops a task that has no verdict yet, and returns once its commands in this process have ended.
func (e *Engine) Cancel(ctx context.Context, id string) (Transition, error) {
	changed, err := e.transition(ctx, id, func(r *store.Record) error {
		if r.Ended() {
			return task.Errorf(task.Conflict, "the task is %s already, and cannot be cancelled", r.State)
		}
		r.State = task.Cancelled
		skipRemaining(r.Plan)
		return nil
	}, nil)
	if err != nil {
		return changed, err
	}
	e.activity.end(id, errCancelled)
	e.emit(Event{Kind: Stopped, TaskID: id, State: task.Cancelled})
	return changed, nil
}

// Resume lets a task go on that stopped at its plan, or whose provider failed.
func (e *Engine) Resume(ctx context.Context, id string) (Transition, error) {
	return e.start(ctx, id, func(r *store.Record) error {
		switch wasCutOff := r.Error != nil && *r.Error == task.ProviderFailed; {
		case !r.Stopped() || r.Ended() && !wasCutOff:
			return task.Errorf(task.Conflict, "the task is %s; only one that has stopped at its plan, or with provider_failed, can be resumed", r.State)
		case r.Terms.Again != "":
			return task.Errorf(task.Conflict, "the task has had a %s since its build, which resuming would overwrite; use /repair", r.Terms.Again)
		case e.withStaleness(r.Task).ReportStale:
			return task.Errorf(task.Conflict, "the task's files have been changed since it stopped, and resuming would overwrite them")
		}
		r.Error, r.ErrorMessage, r.Report = nil, nil, task.OptionalReport{}
		r.State, r.Approved, r.Plan, r.Progress = task.Ready, true, freshPlan(), 0
		return nil
	})
}

// start makes a transition that queues work on the task.
func (e *Engine) start(ctx context.Context, id string, change func(*store.Record) error) (Transition, error) {
	end, _ := e.turns.take(id)
	if end == nil {
		return Transition{}, task.Errorf(task.Conflict, "the task is being refactored or started; wait until that has ended")
	}
	defer end()
	return e.transition(ctx, id, change, e.queue.add(ctx, id))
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
