package engine

import (
	"context"
	"time"

	"forge/internal/task"
)

// probeTimeout keeps a probe from hanging on a database that does.
const probeTimeout = 2 * time.Second

// DatabaseConnected reports whether the database answers a query now.
func (e *Engine) DatabaseConnected(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return e.store.Ping(ctx) == nil
}

// WorkspacesWritable reports whether a file could be written among the workspaces now.
func (e *Engine) WorkspacesWritable() bool { return e.workspaces.Writable() }

// CountTasks returns how many tasks are in each state that has any.
func (e *Engine) CountTasks(ctx context.Context) (map[task.State]int, error) {
	return e.store.Count(ctx)
}
