package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/internal/text"
)

// defaultPatience is how long a peer's request waits for its verdict. Its callers give up at 15 s.
const defaultPatience = 13 * time.Second

// busPath is called by the dispatch bus, which reads any 200 as a success. So does the router, which names itself in a header.
const busPath = "/v1/task/execute"

type envelopeInput struct {
	SourceAgent string `header:"X-Source-Agent" doc:"With it, a failure is 422 and not 200"`
	Body        envelope
}

type resultReply struct {
	Status int
	Body   result
}

// delegated is an envelope that is being answered.
type delegated struct {
	envelope
	payload  payload
	digest   string
	deadline time.Time
}

var actions = []struct {
	names  string
	answer func(*server, context.Context, delegated) (result, error)
}{
	{"build fix refactor review", (*server).delegateWork},
	{"test verify", (*server).delegateVerify},
	{"cancel", (*server).delegateCancel},
	{"status health ping", (*server).delegatePing},
}

func (s *server) addDelegation() {
	for id, path := range map[string]string{"delegate": prefix + "/forge/delegate", "delegate-short": "/delegate", "execute-task": busPath} {
		op := operation(id, http.MethodPost, path, "Take a peer's envelope; unfinished work is 202")
		op.SkipValidateBody = true // any field may be null
		route(s, op, func(ctx context.Context, in *envelopeInput) (*resultReply, error) {
			answer, err := s.answer(ctx, in.Body)
			return &resultReply{answer.httpStatus(path == busPath || in.SourceAgent != ""), answer}, err
		})
	}
	route(s, operation("delegated-status", http.MethodGet, prefix+"/forge/tasks/{id}/status", "How a task stands, by its id or its envelope's"),
		func(ctx context.Context, in *getInput) (*reply[result], error) {
			outcome, err := s.Engine.Standing(ctx, in.ID, patience(in.Wait))
			if err != nil {
				return nil, err
			}
			return replyWith(s.resultOf(ctx, outcome).named(in.ID), nil)
		})
	route(s, operation("delegated-cancel", http.MethodPost, prefix+"/forge/tasks/{id}/cancel", "Cancel a task, by its id or its envelope's"),
		func(ctx context.Context, in *taskInput) (*reply[result], error) {
			answer, err := s.cancelByAnyID(ctx, in.ID)
			return replyWith(answer.named(in.ID), err)
		})
}

func (s *server) answer(ctx context.Context, e envelope) (_ result, err error) {
	started := time.Now()
	d := delegated{envelope: e, deadline: started.Add(cmp.Or(s.Patience, defaultPatience))}
	if d.payload, d.digest, err = e.read(); err != nil {
		return result{}, err
	}
	if slices.Contains([]string{"async", "background"}, text.Fold(e.RequestedMode)) || d.payload.CallbackURL != "" {
		d.deadline = started
	}
	var known []string
	for _, a := range actions {
		if known = append(known, strings.Fields(a.names)...); slices.Contains(known, e.action()) {
			answer, err := a.answer(s, ctx, d)
			answer.ExecutionTimeMS = time.Since(started).Milliseconds()
			return answer.named(e.TaskID).withReceipt(e), err
		}
	}
	return result{}, task.Errorf(task.InvalidRequest, "action %.40q is not one of %s", e.Action, strings.Join(known, ", "))
}

func (s *server) delegateWork(ctx context.Context, d delegated) (result, error) {
	work, err := d.delegation(d.payload, d.digest)
	if err != nil {
		return result{}, err
	}
	work.Permit = func() error { return spendWork(ctx) }
	outcome, err := s.Engine.Delegate(ctx, work, time.Until(d.deadline))
	if err != nil {
		return result{}, err
	}
	answer := s.resultOf(ctx, outcome)
	if answer.Status == statusSuccess && d.payload.Goal != "" && (work.Action == engine.ActionFix || work.Action == engine.ActionReview) {
		answer.Summary += ". The goal was not read, so a fault that no check or test shows is still there"
	}
	return answer, nil
}

func (s *server) delegateVerify(ctx context.Context, d delegated) (result, error) {
	id, err := s.Engine.Resolve(ctx, cmp.Or(d.payload.TaskID, d.TaskID))
	if err != nil {
		return refusedAction(err)
	} else if err := spendWork(ctx); err != nil {
		return result{}, err
	}
	if err := s.Engine.VerifyOrJoin(ctx, id, max(time.Second, time.Until(d.deadline))); err != nil {
		return refusedAction(err)
	}
	t, err := s.Engine.Wait(ctx, id, time.Until(d.deadline))
	if err != nil {
		return result{}, err
	}
	return s.resultOf(ctx, engine.Outcome{Task: t}), nil
}

func (s *server) delegateCancel(ctx context.Context, d delegated) (result, error) {
	answer, err := s.cancelByAnyID(ctx, cmp.Or(d.payload.TaskID, d.TaskID))
	if err != nil {
		return refusedAction(err)
	}
	return answer, nil
}

func (s *server) cancelByAnyID(ctx context.Context, given string) (result, error) {
	id, err := s.Engine.Resolve(ctx, given)
	if err != nil {
		return result{}, err
	}
	if _, err := s.Engine.Cancel(ctx, id); err != nil {
		if t, _ := s.Engine.Get(ctx, id); t.State != task.Cancelled { // or this is a retry
			return result{}, err
		}
	}
	state := map[string]any{"forge_task_id": id, "state": task.Cancelled}
	return result{Status: statusCancelled, Summary: "The task is cancelled", Result: state, evidence: state}, nil
}

func (s *server) delegatePing(ctx context.Context, _ delegated) (result, error) {
	summary, err := s.Engine.Summary(ctx)
	if err == nil && !s.Engine.IsReady(ctx) {
		err = task.Errorf(task.Unavailable, "the database or the workspaces cannot be written")
	}
	return result{
		Status: statusSuccess, Summary: "Forge is online", Result: map[string]any{"active_tasks": summary.Active, "engine_status": "ONLINE"},
		evidence: map[string]any{"database_connected": true, "workspaces_writable": true},
	}, err
}

// refusedAction gives a task that is unknown, or in the wrong state, as a result. The bus takes a 404 for a missing route.
func refusedAction(err error) (result, error) {
	if code := task.CodeOf(err); code != task.NotFound && code != task.Conflict {
		return result{}, err
	}
	return result{Status: statusError, Summary: err.Error(), Error: new(err.Error()), Result: map[string]any{"error_code": task.CodeOf(err)}}, nil
}
