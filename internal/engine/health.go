package engine

import (
	"context"
	"errors"
	"time"

	"forge/internal/task"
)

// probeTimeout keeps a probe from hanging on a database that does.
const probeTimeout = 2 * time.Second

var errNoRoom = task.Errorf(task.Unavailable, "the workspaces folder or the temp folder cannot be written; the disk may be full")

type ping struct {
	at         time.Time
	isAnswered bool
}

// DatabaseConnected reports whether the database answers a query now.
func (e *Engine) DatabaseConnected(ctx context.Context) bool {
	bounded, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	isAnswered := e.store.Ping(bounded) == nil
	if ctx.Err() == nil {
		e.pinged.Store(&ping{time.Now(), isAnswered})
	}
	return isAnswered
}

// DatabaseWasConnected is DatabaseConnected as of a moment ago. A server asks every second, so this waits for nothing.
func (e *Engine) DatabaseWasConnected(ctx context.Context) bool {
	if last := e.pinged.Load(); last != nil && time.Since(last.at) < 2*probeTimeout {
		return last.isAnswered
	}
	return e.DatabaseConnected(ctx)
}

// WorkspacesWritable reports whether a project could be written and checked now.
func (e *Engine) WorkspacesWritable() bool { return e.workspaces.Writable() }

// IsReady reports whether work can be taken now.
func (e *Engine) IsReady(ctx context.Context) bool {
	return e.WorkspacesWritable() && e.DatabaseConnected(ctx)
}

// IsOutage reports whether an error may come from a disk or the database being out of order, so that the same may work later.
func (e *Engine) IsOutage(ctx context.Context, err error) bool {
	isUnexplained := task.CodeOf(err) == task.Internal || task.CodeOf(err) == task.ToolMissing
	return e.store.IsOutage(err) || errors.Is(err, errCutOff) || isUnexplained && !e.IsReady(context.WithoutCancel(ctx))
}

var errCutOff = task.Errorf(task.Unavailable, "the work was cut off")
