package engine

import (
	"context"
	"time"

	"forge/internal/task"
	"forge/sandbox"
)

// probeTimeout keeps a probe from hanging on a database that does.
const probeTimeout = 2 * time.Second

// Unconfined is the warning that goes with the process tier.
const Unconfined = "the sandbox is at its process tier: commands can reach whatever Forge's user can"

// Status is what an operator needs to know of the engine.
type Status struct {
	// Healthy is false if something that builds need is out of order.
	Healthy            bool              `json:"-"`
	WorkspacesWritable bool              `json:"workspaces_writable"`
	Database           DatabaseStatus    `json:"database"`
	Queue              QueueStatus       `json:"queue"`
	Tools              map[string]string `json:"tools" doc:"The version of each tool that was found"`
	Sandbox            sandbox.Status    `json:"sandbox"`
	Alerts             []string          `json:"alerts"`
}

// DatabaseStatus gives the database's figures.
type DatabaseStatus struct {
	Tasks map[task.State]int `json:"tasks" doc:"By state"`
}

// QueueStatus counts builds, and the workers that take them.
type QueueStatus struct {
	Workers int `json:"workers"`
	Waiting int `json:"waiting"`
	Running int `json:"running"`
}

// DatabaseConnected reports whether the database answers a query now.
func (e *Engine) DatabaseConnected(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return e.store.Ping(ctx) == nil
}

// WorkspacesWritable reports whether a file could be written among the workspaces now.
func (e *Engine) WorkspacesWritable() bool { return e.workspaces.Writable() }

// Status looks at each part now.
func (e *Engine) Status(ctx context.Context) Status {
	status := Status{WorkspacesWritable: e.WorkspacesWritable(), Tools: e.config.Versions(ctx), Sandbox: e.config.Sandbox.Status(), Alerts: []string{}}
	if !status.WorkspacesWritable {
		status.Alerts = append(status.Alerts, "the workspaces folder cannot be written")
	}
	if _, err := e.config.Tools.Python.Interpreter(ctx); err != nil {
		status.Alerts = append(status.Alerts, err.Error())
	}

	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var err error
	if status.Database.Tasks, err = e.store.Count(ctx); err == nil && e.queue != nil {
		status.Queue, err = e.queue.status(ctx, e.store.Pool())
	}
	if err != nil {
		status.Alerts = append(status.Alerts, "the database does not answer: "+err.Error())
	}
	status.Healthy = len(status.Alerts) == 0
	if status.Sandbox.Tier == sandbox.ProcessGroup {
		status.Alerts = append(status.Alerts, Unconfined)
	}
	return status
}
