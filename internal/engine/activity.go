package engine

import (
	"context"
	"sync"

	"forge/internal/task"
)

// The causes with which work is ended.
var (
	errCancelled = task.Errorf(task.Conflict, "the task was cancelled")
	errDeleted   = task.Errorf(task.NotFound, "the task was deleted")
	errShutdown  = task.Errorf(task.Unavailable, "Forge is shutting down")
)

// activity knows the builds and commands that this process is running, so that each can be ended and waited for.
type activity struct {
	mu      sync.Mutex
	work    map[*work]bool
	closing chan struct{}
}

type work struct {
	taskID string
	cancel context.CancelCauseFunc
	done   chan struct{}
}

func newActivity() *activity { return &activity{work: map[*work]bool{}, closing: make(chan struct{})} }

// begin registers work on a task. The caller calls finish when it is over.
func (a *activity) begin(ctx context.Context, taskID string) (_ context.Context, finish func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &work{taskID: taskID, cancel: cancel, done: make(chan struct{})}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed() {
		cancel(errShutdown)
	}
	a.work[w] = true
	return ctx, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		cancel(nil)
		delete(a.work, w)
		close(w.done)
	}
}

// end ends the work on one task, or on all if taskID is empty, and waits for it.
func (a *activity) end(taskID string, cause error) {
	var ending []*work
	a.mu.Lock()
	for w := range a.work {
		if taskID == "" || w.taskID == taskID {
			w.cancel(cause)
			ending = append(ending, w)
		}
	}
	a.mu.Unlock()
	for _, w := range ending {
		<-w.done
	}
}

func (a *activity) shutDown() {
	a.mu.Lock()
	if !a.closed() {
		close(a.closing)
	}
	a.mu.Unlock()
	a.end("", errShutdown)
}

func (a *activity) closed() bool {
	select {
	case <-a.closing:
		return true
	default:
		return false
	}
}
