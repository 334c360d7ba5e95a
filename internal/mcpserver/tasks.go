package mcpserver

import (
	"cmp"
	"context"
	"time"

	"forge/internal/engine"
	"forge/internal/task"
)

type getTaskInput struct {
	TaskID      string  `json:"task_id"`
	WaitSeconds float64 `json:"wait_seconds,omitempty" minimum:"0" maximum:"900" doc:"How long to wait for the task to stop; 0 by default, and 50 suits most clients"`
}

func getTaskTool() offer {
	return tool[getTaskInput, outcome]{
		name: "get_task", title: "Get a task's verdict",
		description: "Get a task's state, ledger and report. With wait_seconds, it first waits for a task that is still working.",
		run: func(c *call, ctx context.Context, in getTaskInput) (outcome, error) {
			defer c.followFromNow(ctx, in.TaskID)()
			t, err := c.Engine.Wait(ctx, in.TaskID, seconds(in.WaitSeconds))
			return outcomeOf(t), err
		},
	}
}

type listTasksInput struct {
	Status string `json:"status,omitempty" doc:"Only tasks in this state, such as RUNNING, COMPLETED or FAILED"`
	Limit  int    `json:"limit,omitempty" minimum:"1" maximum:"500" doc:"20 by default"`
	Offset int    `json:"offset,omitempty" minimum:"0" doc:"How many to leave out first"`
}

type taskList struct {
	Tasks []listedTask `json:"tasks"`
}

type listedTask struct {
	TaskID    string     `json:"task_id"`
	State     task.State `json:"state"`
	Passed    bool       `json:"passed" doc:"It is COMPLETED, and its files have not changed since"`
	Goal      string     `json:"goal" doc:"Its start"`
	Kind      string     `json:"kind"`
	Stack     string     `json:"stack"`
	CreatedAt time.Time  `json:"created_at"`
}

func listTasksTool() offer {
	return tool[listTasksInput, taskList]{
		name: "list_tasks", title: "List tasks", description: "List Forge's tasks, newest first, each with its task_id, state and goal.",
		run: func(c *call, ctx context.Context, in listTasksInput) (taskList, error) {
			const defaultLimit = 20
			tasks, err := c.Engine.List(ctx, in.Status, cmp.Or(in.Limit, defaultLimit), in.Offset)
			listed := make([]listedTask, len(tasks))
			for i, t := range tasks {
				listed[i] = listedTask{t.ID, t.State, hasPassed(t), engine.Title(t.Goal), t.Kind, t.Stack, t.CreatedAt}
			}
			return taskList{listed}, err
		},
	}
}

type cancelTaskInput struct {
	TaskID string `json:"task_id"`
}

func cancelTaskTool() offer {
	return tool[cancelTaskInput, outcome]{
		name: "cancel_task", title: "Cancel a task", effect: changes, isIdempotent: true,
		description: "Stop a task that has no verdict yet, and its commands. Any files that it has written are kept.",
		run: func(c *call, ctx context.Context, in cancelTaskInput) (outcome, error) {
			changed, err := c.Engine.Cancel(ctx, in.TaskID)
			return outcomeOf(changed.Task), err
		},
	}
}
