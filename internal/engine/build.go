package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"forge/internal/agent"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
	"forge/repair"
	"forge/synth"
	"forge/verify"
	"forge/workspaces"
)

// build is one pass of a task through its stages. Each stage leaves here what later ones need.
type build struct {
	engine *Engine
	// id, ticket and pass are the record's as the pass began. They never change, so other goroutines may read them.
	id, ticket, pass string
	record           store.Record
	inputs           store.Inputs
	workspace        workspaces.Workspace
	reading          *synth.Reading
	project          *synth.Project
	// options are settled before any model or command can touch the project.
	options     verify.Options
	isFormatted bool
	battery     *verify.Run
	// repaired is where the repair loop left the project, once it has run. It takes the place of what battery saw.
	repaired *repair.Observation
	// memories are Memora's, once it has been asked.
	memories []string
	// mayRetry says that the pass is run again if a command says that the disk is full.
	mayRetry bool
	// isGuided says that a model has written tests for the ledger.
	isGuided bool
	// run is nil in a pass that only verifies. isSealed says that it has the files as Forge rendered them.
	run      *rungraph.Run
	isSealed bool
	// Replies come from models, by these rules, or else from tape.
	models *model.Set
	rules  []string
	tape   steps.Tape
	// agent is nil unless a model is needed. cutShort says why its work ended early.
	agent    *agent.Agent
	cutShort error
}

func (e *Engine) newBuild(ctx context.Context, record store.Record) (_ *build, err error) {
	b := &build{engine: e, id: record.ID, ticket: record.Work.Ticket, pass: record.Work.Pass, record: record}
	if b.workspace, err = e.workspace(context.WithoutCancel(ctx), record.ID); err != nil {
		return nil, err
	}
	b.inputs, err = e.store.Inputs(context.WithoutCancel(ctx), record.ID)
	return b, err
}

// runStages leaves the record in the state at which the task stops, for the caller to save.
func (b *build) runStages(ctx context.Context) error {
	if err := b.openRun(ctx); err != nil {
		if cause := context.Cause(ctx); cause != nil || b.ticket != "" && b.engine.IsOutage(ctx, err) {
			return cmp.Or(cause, fmt.Errorf("%w at its start: %w", errCutOff, err))
		}
		return b.fail(err)
	}
	return b.passStages(ctx)
}

func (b *build) passStages(ctx context.Context) error {
	t, first := &b.record.Task, 0
	if b.record.Work.Again == "" {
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
		// What fails for want of a disk or a database says nothing of the project. A queued task waits, and tries again.
		if err != nil && b.ticket != "" && b.engine.IsOutage(ctx, err) {
			return fmt.Errorf("%w in its %s stage: %w", errCutOff, s.name, err)
		} else if err := b.share(ctx); err != nil {
			return err
		}
		t.Plan[i].Status, t.Plan[i].DurationMS = task.StageDone, time.Since(started).Milliseconds()
		if err != nil {
			t.Plan[i].Status = task.StageFailed
		}
		t.Progress = 100 * float64(i+1) / float64(len(stages))
		b.emit(Event{Kind: StageEnded, Stage: t.Plan[i], Message: said})
		if err != nil && !errors.Is(err, errReported) {
			return b.fail(err)
		}
	}
	b.conclude(b.verdict())
	return nil
}

// fail ends the task, unless a stage's error says that the pass has lost it.
func (b *build) fail(err error) error {
	if errors.Is(err, errCancelled) || errors.Is(err, errTakenOver) {
		return err
	}
	b.conclude(err)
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
