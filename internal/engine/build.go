package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"forge/internal/agent"
	"forge/internal/store"
	"forge/internal/task"
	"forge/repair"
	"forge/synth"
	"forge/verify"
	"forge/workspaces"
)

// build is one pass of a task through its stages. Each stage leaves here what later ones need.
type build struct {
	engine    *Engine
	record    store.Record
	inputs    store.Inputs
	workspace workspaces.Workspace
	reading   *synth.Reading
	project   *synth.Project
	// options are settled before any model or command can touch the project.
	options     verify.Options
	isFormatted bool
	battery     *verify.Run
	// repaired is where the repair loop left the project, once it has run. It takes the place of what battery saw.
	repaired *repair.Observation
	// isGuided says that a model has written tests for the ledger.
	isGuided bool
	// agent is nil unless a model is needed. cutShort says why its work ended early.
	agent    *agent.Agent
	cutShort error
}

// run takes a task until it stops. A build always starts from the first stage: the same goal gives the same files, and
// a model's replies are in the task's run, so an interrupted one loses nothing but time. Work that is asked for after
// the build starts at verification.
// An error means that the task has not stopped, and may be run again.
func (e *Engine) run(ctx context.Context, id string) error {
	ctx, finish := e.activity.begin(ctx, id)
	defer finish()
	record, err := e.store.Get(context.WithoutCancel(ctx), id)
	if err != nil || record.Stopped() {
		return err
	}
	b, err := e.newBuild(ctx, record)
	if err != nil {
		return err
	}
	err = b.runStages(ctx)
	b.writeTranscript(ctx)
	if b.battery != nil {
		if err := b.battery.Close(); err != nil {
			e.config.Log.Warn("the checks' scratch folder was not removed", "task_id", id, "error", err)
		}
	}
	if err == nil {
		err = b.save(ctx)
	}
	switch {
	case err == nil:
		e.emit(Event{Kind: Stopped, TaskID: id, State: b.record.State})
	case errors.Is(err, errCancelled):
		return nil
	}
	return err
}

func (e *Engine) newBuild(ctx context.Context, record store.Record) (_ *build, err error) {
	b := &build{engine: e, record: record}
	if b.workspace, err = e.workspaces.Get(record.ID); err != nil {
		return nil, err
	}
	b.inputs, err = e.store.Inputs(context.WithoutCancel(ctx), record.ID)
	return b, err
}

// runStages leaves the record in the state at which the task stops, for the caller to save.
func (b *build) runStages(ctx context.Context) error {
	t, first := &b.record.Task, 0
	if b.record.Terms.Again == "" {
		t.Repairs = []task.Repair{}
	} else {
		first = firstCheckingStage
	}
	replan(t, first)
	for i := first; i < len(stages); i++ {
		s := stages[i]
		pause, pauses := map[task.Mode]task.State{task.PlanOnly: task.Ready, task.Interactive: task.Blocked}[t.Mode]
		if s.name == task.StageImplementation && pauses && !b.record.Approved {
			t.State = pause
			return nil
		}
		t.State, t.Plan[i].Status = s.state, task.StageRunning
		if err := b.save(ctx); err != nil {
			return err
		}
		b.emit(Event{Kind: StageStarted, Stage: t.Plan[i]})

		started := time.Now()
		said, err := b.runStage(ctx, s)
		if cause := context.Cause(ctx); cause != nil {
			return cause
		}
		t.Plan[i].Status, t.Plan[i].DurationMS = task.StageDone, time.Since(started).Milliseconds()
		if err != nil {
			t.Plan[i].Status = task.StageFailed
		}
		t.Progress = 100 * float64(i+1) / float64(len(stages))
		b.emit(Event{Kind: StageEnded, Stage: t.Plan[i], Message: said})
		if err != nil && !errors.Is(err, errReported) {
			b.conclude(err)
			return nil
		}
	}
	b.conclude(b.verdict())
	return nil
}

// runStage turns a panic into a failed task, which the queue would otherwise retry without end.
func (b *build) runStage(ctx context.Context, s stage) (said string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			b.engine.config.Log.Error("a stage panicked", "task_id", b.record.ID, "stage", s.name, "stack", string(debug.Stack()))
			err = fmt.Errorf("a fault in Forge's %s stage: %v", s.name, cause)
		}
	}()
	return s.run(b, ctx)
}

// conclude gives the task its last state.
func (b *build) conclude(failure error) {
	t := &b.record.Task
	t.State, t.Error, t.ErrorMessage = task.Completed, nil, nil
	if failure != nil {
		t.State, t.Error, t.ErrorMessage = task.Failed, new(task.CodeOf(failure)), new(b.engine.config.Redactor.String(failure.Error()))
		skipRemaining(t.Plan)
	}
}

// save stores the task, unless it was cancelled meanwhile, perhaps by another process.
func (b *build) save(ctx context.Context) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	_, err := b.engine.store.Update(context.WithoutCancel(ctx), b.record.ID, func(stored *store.Record) error {
		if stored.State == task.Cancelled {
			return errCancelled
		}
		stored.Task, stored.Terms = b.record.Task, b.record.Terms
		b.copyUsage(stored)
		return nil
	}, nil)
	return err
}

// saveUsage stores what has been spent, also in a task that was cancelled.
func (b *build) saveUsage(ctx context.Context) {
	_, err := b.engine.store.Update(context.WithoutCancel(ctx), b.record.ID, func(stored *store.Record) error {
		b.copyUsage(stored)
		return nil
	}, nil)
	if err != nil { // the run has it, and the next save copies it again
		b.engine.config.Log.Warn("the task's usage was not saved", "task_id", b.record.ID, "error", err)
	}
}

func (b *build) copyUsage(to *store.Record) {
	if b.agent != nil {
		to.Usage = b.agent.Run.Usage()
		to.BudgetConsumed = to.Usage.Dollars
	}
}

func (b *build) emit(event Event) {
	event.TaskID = b.record.ID
	b.engine.emit(event)
}

func (b *build) progress(message string) { b.emit(Event{Kind: Progressed, Message: message}) }

func freshPlan() []task.Stage {
	plan := make([]task.Stage, len(stages))
	for i, s := range stages {
		plan[i] = task.Stage{Stage: s.name, Status: task.StagePending}
	}
	return plan
}

// replan makes a stage, and those after it, pending.
func replan(t *task.Task, first int) {
	t.Plan, t.Progress = append(t.Plan[:first:first], freshPlan()[first:]...), 100*float64(first)/float64(len(stages))
}

func skipRemaining(plan []task.Stage) {
	for i := range plan {
		if slices.Contains([]task.StageStatus{task.StagePending, task.StageRunning}, plan[i].Status) {
			plan[i].Status = task.StageSkipped
		}
	}
}
