package api

import (
	"context"
	"net/http"

	"forge/internal/engine"
)

func (s *server) addCommands() {
	route(s, operation("execute", http.MethodPost, "/execute", "Run a shell line in a task's project, in the sandbox"),
		func(ctx context.Context, in *struct{ Body engine.Command }) (*reply[engine.Execution], error) {
			return replyWith(s.Engine.Execute(ctx, in.Body))
		})
}
