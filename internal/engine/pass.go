package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"forge/internal/store"
	"forge/internal/task"
)

// maxDoubtfulCutOffs bounds the passes that end on a command's word that the disk is full, which may be its own doing.
const maxDoubtfulCutOffs = 3

// watchInterval is how soon a build notices that another process has cancelled it.
const watchInterval = 500 * time.Millisecond

// run takes a task until it stops. A build always starts from the first stage: the same goal gives the same files, and
// a model's replies are in the task's run, so an interrupted one loses nothing but time. Work that is asked for after
// the build starts at verification.
// An error means that the task has not stopped, and may be run again.
func (e *Engine) run(ctx context.Context, job buildJob) error {
	err := e.pass(ctx, job)
	if errors.Is(err, errCancelled) {
		return nil
	}
	return err
}

func (e *Engine) pass(ctx context.Context, job buildJob) (err error) {
	if e.activity.closed() {
		return errShutdown
	}
	record, err := e.store.Update(context.WithoutCancel(ctx), job.TaskID, func(r *store.Record) error {
		if r.Stopped() || r.Work.Ticket != job.Ticket {
			return errCancelled
		}
		r.Work.Pass = rand.Text()
		return nil
	})
	if err != nil {
		return err
	}
	e.activity.endBuild(job.TaskID, errTakenOver) // of an earlier pass that has yet to notice
	ctx, finish := e.activity.beginBuild(ctx, job.TaskID)
	defer finish()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	b, err := e.newBuild(ctx, record)
	if err != nil {
		return err
	}
	b.mayRetry = job.Ticket != "" && job.cutOffs < maxDoubtfulCutOffs
	stopWatching := alongside(ctx, func(ctx context.Context) { b.watch(ctx, end) })
	err = b.runStages(ctx)
	stopWatching()
	if err = b.finish(ctx, err); err != nil {
		b.abandon(ctx, err)
		return err
	}
	e.emit(Event{Kind: Stopped, TaskID: job.TaskID, State: b.record.State})
	return nil
}

// watch ends the pass once the task is no longer its own.
func (b *build) watch(ctx context.Context, end context.CancelCauseFunc) {
	for sleep(ctx, watchInterval) == nil {
		stored, err := b.engine.store.Get(ctx, b.id)
		if task.CodeOf(err) == task.NotFound {
			end(errDeleted)
		} else if err == nil && b.owns(stored) != nil {
			end(b.owns(stored))
		}
	}
}

// owns fails if the task has been cancelled, paused or given to another since this pass began.
func (b *build) owns(stored store.Record) error {
	switch {
	case stored.Work.Pass == b.pass:
		return nil
	case stored.Work.Ticket == b.ticket && !stored.Stopped():
		return errTakenOver
	}
	return errCancelled
}

// finish cleans up after the stages, and stores where they stopped unless they were cut off.
func (b *build) finish(ctx context.Context, cutOff error) error {
	cutOff = cmp.Or(cutOff, b.closeRun(ctx, cutOff == nil && b.record.Ended()))
	if b.battery != nil {
		if err := b.battery.Close(); err != nil {
			b.engine.config.Log.Warn("the checks' scratch folder was not removed", "task_id", b.id, "error", err)
		}
	}
	if cutOff != nil {
		return cutOff
	} else if err := b.share(ctx); err != nil {
		return err
	}
	return b.save(ctx)
}

// save stores the task, unless it is no longer this pass's own.
func (b *build) save(ctx context.Context) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	_, err := b.engine.update(context.WithoutCancel(ctx), b.id, func(stored *store.Record) error {
		if err := b.owns(*stored); err != nil {
			return err
		}
		usage := stored.Usage
		stored.Task, stored.Terms = b.record.Task, b.record.Terms
		stored.Work.Again, stored.Work.Refactored, stored.Work.Verified = b.record.Work.Again, b.record.Work.Refactored, b.record.Work.Verified
		stored.Work.Course = b.record.Work.Course
		stored.Usage, stored.BudgetConsumed = usage, usage.Dollars
		b.copyUsage(stored)
		return nil
	})
	return err
}

// saveUsage stores what has been spent, also in a task that was cancelled.
func (b *build) saveUsage(ctx context.Context) {
	_, err := b.engine.store.Update(context.WithoutCancel(ctx), b.id, func(stored *store.Record) error {
		b.copyUsage(stored)
		return nil
	})
	if err != nil { // the run has it, and the next save copies it again
		b.engine.config.Log.Warn("the task's usage was not saved", "task_id", b.id, "error", err)
	}
}

func (b *build) copyUsage(to *store.Record) {
	if b.agent != nil {
		to.Usage = b.agent.Run.Usage()
		to.BudgetConsumed = to.Usage.Dollars
	}
}
