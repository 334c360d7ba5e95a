package mcpserver

import (
	"cmp"
	"context"
	"time"

	"forge/internal/task"
)

// defaultWait ends before the minute after which many clients give a call up, and so cancel it.
const defaultWait = 50.0 // seconds

// Waiting says how long a call that starts work on a task waits for it.
type Waiting struct {
	WaitSeconds *float64 `json:"wait_seconds,omitempty" minimum:"0" maximum:"900" doc:"How long to wait for a task's verdict; 50 by default. After that the task goes on, and get_task gives its verdict"`
}

// await starts work on a task, and waits for it to stop. If the call is cancelled meanwhile, so is the task.
func (c *call) await(ctx context.Context, w Waiting, start func() (task.Task, error)) (task.Task, error) {
	after, err := c.Engine.LastEvent(ctx)
	if err != nil {
		return task.Task{}, err
	}
	started, err := start()
	if err != nil {
		return task.Task{}, err
	}
	defer c.follow(ctx, started.ID, after)()
	t, err := c.Engine.Wait(ctx, started.ID, seconds(*cmp.Or(w.WaitSeconds, new(defaultWait))))
	if ctx.Err() != nil {
		_, _ = c.Engine.Cancel(context.WithoutCancel(ctx), started.ID) // it may have stopped
	}
	return t, err
}

// followFromNow is follow for a task whose earlier events are of no interest.
func (c *call) followFromNow(ctx context.Context, id string) (stop func()) {
	if after, err := c.Engine.LastEvent(ctx); err == nil {
		return c.follow(ctx, id, after)
	}
	return func() {}
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }
