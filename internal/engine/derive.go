package engine

import (
	"cmp"
	"context"
	"errors"
	"os"

	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// Derivation makes a task from another's run.
type Derivation struct {
	// Run names its source and purpose. It starts at Head, and Added are those of the steps up to there that are new.
	Run   store.Run
	Head  store.Step
	Added []store.Step
	// Goal, if set, takes the place of the source's.
	Goal   string
	Course store.Course
	Budget *float64
}

// Derive returns a paused task, whose files are as they were at the step that its run starts from.
func (e *Engine) Derive(ctx context.Context, d Derivation) (task.Task, error) {
	source, err := e.store.Get(ctx, d.Run.Source)
	if err = cmp.Or(err, e.admitsWork(), e.checkCourse(d.Course)); err != nil {
		return task.Task{}, err
	}
	inputs, err := e.store.Inputs(ctx, source.ID)
	if err != nil {
		return task.Task{}, err
	}
	t := newTask(Request{Goal: cmp.Or(d.Goal, source.Goal), Requirements: source.Requirements, Stack: source.Stack, MaxBudget: cmp.Or(d.Budget, &source.MaxBudget)})
	if t.State = task.Blocked; source.Mode == task.VerifyOnly {
		t.Mode = source.Mode
	}
	if err := cmp.Or(checkText(t), checkOptions(t)); err != nil {
		return task.Task{}, err
	}
	d.Course.Source, d.Course.Follows = source.ID, true
	d.Run.ID, d.Run.Kind, d.Run.Title, d.Run.Pinned = t.ID, store.TaskRun, Title(t.Goal), d.Head.Number
	work := store.Work{IsPaused: true, Then: source.Work.Then, Refactoring: source.Work.Refactoring, Course: d.Course}
	ctx = context.WithoutCancel(ctx)
	if err := e.Graph().Advance(ctx, &d.Run, d.Head, d.Added...); err != nil {
		return task.Task{}, err
	}
	if err = e.store.Create(ctx, store.Record{Task: t, Approved: true, Work: work}, inputs); err == nil {
		err = e.furnish(ctx, t.ID, source.ID, d.Head)
	}
	if err != nil {
		return task.Task{}, errors.Join(err, e.Delete(ctx, t.ID))
	}
	e.emit(Event{Kind: Created, TaskID: t.ID, State: t.State})
	return t, nil
}

func (e *Engine) checkCourse(course store.Course) error {
	if course.Model == "" {
		return nil
	}
	models, err := e.OpenModel(course.Model)
	if err != nil {
		return err
	}
	defer models.Close()
	_, err = routesOf(models, course.Rules)
	return err
}

// furnish gives a new task the code that its source began with, and the files of a step.
func (e *Engine) furnish(ctx context.Context, id, source string, at store.Step) error {
	from, err := e.workspace(ctx, source)
	if err != nil {
		return err
	}
	to, err := e.workspace(ctx, id)
	if err = cmp.Or(err, to.Make()); err != nil {
		return err
	}
	if _, err := os.Stat(string(from.State.Sub(originFolder))); err == nil {
		began, err := from.State.Sub(originFolder).Select(nil)
		for _, folder := range []workspaces.Folder{to.State.Sub(originFolder), to.Project} {
			if err = cmp.Or(err, began.CopyTo(string(folder))); err != nil {
				return err
			}
		}
	}
	tree, err := e.Graph().TreeAt(ctx, at)
	if err == nil && tree != nil {
		err = e.Graph().Checkout(ctx, tree, to.Project)
	}
	return cmp.Or(err, e.share(ctx, id, always))
}

// Continuation is how a task is to go on.
type Continuation struct {
	// Model, if set, makes the replies from here on. Budget, if set, is what those may cost.
	Model  string
	Budget *float64
	// KeepsCourse lets a task that was just derived go on as it was meant to.
	KeepsCourse bool
}

// Continue is Resume, and lets the model past the limit that stopped it. An engine with no workers returns once the task
// has stopped again.
func (e *Engine) Continue(ctx context.Context, id string, c Continuation) error {
	if err := cmp.Or(e.checkCourse(store.Course{Model: c.Model}), checkBudget(*cmp.Or(c.Budget, new(0.0)))); err != nil {
		return err
	}
	change := func(r *store.Record) error {
		if course := &r.Work.Course; !c.KeepsCourse {
			if course.Tape, course.Renews = "", true; c.Model != "" {
				course.Model, course.Rules = c.Model, nil
			}
		}
		if c.Budget != nil {
			r.MaxBudget = r.BudgetConsumed + *c.Budget
		}
		return e.resume(r)
	}
	if e.queue.crew != nil {
		_, err := e.start(ctx, id, change)
		return err
	}
	if _, err := e.startAs(ctx, buildJob{TaskID: id}, change); err != nil {
		return err
	}
	return e.runHere(ctx, id)
}

// CarryOut takes a task that was just derived until it stops. If ctx ends first, the task is cancelled.
func (e *Engine) CarryOut(ctx context.Context, id string) (task.Task, error) {
	err := e.Continue(ctx, id, Continuation{KeepsCourse: true})
	if err == nil {
		_, err = e.awaitStop(ctx, id, nil)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		_, _ = e.Cancel(context.WithoutCancel(ctx), id) // it may have stopped
		return task.Task{}, err
	}
	return e.Get(ctx, id)
}
