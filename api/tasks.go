package api

import (
	"context"
	"math"
	"net/http"
	"time"

	"forge/internal/engine"
	"forge/internal/task"
)

const taskPath = prefix + "/tasks/{id}"

type taskInput struct {
	ID string `path:"id"`
}

type getInput struct {
	ID   string  `path:"id"`
	Wait float64 `query:"wait" minimum:"0" doc:"Seconds to hold the reply until the task stops; at most 900 are waited"`
}

type generateInput struct {
	Wait float64 `query:"wait" minimum:"0" doc:"Seconds to hold the reply until the task stops; at most 900 are waited"`
	Body engine.Request
}

type createdReply struct {
	Location string `header:"Location"`
	Body     task.Task
}

type listInput struct {
	Status string `query:"status" doc:"Only tasks in this state"`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
	Offset int    `query:"offset" minimum:"0"`
}

func (s *server) addTasks() {
	for id, path := range map[string]string{"generate": "/generate", "create-task": prefix + "/tasks"} {
		op := operation(id, http.MethodPost, path, "Build a project from a goal")
		op.DefaultStatus = http.StatusCreated
		route(s, op, s.generate)
	}
	allowEmptyReport(s.api)
	route(s, operation("list-tasks", http.MethodGet, prefix+"/tasks", "List tasks, newest first"),
		func(ctx context.Context, in *listInput) (*reply[[]task.Task], error) {
			return replyWith(s.Engine.List(ctx, in.Status, in.Limit, in.Offset))
		})
	route(s, operation("get-task", http.MethodGet, taskPath, "Get a task"),
		func(ctx context.Context, in *getInput) (*reply[task.Task], error) {
			return replyWith(s.Engine.Wait(ctx, in.ID, patience(in.Wait)))
		})
	route(s, operation("delete-task", http.MethodDelete, taskPath, "Remove a task and its workspace"),
		func(ctx context.Context, in *taskInput) (*struct{}, error) { return nil, s.Engine.Delete(ctx, in.ID) })
	route(s, operation("cancel-task", http.MethodPost, taskPath+"/cancel", "Stop a task that has no verdict yet"),
		func(ctx context.Context, in *taskInput) (*reply[engine.Transition], error) {
			return replyWith(s.Engine.Cancel(ctx, in.ID))
		})
	route(s, operation("pause-task", http.MethodPost, taskPath+"/pause", "Stop a task until it is resumed"),
		func(ctx context.Context, in *taskInput) (*reply[engine.Transition], error) {
			return replyWith(s.Engine.Pause(ctx, in.ID))
		})
	route(s, operation("summary", http.MethodGet, prefix+"/analytics/summary", "Counts, the rate of success and the mean time of the tasks that are kept"),
		func(ctx context.Context, _ *struct{}) (*reply[engine.Summary], error) {
			return replyWith(s.Engine.Summary(ctx))
		})
	route(s, operation("resume-task", http.MethodPost, taskPath+"/resume", "Let a task go on that is paused, has stopped at its plan, or has failed"), s.again(s.Engine.Resume))
	route(s, operation("verify-task", http.MethodPost, taskPath+"/verify", "Run the checks on a task's files as they are now"), s.again(s.Engine.Verify))
	route(s, operation("repair-task", http.MethodPost, taskPath+"/repair", "Run the checks, and repair what they find"), s.again(s.Engine.Repair))
	route(s, operation("refactor", http.MethodPost, "/refactor", "Change a task's code, and keep the change if it breaks nothing"),
		func(ctx context.Context, in *struct{ Body engine.Refactoring }) (*reply[engine.RefactorResult], error) {
			return replyWith(s.Engine.Refactor(ctx, in.Body))
		})
}

// again returns the handler of a route that queues more work on a task, and waits for it if asked to.
func (s *server) again(start func(context.Context, string) (engine.Transition, error)) func(context.Context, *getInput) (*reply[engine.Transition], error) {
	return func(ctx context.Context, in *getInput) (*reply[engine.Transition], error) {
		changed, err := start(ctx, in.ID)
		if err == nil && in.Wait > 0 {
			changed.Task, err = s.Engine.Wait(ctx, in.ID, patience(in.Wait))
			changed.CurrentState = changed.State
		}
		return replyWith(changed, err)
	}
}

func (s *server) generate(ctx context.Context, in *generateInput) (*createdReply, error) {
	t, err := s.Engine.Submit(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	s.Log.Info("task accepted", "request_id", requestID(ctx), "task_id", t.ID)
	if in.Wait > 0 {
		if later, err := s.Engine.Wait(ctx, t.ID, patience(in.Wait)); err == nil { // or else it is accepted all the same
			t = later
		}
	}
	return &createdReply{Location: strippedPrefix(ctx) + prefix + "/tasks/" + t.ID, Body: t}, nil
}

func patience(seconds float64) time.Duration {
	if math.IsNaN(seconds) {
		return 0
	}
	return time.Duration(min(seconds, engine.MaxTimeout.Seconds()) * float64(time.Second))
}
