package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"forge/internal/store"
	"forge/internal/task"
	"forge/verify"
)

// The work that can be asked for after a build. These words are stored.
const (
	againVerify   = "verification"
	againRepair   = "repair"
	againRefactor = "refactoring"
)

// Transition is a task, and the change of state that it has just made.
type Transition struct {
	task.Task
	PreviousState task.State `json:"previous_state"`
	CurrentState  task.State `json:"current_state"`
}

// update changes a task, and in the same transaction queues what others are to be told of that.
func (e *Engine) update(ctx context.Context, id string, change func(*store.Record) error, also ...store.Also) (Transition, error) {
	var previous task.State
	var changed store.Record
	record, err := e.store.Update(ctx, id, func(r *store.Record) error {
		previous = r.State
		err := change(r)
		if r.Ended() && r.Work.Seconds == 0 {
			r.Work.Seconds = time.Since(r.CreatedAt).Seconds()
		}
		changed = *r
		return err
	}, append(also, func(tx *sql.Tx) error {
		if changed.State == previous {
			return nil
		}
		return cmp.Or(settleClaims(ctx, tx, changed), e.notify(ctx, tx, changed))
	})...)
	return Transition{Task: record.Task, PreviousState: previous, CurrentState: record.State}, err
}

// Cancel stops a task that has no verdict yet, and returns once its commands in this process have ended.
func (e *Engine) Cancel(ctx context.Context, id string) (Transition, error) {
	changed, err := e.update(ctx, id, func(r *store.Record) error {
		if r.Ended() {
			return task.Errorf(task.Conflict, "the task is %s already, and cannot be cancelled", r.State)
		}
		r.State, r.Work.Pass, r.Work.IsPaused = task.Cancelled, rand.Text(), false
		skipRemaining(r.Plan)
		return nil
	}, withdraw(ctx, id))
	if err != nil {
		return changed, err
	}
	e.activity.end(id, errCancelled)
	e.emit(Event{Kind: Cancelled, TaskID: id, State: task.Cancelled})
	e.emit(Event{Kind: Stopped, TaskID: id, State: task.Cancelled})
	return changed, e.store.StopProcesses(ctx, id, "")
}

// Pause stops a task where it is, until it is resumed. One whose files are whole keeps them, and goes on from its checks.
func (e *Engine) Pause(ctx context.Context, id string) (Transition, error) {
	changed, err := e.update(ctx, id, func(r *store.Record) error {
		if r.Stopped() {
			return task.Errorf(task.Conflict, "the task is %s, and is doing nothing that could be paused", r.State)
		}
		r.State, r.Work.Pass, r.Work.IsPaused = task.Blocked, rand.Text(), true
		if r.Work.Again != "" || r.StageDone(task.StageIntegration) {
			r.Work.Again = cmp.Or(r.Work.Again, ownWork(*r))
			replan(&r.Task, firstCheckingStage)
		} else {
			replan(&r.Task, 0)
		}
		return nil
	}, withdraw(ctx, id))
	if err != nil {
		return changed, err
	}
	e.activity.endBuild(id, errCancelled)
	e.emit(Event{Kind: Stopped, TaskID: id, State: task.Blocked})
	return changed, nil
}

// ownWork is what a task's first pass does from its checks on.
func ownWork(r store.Record) string {
	if r.Mode == task.VerifyOnly {
		return cmp.Or(r.Work.Then, againVerify)
	}
	return againRepair
}

// Resume lets a task go on that is paused, has stopped at its plan, or has failed. A failed one is built again, with no
// new call for what its run has recorded; but if its files have been worked on since, it goes on from its checks.
func (e *Engine) Resume(ctx context.Context, id string) (Transition, error) {
	return e.start(ctx, id, e.resume)
}

func (e *Engine) resume(r *store.Record) error {
	switch {
	case !r.Stopped() || r.State == task.Completed || r.State == task.Cancelled:
		return task.Errorf(task.Conflict, "the task is %s; only one that is paused, has stopped at its plan or has failed can be resumed", r.State)
	case r.Work.IsPaused && r.Work.Again != "":
		return e.reopen(r, r.Work.Again)
	case r.HasFiles() && (r.Work.Again != "" || e.shown(*r).ReportStale):
		return e.reopen(r, ownWork(*r))
	}
	r.State, r.Approved = task.Ready, r.Approved || !r.Work.IsPaused
	r.Error, r.ErrorMessage, r.Report = nil, nil, task.OptionalReport{}
	replan(&r.Task, 0)
	return nil
}

// Verify queues the checks of a task's files as they are now. The task gets a new verdict by them.
func (e *Engine) Verify(ctx context.Context, id string) (Transition, error) {
	return e.start(ctx, id, func(r *store.Record) error { return e.reopen(r, againVerify) })
}

// VerifyOrJoin is Verify, but is content with work under way on the task, which ends in a verification too. It waits for a
// while if another request has the task's turn.
func (e *Engine) VerifyOrJoin(ctx context.Context, id string, patience time.Duration) error {
	for deadline := time.Now().Add(patience); ; {
		_, err := e.Verify(ctx, id)
		if errors.Is(err, errNotStopped) {
			return nil
		} else if !errors.Is(err, errBusy) || time.Now().After(deadline) {
			return err
		} else if err := sleep(ctx, pollInterval); err != nil {
			return err
		}
	}
}

// Repair is Verify with the repair loop.
func (e *Engine) Repair(ctx context.Context, id string) (Transition, error) {
	return e.start(ctx, id, func(r *store.Record) error { return e.reopen(r, againRepair) })
}

// reopen sends a task that has stopped, and has files, back to its checks.
func (e *Engine) reopen(r *store.Record, work string) error {
	if err := checkSettled(r.Task); err != nil {
		return err
	}
	if _, err := verify.ParseConfig(r.Terms.Settings); err != nil {
		return err
	}
	r.State, r.Error, r.ErrorMessage, r.Work.Again, r.Work.Refactored = task.Verifying, nil, nil, work, nil
	r.Work.Course = onward(r.Work.Course)
	replan(&r.Task, firstCheckingStage)
	return nil
}

// onward returns what holds of a course for work that starts at the end of the run.
func onward(course store.Course) store.Course {
	return store.Course{Source: course.Source, Model: course.Model, Rules: course.Rules}
}

// start makes a transition that queues work on the task.
func (e *Engine) start(ctx context.Context, id string, change func(*store.Record) error, also ...store.Also) (Transition, error) {
	if e.solo != nil {
		changed, err := e.startAs(ctx, buildJob{TaskID: id}, change, also...)
		if err == nil {
			e.runAlone(id, e.runHere)
		}
		return changed, err
	}
	job := buildJob{TaskID: id, Ticket: rand.Text()}
	return e.startAs(ctx, job, change, append(also, e.queue.add(ctx, job))...)
}

// startAs makes a transition that gives the task to a job.
func (e *Engine) startAs(ctx context.Context, job buildJob, change func(*store.Record) error, also ...store.Also) (Transition, error) {
	id := job.TaskID
	if err := e.admitsWork(); err != nil {
		return Transition{}, err
	}
	end, err := e.takeTurn(ctx, id)
	if err != nil {
		return Transition{}, err
	}
	defer end()
	changed, err := e.update(ctx, id, func(r *store.Record) error {
		err := change(r)
		r.Work.Ticket, r.Work.Pass, r.Work.IsPaused = job.Ticket, rand.Text(), false
		return err
	}, also...)
	if err == nil {
		e.emit(Event{Kind: Resumed, TaskID: id, State: changed.State})
	}
	return changed, err
}
