package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"forge/internal/mesh"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// Notices have workers of their own, so that a slow receiver holds no build up.
const (
	noticeQueue    = "notices"
	noticeWorkers  = 4
	noticeAttempts = 10
	secretFile     = "callback.key"
)

// openMesh makes a secret for callbacks if they are allowed and the settings have none.
func openMesh(config Config) (*mesh.Mesh, error) {
	if data := workspaces.Folder(config.DataDir); config.Mesh.CallbackSecret == "" && len(config.Mesh.CallbackHosts) > 0 {
		secret, err := data.Text(secretFile)
		if task.CodeOf(err) == task.NotFound {
			secret = rand.Text()
			err = data.Write(secretFile, []byte(secret))
		}
		if config.Mesh.CallbackSecret = secret; err != nil {
			return nil, err
		}
	}
	peers, err := mesh.New(config.Mesh)
	if err != nil {
		return nil, task.Invalidf("%v", err)
	}
	return peers, nil
}

type callbackJob struct {
	TaskID   string `json:"task_id"`
	URL      string `json:"url"`
	Delivery string `json:"delivery"`
	Body     string `json:"body"`
}

func (callbackJob) Kind() string { return "callback" }

func (callbackJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: noticeQueue, MaxAttempts: noticeAttempts}
}

type memoryJob struct{ mesh.Build }

func (memoryJob) Kind() string { return "memory" }

func (memoryJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: noticeQueue, MaxAttempts: 3}
}

// doubling waits a second, then two, and so on, up to five minutes.
type doubling struct{}

func (doubling) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(min(time.Second<<min(len(job.Errors), 10), 5*time.Minute))
}

// notify queues the notices of a change of state.
func (e *Engine) notify(ctx context.Context, tx *sql.Tx, r store.Record) error {
	if r.State == task.Completed && r.Work.Ticket != "" && r.Work.Course.Source == "" && e.isMemorable(r.Task) {
		if err := e.queue.insert(ctx, e.memoryOf(r.Task))(tx); err != nil {
			return err
		}
	}
	event := map[task.State]string{task.Completed: "task_completed", task.Failed: "task_failed", task.Cancelled: "task_failed"}[r.State]
	data := map[string]any{"state": r.State, "error": r.ErrorMessage, "error_code": r.Error}
	switch result := refactoredOf(r); {
	case r.State == task.Running && r.Work.TellsStart:
		event = "task_started"
	case result != nil && r.State != task.Cancelled: // the caller asked for the change, and not for a verdict
		event = map[bool]string{true: "task_completed", false: "task_failed"}[result.IsCompleted()]
		data["refactoring"], data["summary"] = result.Status, result.Summary
	}
	if r.Work.Callback == "" || event == "" {
		return nil
	} else if r.Work.EnvelopeID != "" {
		data["envelope_task_id"] = r.Work.EnvelopeID
	}
	body, err := json.Marshal(map[string]any{"event": event, "task_id": r.ID, "timestamp": store.Now(), "source": "forge", "data": data})
	return cmp.Or(err, e.queue.insert(ctx, callbackJob{r.ID, r.Work.Callback, rand.Text(), string(body)})(tx))
}

func (e *Engine) callBack(ctx context.Context, job *river.Job[callbackJob]) error {
	err := e.mesh.CallBack(ctx, job.Args.URL, job.Args.Delivery, []byte(job.Args.Body))
	_, isRefused := errors.AsType[*mesh.Refusal](err)
	event := Event{Kind: CalledBack, TaskID: job.Args.TaskID, Result: "delivered"}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return river.JobSnooze(0)
	case isRefused || job.Attempt >= job.MaxAttempts:
		event.Result, event.Message, err = "dropped", err.Error(), nil
	default:
		event.Result, event.Message = "retried", err.Error()
	}
	e.emit(event)
	return err
}

func (e *Engine) isMemorable(t task.Task) bool {
	return e.mesh.HasMemora() && t.Mode != task.VerifyOnly
}

func (e *Engine) memoryOf(t task.Task) memoryJob {
	return memoryJob{mesh.Build{
		TaskID: t.ID, Kind: t.Kind, Stack: t.Stack, TreeSHA256: t.Report.TreeSHA256, Goal: e.config.Redactor.String(t.Goal),
		Summary: fmt.Sprintf("Forge verified a %s project (%s): every check that applies passed, and %d of %[3]d clauses are proven.", t.Stack, t.Kind, len(t.Ledger)),
	}}
}

func (e *Engine) remember(ctx context.Context, job *river.Job[memoryJob]) error {
	err := e.mesh.Remember(ctx, job.Args.Build)
	if _, isRefused := errors.AsType[*mesh.Refusal](err); isRefused {
		e.config.Log.Warn("Memora was not told of the build", "task_id", job.Args.TaskID, "error", err)
		return nil
	}
	return err
}
