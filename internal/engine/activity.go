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
	errTakenOver = task.Errorf(task.Conflict, "another server has taken the task over")
	errShutdown  = task.Errorf(task.Unavailable, "Forge is shutting down")
)

// activity knows the builds and commands that this process is running, so that each can be ended and waited for.
type activity struct {
	mu      sync.Mutex
	work    map[*work]bool
	closing chan struct{}
}

type work struct {
	taskID  string
	isBuild bool
	cancel  context.CancelCauseFunc
	done    chan struct{}
}

func newActivity() *activity { return &activity{work: map[*work]bool{}, closing: make(chan struct{})} }

// begin registers work on a task. The caller calls finish when it is over.
func (a *activity) begin(ctx context.Context, taskID string) (_ context.Context, finish func()) {
	return a.add(ctx, &work{taskID: taskID})
}

func (a *activity) beginBuild(ctx context.Context, taskID string) (_ context.Context, finish func()) {
	return a.add(ctx, &work{taskID: taskID, isBuild: true})
}

func (a *activity) add(ctx context.Context, w *work) (_ context.Context, finish func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	w.cancel, w.done = cancel, make(chan struct{})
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
	a.endThose(func(w *work) bool { return taskID == "" || w.taskID == taskID }, cause)
}

// endBuild is end for a task's build alone.
func (a *activity) endBuild(taskID string, cause error) {
	a.endThose(func(w *work) bool { return w.isBuild && w.taskID == taskID }, cause)
}

func (a *activity) endThose(matches func(*work) bool, cause error) {
	var ending []*work
	a.mu.Lock()
	for w := range a.work {
		if matches(w) {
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

func (a *activity) has(taskID string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for w := range a.work {
		if w.taskID == taskID {
			return true
		}
	}
	return false
}
