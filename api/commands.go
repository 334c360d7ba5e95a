package api

import (
	"context"
	"net/http"

	"forge/internal/engine"
)

const processPath = taskPath + "/processes/{process_id}"

type processInput struct {
	ID        string `path:"id"`
	ProcessID string `path:"process_id"`
}

func (s *server) addCommands() {
	route(s, operation("execute", http.MethodPost, "/execute", "Run a shell line in a task's project, in the sandbox"),
		func(ctx context.Context, in *struct{ Body engine.Command }) (*reply[engine.Execution], error) {
			return replyWith(s.Engine.Execute(ctx, in.Body))
		})
	route(s, operation("list-processes", http.MethodGet, taskPath+"/processes", "List a task's background commands, without their output"),
		func(ctx context.Context, in *taskInput) (*reply[[]engine.Execution], error) {
			return replyWith(s.Engine.Processes(ctx, in.ID))
		})
	route(s, operation("get-process", http.MethodGet, processPath, "A background command's state and output"),
		func(ctx context.Context, in *processInput) (*reply[engine.Execution], error) {
			return replyWith(s.Engine.Process(ctx, in.ID, in.ProcessID))
		})
	route(s, operation("stop-process", http.MethodDelete, processPath, "Stop a background command"),
		func(ctx context.Context, in *processInput) (*reply[engine.Execution], error) {
			return replyWith(s.Engine.StopProcess(ctx, in.ID, in.ProcessID))
		})
}
