package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// Graph returns that of all runs.
func (e *Engine) Graph() rungraph.Graph {
	return rungraph.Graph{Store: e.store, Redactor: e.config.Redactor}
}

// openRun brings the task's run to where this pass begins. A pass that only verifies has none.
func (b *build) openRun(ctx context.Context) (err error) {
	if b.asked() == againVerify && !b.record.Work.Course.Follows {
		return nil
	}
	b.run, err = b.engine.Graph().Open(ctx, store.Run{ID: b.id, Kind: store.TaskRun, Title: Title(b.record.Goal)}, b.workspace.Project)
	if err != nil {
		b.run = nil
		return err
	} else if err := b.chooseModels(ctx); err != nil {
		return err
	}
	if b.record.Work.Course.Renews {
		b.run.AllowRenewal()
	}
	pinned := b.run.Ahead()[:min(b.run.Record().Pinned, len(b.run.Ahead()))]
	if opening, isLater := steps.Last(pinned, rungraph.Work); isLater && b.record.Work.Course.Follows {
		return b.takeUp(ctx, opening)
	} else if b.record.Work.Again != "" {
		return b.openWork(ctx)
	}
	t := &b.record.Task
	goal, err := rungraph.Once(ctx, b.run, rungraph.Goal, func() (steps.Goal, error) {
		goal := steps.Goal{Goal: t.Goal, Requirements: t.Requirements, Stack: t.Stack}
		if b.inputs.Spec != "" {
			goal.Spec = fmt.Sprintf("%x", sha256.Sum256([]byte(b.inputs.Spec)))
		}
		return goal, nil
	})
	if err == nil {
		t.Stack = goal.Stack // an earlier pass has put the one that it chose in its place
	}
	return err
}

// Title returns the start of a goal or a prompt, for lists. PostgreSQL can hold no NUL.
func Title(text string) string { return strings.ReplaceAll(fmt.Sprintf("%.300s", text), "\x00", " ") }

// openWork records what work after the build starts from.
func (b *build) openWork(ctx context.Context) error {
	r := b.record
	work := steps.Work{Work: r.Work.Again, Kind: r.Kind, Stack: r.Stack, Ledger: r.Ledger, Repairs: r.Repairs, Terms: r.Terms}
	if r.Work.Again == againRefactor {
		work.Refactoring = r.Work.Refactoring
	}
	return cmp.Or(b.run.Skip(math.MaxInt), b.run.Seal(ctx, rungraph.Work, work))
}

// takeUp makes the task what another was as it began a piece of later work.
func (b *build) takeUp(ctx context.Context, opening store.Step) error {
	if _, err := b.makeWorkspace(ctx); err != nil {
		return err
	}
	r, work := &b.record, steps.Read[steps.Work](opening)
	r.Work.Again, r.Work.Refactoring, r.Kind, r.Stack, r.Ledger, r.Repairs, r.Terms = work.Work, work.Refactoring, work.Kind, work.Stack, work.Ledger, work.Repairs, work.Terms
	for i := range firstCheckingStage {
		r.Plan[i].Status = task.StageDone
	}
	return cmp.Or(b.run.Skip(opening.Number-1), b.run.Seal(ctx, rungraph.Work, work), b.run.Restore(ctx))
}

// chooseModels settles where the pass gets its replies.
func (b *build) chooseModels(ctx context.Context) (err error) {
	course, models := b.record.Work.Course, b.engine.config.Models
	b.models, b.rules = models.Set, b.inputs.AfterTool
	switch {
	case course.Tape != "":
		b.models, b.rules = nil, nil
		return b.loadTape(ctx, course)
	case course.Model != "":
		b.models, err = b.engine.OpenModel(course.Model)
		b.rules = course.Rules
	}
	return err
}

func (b *build) loadTape(ctx context.Context, course store.Course) error {
	source, err := b.engine.store.Run(ctx, course.Tape)
	if err != nil {
		return err
	}
	path, err := b.run.Load(ctx, source, 1)
	if parts := steps.Parts(path); err == nil && course.TapePart < len(parts) {
		b.tape = steps.TapeOf(parts[course.TapePart])
	} else if err == nil {
		err = task.Errorf(task.NotFound, "the run %s, whose replies this task replays, is gone", course.Tape)
	}
	return err
}

// hasReplies reports whether there is a model, or a record of one to follow.
func (b *build) hasReplies() bool {
	return b.models != nil || b.run != nil && b.run.Record().Model != "" && b.record.Work.Course.Source != ""
}

// OpenModel returns the one that name gives as "[provider/]model", for the caller to close.
func (e *Engine) OpenModel(name string) (*model.Set, error) {
	return model.Choose(e.config.Models.providers(), name)
}

// sealRendering records the files that Forge has written by itself.
func (b *build) sealRendering(ctx context.Context) error {
	if b.run == nil || b.isSealed {
		return nil
	}
	b.isSealed = true
	return b.run.Seal(ctx, rungraph.Render, map[string]string{"kind": b.record.Kind, "stack": b.record.Stack})
}

// closeRun ends the run with the task's verdict, if it has one, and writes its transcript if a model had a part in it.
func (b *build) closeRun(ctx context.Context, hasVerdict bool) (err error) {
	if b.models != nil && b.models != b.engine.config.Models.Set {
		b.models.Close()
	}
	if b.run == nil {
		return nil
	} else if hasVerdict {
		b.run.Watch(b.workspace.Project)
		err = b.run.Seal(ctx, rungraph.Verdict, verdictOf(b.record.Task))
	}
	if b.agent != nil {
		err = errors.Join(err, b.workspace.Artifacts.WriteWith("run.jsonl", func(w io.Writer) error {
			path, err := b.run.Load(context.WithoutCancel(ctx), b.run.Record(), 1)
			return errors.Join(err, steps.Write(w, path, b.engine.config.Redactor))
		}))
	}
	if err != nil && (b.ticket == "" || !b.engine.IsOutage(ctx, err)) {
		b.engine.config.Log.Warn("the end of the task's run was not recorded", "task_id", b.id, "error", err)
		return nil
	}
	return err
}

func verdictOf(t task.Task) steps.Verdict {
	verdict := steps.Verdict{State: t.State, Checks: map[task.CheckName]task.CheckStatus{}}
	if t.Error != nil {
		verdict.Error, verdict.Message = *t.Error, *t.ErrorMessage
	}
	if t.Report.Report != nil {
		for _, check := range t.Report.Checks {
			verdict.Checks[check.Name] = check.Status
		}
	}
	for _, entry := range t.Ledger {
		if entry.Status != task.EntryProven {
			verdict.Unmet = append(verdict.Unmet, entry.Text)
		}
	}
	return verdict
}
