package engine

import (
	"context"
	"errors"
	"sync"

	"forge/internal/task"
)

// solo runs tasks in this process, for a caller that has no server and still does not wait for each.
type solo struct {
	ctx     context.Context
	running sync.WaitGroup
}

// WorkAlone has what Submit, Verify, Repair and Resume accept from now on run in this process, and not in the queue.
// Once no more is asked for, stop cancels the tasks that have not stopped, and waits for them.
func (e *Engine) WorkAlone(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	e.solo = &solo{ctx: ctx}
	return func() {
		cancel()
		e.solo.running.Wait()
	}
}

// runAlone starts work on a task. Nothing would try it again, so an error becomes the task's verdict.
func (e *Engine) runAlone(id string, work func(ctx context.Context, id string) error) {
	ctx := e.solo.ctx
	e.solo.running.Go(func() {
		err := work(ctx, id)
		if err == nil || errors.Is(err, errTakenOver) || task.CodeOf(err) == task.NotFound {
			return
		}
		if err := e.giveUp(context.WithoutCancel(ctx), buildJob{TaskID: id}, err); err != nil {
			e.config.Log.Warn("a task that broke off has no verdict", "task_id", id, "error", err)
		}
	})
}
